// The characters of a document, and the profile and timeline of one of them.

const CAST_CHIPS = 6;
const PROFILE_CHIPS = 8;
const PRESENCE_BARS = 40;
const LIGHT_PREDICATE = /^(not_)?(be|have|do)$/;

const happened = ({ modality }) => modality === "asserted" || modality === "reported";

/** The main characters as chips, and the others in a menu. */
function showCast(doc, pickCharacter) {
  const chips = doc.characters.slice(0, CAST_CHIPS).map((character) => {
    const attributes = { "data-id": character.id, onclick: () => pickCharacter(character) };
    return chip(character.name, character.events.length, attributes);
  });
  const others = doc.characters.slice(CAST_CHIPS);
  const options = (label, person) => {
    const group = others.filter((character) => character.person === person);
    const option = (c) => el("option", { value: c.id }, `${c.name} (${c.events.length})`);
    return group.length > 0 && el("optgroup", { label }, group.map(option));
  };
  const menu = el(
    "select.chip",
    {
      "aria-label": "More characters",
      onchange: () => pickCharacter(doc.characterById.get(Number(menu.value))),
    },
    el("option", { value: "", disabled: "", selected: "" }, `${others.length} more`),
    options("People", true),
    options("Things", false),
  );
  fill(byId("cast"), [
    el("h3", {}, "Characters"),
    el("div.chips", {}, chips, others.length > 0 && menu),
    !chips.length && el("p.muted", {}, "Nobody takes part in two events."),
  ]);
}

function chip(name, count, attributes) {
  const all = { "aria-pressed": false, title: name, ...attributes };
  return el("button.chip", all, el("span", {}, name), count > 0 && el("small", {}, `${count}`));
}

/** Of what a character does three times or more, that which others do much less. */
function standsOut(doc, deeds, chainLength) {
  const [events, totals] = [doc.events.filter(happened), new Map()];
  for (const { words } of events) {
    totals.set(spaced(words[1]), (totals.get(spaced(words[1])) ?? 0) + 1);
  }
  const ratio = ([name, { size }]) => size / chainLength / (totals.get(name) / events.length);
  const weight = (deed) => deed[1].size * Math.log(ratio(deed));
  const typical = [...deeds].filter((deed) => deed[1].size >= 3 && ratio(deed) >= 1.5);
  return typical.sort((a, b) => weight(b) - weight(a));
}

/** Under each heading, the steps of a character's chain by predicate or companion. */
function profileOf(doc, character, steps) {
  const groups = { Does: new Map(), "Done to": new Map(), Is: new Map(), With: new Map() };
  const add = (heading, name, step) => {
    if (!groups[heading].has(name)) groups[heading].set(name, new Set());
    groups[heading].get(name).add(step);
  };
  const real = steps.filter((step) => happened(step.event));
  for (const step of real) {
    const { state, words: [, predicate], cast } = step.event;
    if (!LIGHT_PREDICATE.test(predicate)) {
      const heading = step.role === "object" ? "Done to" : state ? "Is" : "Does";
      add(heading, spaced(predicate), step);
    }
    for (const other of cast) {
      if (other !== character && other.person && other.named) add("With", other.name, step);
    }
  }
  const commonest = (found) => [...found].sort((a, b) => b[1].size - a[1].size);
  const rows = Object.entries(groups).map(([heading, found]) => [heading, commonest(found)]);
  if (groups.Does.size > PROFILE_CHIPS) {
    rows.splice(1, 0, ["Typically", standsOut(doc, groups.Does, real.length)]);
  }
  return rows.filter(([, found]) => found.length);
}

function showCharacter(doc, character, pickEvent) {
  for (const button of byId("cast").querySelectorAll("[data-id]")) {
    button.setAttribute("aria-pressed", button.dataset.id === `${character?.id}`);
  }
  const menu = byId("cast").querySelector("select");
  if (menu) menu.value = doc.characters.indexOf(character) < CAST_CHIPS ? "" : character.id;
  if (!character) return fill(byId("profile"), []);

  const steps = character.events.map((i, n) => ({ event: doc.events[i], role: character.roles[n] }));
  const [timeline, heading] = [el("ol", { id: "timeline" }), el("h3")];
  const list = (shown, filter) => {
    heading.textContent = filter ? `Timeline: ${filter}` : "Timeline";
    rove(fill(timeline, shown.map((step) => timelineStep(doc, step, pickEvent))));
  };
  const filterChip = (group, [name, found]) => {
    const onclick = () => {
      const pressed = byId("profile").querySelector('[aria-pressed="true"]');
      pressed?.setAttribute("aria-pressed", false);
      if (pressed === button) return list(steps);
      button.setAttribute("aria-pressed", true);
      list([...found], `${group} · ${name}`);
      reveal(byId("character"), timeline.firstChild);
    };
    const button = chip(name, found.size > 1 ? found.size : 0, { onclick });
    return button;
  };
  const rows = profileOf(doc, character, steps).map(([group, found]) => {
    const chips = found.slice(0, PROFILE_CHIPS).map((entry) => filterChip(group, entry));
    return [el("dt", {}, group), el("dd.chips", {}, chips)];
  });
  list(steps);
  const facts = [counted(steps.length, "event"), counted(character.mentions.length, "mention")];
  fill(byId("profile"), [
    el("h2", {}, character.name),
    el("div.muted", {}, facts.join(" · ")),
    steps.length >= PRESENCE_BARS / 2 && presence(doc, steps, pickEvent),
    el("dl", {}, rows),
    steps.length > 0 && [heading, timeline],
  ]);
}

function timelineStep(doc, { event, role }, pickEvent) {
  const [, predicate, object] = event.words;
  const deed = [el("b", {}, spaced(predicate)), object && ` ${object}`];
  const button = el(
    "button",
    { "data-event": event.i, onclick: () => pickEvent(event) },
    role === "subject" ? deed : phrase(event.words),
    event.modality !== "asserted" && [" ", el("em.muted", {}, event.modality)],
    el("small.muted", {}, excerpt(doc, event)),
  );
  return el(`li.${role}`, {}, button);
}

/** Where in the document a character's events are. A bar leads to its first event. */
function presence(doc, steps, pickEvent) {
  const bins = Array.from({ length: PRESENCE_BARS }, () => []);
  for (const { event } of steps) {
    bins[Math.floor((event.trigger[0] / doc.text.length) * PRESENCE_BARS)].push(event);
  }
  const most = Math.max(...bins.map((bin) => bin.length));
  const bars = bins.map((bin) =>
    el("i", {
      style: `height: ${(100 * bin.length) / most}%`,
      title: counted(bin.length, "event"),
      onclick: () => pickEvent(bin[0]),
    }),
  );
  const label = "Events from the start of the text to its end";
  return el("div.presence", { role: "img", "aria-label": label, title: label }, bars);
}
