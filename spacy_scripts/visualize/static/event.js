// One event: who takes part, what the text links it to, and what the model expects.

const EXPECTED = ["Reason", "Result", "Next step"];

function showEvent(doc, event, { pickEvent, pickCharacter, onHover }) {
  const pane = byId("event");
  const hadFocus = pane.contains(document.activeElement);
  if (!event) return fill(pane, [el("h3", {}, "Event"), el("p.muted", {}, "No event to show.")]);

  const participants = event.arguments.map(([role, range, id]) => {
    const [words, character] = [wordsOf(doc, range), doc.characterById.get(id)];
    const link = (name) => el("button.link", { onclick: () => pickCharacter(character) }, name);
    const renamed = character && character.name.toLowerCase() !== words.toLowerCase();
    const value = renamed ? [words, " = ", link(character.name)] : character ? link(words) : words;
    return [el("dt", {}, role), el("dd", {}, value)];
  });
  const status = event.source ? `${event.modality}, by ${event.source}` : event.modality;
  const related = doc.relations.filter((relation) => relation.events.includes(event.i));
  const title = el("h2", { tabindex: -1 }, phrase(event.words));
  fill(pane, [
    el("h3", {}, "Event"),
    title,
    el("dl", {}, participants, status !== "asserted" && [el("dt", {}, "status"), el("dd", {}, status)]),
    related.length > 0 && [
      el("h3", {}, "In the text"),
      related.map((relation) => relationCard(doc, relation, event, pickEvent, onHover)),
    ],
    el("h3", {}, "The model expects"),
    expectations(event),
  ]);
  if (hadFocus) title.focus({ preventScroll: true });
}

function relationCard(doc, relation, event, pickEvent, onHover) {
  const join = (ranges) => ranges.map((range) => wordsOf(doc, range)).join(" … ");
  const own = relation.events.indexOf(event.i);
  const other = doc.events[relation.events[1 - own]];
  const [enter, leave] = [() => onHover(relation), () => onHover(null)];
  const evidence =
    relation.kind === "implicit"
      ? `implicit, ${Math.round(100 * relation.score)}% likely`
      : `explicit: “${join(relation.signal)}”`;
  return el(
    `button.relation.${relation.kind}.${familyOf(relation)}`,
    {
      title: relation.sense ?? "A stated cause",
      onclick: () => other && pickEvent(other),
      onmouseenter: enter,
      onfocus: enter,
      onmouseleave: leave,
      onblur: leave,
    },
    el("b", {}, own ? `← ${relation.label}` : `${relation.label} →`),
    el("small.muted", {}, ` ${evidence}`),
    el("span", {}, join(relation.clauses[1 - own])),
  );
}

function expectations({ expected }) {
  if (!expected) {
    const advice = "Raise --max-expected, or render's max_expected, to include this event.";
    return el("p.muted", {}, `Not worked out. ${advice}`);
  }
  const lists = expected.map((guesses, i) => [
    el("h4", {}, EXPECTED[i]),
    el("ol", {}, guesses.map((words) => el("li", {}, phrase(words)))),
    !guesses.length && el("p.muted", {}, "No known event fits."),
  ]);
  const caveat = "Guesses from other stories, given this event alone. The text need not agree.";
  return el("div", { id: "expected" }, lists, el("p.muted", {}, el("small", {}, caveat)));
}
