// A picked passage: its event, its incident, its relations, or its speaker.

const ROLES = {
  subject: "who",
  object: "whom or what",
  recipient: "to whom",
  attribute: "as what",
};
const MODALITIES = {
  hypothetical: "only supposed, wished or planned",
  questioned: "asked about",
  reported: "reported",
};
const MOST_MENTIONS = 40;

const fact = (name, ...value) => [el("dt", {}, name), el("dd", {}, value)];

/** An event in short: "Marta · grab · the radio". */
function gist({ words: [subject, predicate, object], people }) {
  const name = (role, words) => {
    const found = people.filter((step) => step.role === role);
    return found.length === 1 && !words?.includes(" and ")
      ? found[0].person.name
      : words && shortened(words, 50);
  };
  return dotted(name("subject", subject), spaced(predicate), name("object", object));
}

function passageDetail(told) {
  const { event, incident, quote } = told;
  const title = quote ? "A quote" : event ? gist(event) : (incident?.name ?? "A passage");
  const person = cast.byKey.get(state.who);
  const back = { onclick: () => go({ at: "" }) };
  return [
    el("button.link", back, person ? `← ${person.name}` : "← Who deals with whom"),
    el(
      "div",
      { id: "event" },
      el("h2", { tabindex: -1 }, title),
      el(
        "blockquote",
        {},
        quote ? shortened(wordsOf(told.doc, told.range), 600) : excerpt(told, 160),
      ),
      el("button.link.to-text", { onclick: () => pick(told) }, "Read it in the text"),
      el("dl", {}, quote ? quoteFacts(quote) : happeningFacts(told)),
      relationSections(told),
      incident && mentionsSection(told),
      event && expectations(event),
    ),
  ];
}

function quoteFacts(quote) {
  const cue = quote.cue && `“${wordsOf(quote.doc, quote.cue)}”`;
  const grounds = dotted(
    cue ?? "no speech tag",
    isGuessedSpeaker(quote) && `a guess, ${percent(quote.score)} likely`,
  );
  return [
    fact(
      "speaker",
      quote.from ? [personLink(quote.from), el("small.muted", {}, ` ${grounds}`)] : "not known",
    ),
    quote.to && fact("said to", "probably ", personLink(quote.to)),
  ];
}

function happeningFacts({ doc, event, incident }) {
  const [time, value] = incident?.time ?? [];
  const covered = [time, incident?.place].filter(Boolean);
  const isNew = ([, [start, end]]) => !covered.some((range) => range[0] < end && start < range[1]);
  const participants = (event?.arguments ?? incident?.participants ?? []).filter(
    (a) => a[0] in ROLES || isNew(a),
  );
  const status = event
    ? dotted(MODALITIES[event.modality], event.source && `according to ${event.source}`)
    : incident && !incident.happened && "not said to have happened";
  return [
    participants.map((argument) => participantFact(doc, argument, event)),
    time &&
      fact(
        "when",
        wordsOf(doc, time),
        value && !wordsOf(doc, time).includes(dateInWords(value)) && ` (${dateInWords(value)})`,
      ),
    incident?.place && fact("where", wordsOf(doc, incident.place)),
    status && fact("status", status),
  ];
}

/** A participant's words, and whom they are taken to mean. */
function participantFact(doc, [role, range, id], event) {
  const [words, person] = [shortened(wordsOf(doc, range)), doc.personAt(id, range[0])];
  const name = person?.name ?? event?.words[{ subject: 0, object: 2 }[role]] ?? words;
  const meant = person ? personLink(person) : name;
  const isOwn = nameKey(name) === nameKey(words) || (!person && !PRONOUN.test(words));
  const value = isOwn
    ? person
      ? meant
      : words
    : [words, el("span.muted", {}, ", taken to be "), meant];
  return fact(ROLES[role] ?? spaced(role), value);
}

/** The causes and effects of all the reports of an incident, and the other relations of this word. */
function relationSections({ doc, range, incident }) {
  const reports = incident ? reportsOf(incident) : [];
  const here = (doc.relationsAt.get(range[0]) ?? []).filter(({ anchors }) =>
    anchors.some(([, end]) => end === range[1]),
  );
  const endOf = (relation) => (relation.anchors[0][0] === range[0] ? 0 : 1);
  const ends = new Map([
    ...reports.flatMap(({ effects }) => effects.map((relation) => [relation, 1])),
    ...reports.flatMap(({ causes }) => causes.map((relation) => [relation, 0])),
    ...here.map((relation) => [relation, endOf(relation)]),
  ]);
  const cards = (test) =>
    [...ends].filter(([r, own]) => test(r, own)).map(([r, own]) => relationCard(r, own));
  const weak = cards((relation) => !isLikely(relation));
  return [
    section(
      "Why",
      cards((r, own) => isLikely(r) && isCause(r) && !own),
    ),
    section(
      "Effects",
      cards((r, own) => isLikely(r) && isCause(r) && own),
    ),
    section(
      "Other links",
      cards((r) => isLikely(r) && !isCause(r)),
    ),
    weak.length > 0 &&
      el("details", {}, el("summary.muted", {}, `Unlikely links: ${weak.length}`), weak),
  ];
}

function mentionsSection(told) {
  const mentions = reportsOf(told.incident).flatMap((report) => report.mentions);
  const card = (mention) =>
    el(
      "button.card",
      { onclick: () => pick(mention), "aria-current": mention === told ? "true" : null },
      excerpt(mention),
      pageAt(mention.position) !== pageAt(told.position) && el("small.muted", {}, whereIs(mention)),
    );
  const cards = mentions.map(card);
  const rest = cards.splice(MOST_MENTIONS);
  if (rest.length) cards.push(el("details", {}, el("summary", {}, `${rest.length} more`), rest));
  return mentions.length > 1 && section(`Told ${mentions.length} times`, cards);
}
