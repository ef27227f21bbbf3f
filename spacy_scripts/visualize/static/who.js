// Who: the cast, and one person's timeline, profile and corrections.

const PROFILE_CHIPS = 8;
const PRESENCE_BARS = 40;
const LIGHT_PREDICATE = /^(not_)?(be|have|do)$/;

const quotesOf = (person) => person.steps.filter((step) => step.quote);
const personLink = (person) =>
  el("button.link", { onclick: () => pickPerson(person) }, person.name);
const eventsAndQuotes = (person) => {
  const said = quotesOf(person).length;
  return dotted(
    counted(person.mentions.length, "mention"),
    person.steps.length > said && counted(person.steps.length - said, "event"),
    said && counted(said, "quote"),
    docs.length > 1 && (person.docs.size > 1 ? counted(person.docs.size, "document") : null),
  );
};

function castGuide() {
  const content = (person) => {
    const aliases = [...person.aliases];
    const [deed] = keyEvents(person, 1);
    return [
      el("b.name", {}, person.name),
      aliases.length > 0 && el("small.aliases", {}, shortened(`also ${aliases.join(", ")}`, 110)),
      el("small.muted", {}, eventsAndQuotes(person)),
      deed && excerpt(deed, 45),
    ];
  };
  const pick = (person, isPassing) => isPassing || pickPerson(person);
  const list = new LongList(cast.people, { id: "cast", label: "Characters", content, pick });
  const lead = cast.people.length ? "The most mentioned come first." : "No character was found.";
  return { top: [el("h2", {}, "The cast"), muted(lead), correctionsBar()], list };
}

function timelineGuide(person) {
  const [group, name] = splitFilter(state.only);
  const found = profileOf(person).get(group)?.get(name);
  const steps = found ?? person.steps;
  const list = new LongList(steps, {
    id: "timeline",
    label: `Timeline of ${person.name}`,
    content: stepContent,
    kind: (step) => (isInferred(step) ? "inferred" : "named"),
    heading: whereIs,
    pick: pickFromList,
    follows: true,
  });
  const clear = { "aria-pressed": true, onclick: () => go({ only: "" }) };
  const top = [
    el("button.link", { id: "to-cast", onclick: () => pickPerson(null) }, "← The cast"),
    el("h2", {}, `Timeline of ${person.name}`),
    steps.length >= PRESENCE_BARS / 2 && presence(steps),
    found &&
      el("div.chips", {}, chip(`${group} ${cast.byKey.get(name)?.name ?? name} ×`, 0, clear)),
    !steps.length && muted("They take part in no event."),
  ];
  return { top, list };
}

const splitFilter = (filter) => /^([^:]*):?(.*)$/s.exec(filter).slice(1);

function stepContent({ quote, event, role, doc }) {
  if (quote) {
    const to = quote.to && ` to ${quote.to.name}`;
    const lead = [isGuessedSpeaker(quote) ? "probably says" : "says", to];
    return [
      el("small.muted", {}, lead),
      el("span.excerpt", {}, shortened(piecesOf(doc, quote.spans), 110)),
    ];
  }
  const notes = dotted(role === "object" && "done to them", MODALITIES[event.modality]);
  return [notes && el("small.muted", {}, notes), excerpt(event, 50)];
}

/** Where in the text the steps are. A bar leads to its first step. */
function presence(steps) {
  const bins = Array.from({ length: PRESENCE_BARS }, () => []);
  for (const step of steps)
    bins[Math.floor((step.position / corpusLength) * PRESENCE_BARS)].push(step);
  const most = Math.max(...bins.map((bin) => bin.length));
  const bars = bins.map((bin) => {
    const attributes = bin.length
      ? { title: whereIs(bin[0]), onclick: () => pickFromList(bin[0]) }
      : {};
    return el("span", attributes, el("i", { style: `height: ${(100 * bin.length) / most}%` }));
  });
  const label = "Where they appear, from the start of the text to its end";
  return el("div.presence", { role: "img", "aria-label": label }, bars, el("b", { id: "here" }));
}

/** Under each heading, a person's steps by their verb or by the other person in them. */
function profileOf(person) {
  if (person.profile) return person.profile;
  const headings = ["Does", "Typically", "Done to", "Is", "Speaks to", "Acts on", "With", "Says"];
  const profile = new Map(headings.map((heading) => [heading, new Map()]));
  const add = (heading, name, step) => name && file(profile.get(heading), name, step);
  const other = (someone) => someone !== person && someone?.key;
  for (const step of person.steps) {
    const { quote, event, role } = step;
    if (quote) {
      add("Says", "anything", step);
      add("Speaks to", other(quote.to), step);
    }
    if (!event || !happened(event)) continue;
    const heading = role === "object" ? "Done to" : event.state ? "Is" : "Does";
    if (!LIGHT_PREDICATE.test(event.words[1])) add(heading, spaced(event.words[1]), step);
    add("Acts on", other(actedOn(step)), step);
    const company = event.arguments.map(([, [at], id]) => step.doc.personAt(id, at));
    for (const someone of new Set(company)) add("With", other(someone), step);
  }
  for (const [heading, found] of profile) {
    profile.set(heading, new Map([...found].sort((a, b) => b[1].length - a[1].length)));
  }
  if (profile.get("Does").size > PROFILE_CHIPS)
    profile.set("Typically", standsOut(person, profile.get("Does")));
  return (person.profile = profile);
}

/** Of what a person does three times or more, that which others do much less. */
function standsOut(person, deeds) {
  const [real, totals] = [events.filter(happened), new Map()];
  for (const { words } of real) totals.set(words[1], (totals.get(words[1]) ?? 0) + 1);
  const own = person.steps.filter(({ event }) => event && happened(event)).length;
  const ratio = ([, steps]) =>
    steps.length / own / (totals.get(steps[0].event.words[1]) / real.length);
  const weight = (deed) => deed[1].length * Math.log(ratio(deed));
  const typical = [...deeds].filter((deed) => deed[1].length >= 3 && ratio(deed) >= 1.5);
  return new Map(typical.sort((a, b) => weight(b) - weight(a)));
}

function personDetail(person) {
  const filter = (only) => ({ onclick: () => go({ tab: "who", only, pane: "guide" }) });
  const rows = [...profileOf(person)].map(([heading, found]) => {
    const chips = [...found].slice(0, PROFILE_CHIPS).map(([name, { length }]) => {
      const label = ["Speaks to", "Acts on", "With"].includes(heading)
        ? cast.byKey.get(name).name
        : name;
      return chip(label, length > 1 ? length : 0, filter(`${heading}:${name}`));
    });
    return (
      heading !== "Says" && chips.length > 0 && [el("dt", {}, heading), el("dd.chips", {}, chips)]
    );
  });
  const said = quotesOf(person);
  const length = ({ range: [start, end] }) => Math.min(end - start, 300);
  const surest = [...said].sort((a, b) => isInferred(a) - isInferred(b) || length(b) - length(a));
  const all = el("button.link", filter("Says:anything"), `All ${counted(said.length, "quote")}`);
  const aliases = [...person.aliases].join(", ");
  return el(
    "div",
    { id: "profile" },
    el("h2", { tabindex: -1 }, person.name),
    aliases && el("p", {}, `Also called ${aliases}`),
    muted(dotted(person.pronouns, eventsAndQuotes(person))),
    correctionForm(person),
    section("Key events", keyEvents(person, 5).map(stepCard)),
    section(
      "Quotes",
      [...surest.slice(0, 3).sort(byPosition).map(stepCard), said.length > 3 && all].filter(
        Boolean,
      ),
    ),
    rows.some(Boolean) && el("section", {}, el("h3", {}, "Profile"), el("dl", {}, rows)),
  );
}

const stepCard = (step) =>
  el(
    `button.card.${isInferred(step) ? "inferred" : "named"}`,
    { onclick: () => pick(step) },
    stepContent(step),
    whereIs(step) && el("small.muted", {}, whereIs(step)),
  );
