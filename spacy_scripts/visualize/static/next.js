// What next: the model's guesses. It makes them from an event alone, not from the rest of the text.

const EXPECTED = ["Why, perhaps", "What may come of it", "What may happen next"];
const CAVEAT =
  "These are a model's guesses from other stories. They are not in the text, which need not agree.";
const UNRATED =
  "This model cannot tell how sure it is, so its guesses stay folded under each event's details.";

const isRated = ([, confidence]) => confidence !== null;
const hasUnrated = ({ expected }) => !expected.flat().every(isRated);
const guess = (found) =>
  el("span.guess", {}, found[0], isRated(found) && [" ", el("small.muted", {}, percent(found[1]))]);

function nextGuide(person) {
  const asked = (person ? person.steps.flatMap(({ event }) => event ?? []) : events).filter(
    (e) => e.expected,
  );
  const ahead = ({ expected: [, results, next] }) =>
    [...results, ...next].filter(isRated).sort((a, b) => b[1] - a[1]);
  const isUnrated = asked.some(hasUnrated);
  const found = asked.filter((event) => isUnrated || ahead(event).length);
  const list = new LongList(found, {
    id: "predictions",
    label: "Predictions",
    content: (event) => [excerpt(event, 50), ahead(event).slice(0, 1).map(guess)],
    heading: whereIs,
    pick: pickFromList,
    follows: true,
  });
  const share = `It was asked about ${counted(asked.length, "event")}, and has a guess for ${NUMBER.format(found.length)}.`;
  const lead = muted(isUnrated ? UNRATED : [CAVEAT, " ", share]);
  return { top: [el("h2", {}, "What might come next"), lead, personFilter(person)], list };
}

function expectations(event) {
  const note = (words) => muted(el("small", {}, words));
  const lists = (event.expected ?? []).flatMap((guesses, i) =>
    guesses.length
      ? [
          el("h4", {}, EXPECTED[i]),
          el(
            "ul",
            {},
            guesses.map((found) => el("li", {}, guess(found))),
          ),
        ]
      : [],
  );
  let body = [lists, note(CAVEAT)];
  if (!event.expected)
    body = note(
      "The model was not asked about this event. Raise --max-expected, or render's max_expected.",
    );
  else if (!lists.length) body = note("The model is too unsure to guess.");
  else if (hasUnrated(event))
    body = el("details", {}, el("summary.muted", {}, "Guesses of unknown worth"), body);
  return el("section", { id: "expected" }, el("h3", {}, "What next"), body);
}
