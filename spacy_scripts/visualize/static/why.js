// Why: the incidents with their causes, by date for several documents and else in text order.

const KEY_INCIDENTS = { least: 2, characters: 2500 };

/** The date that any report gives for an incident. */
const toldDate = (incident) =>
  incident && reportsOf(incident).find(({ time }) => time?.[1])?.time[1];
const likelyCauses = (relations) =>
  relations.filter((relation) => isCause(relation) && isLikely(relation));

/** An entry of the list is a passage with its incident, if it has one, and its causes. */
function entry(told, incident, causes) {
  return { ...passage(told.doc, told.range), told, incident, causes };
}

const incidentEntry = (incident) =>
  entry(
    incident.mentions[0],
    incident,
    likelyCauses(reportsOf(incident).flatMap((report) => report.causes)),
  );

/** The incident itself, and the other documents' reports of it. */
function reportsOf(incident) {
  reportsOf.groups ??= Map.groupBy(
    docs.flatMap((doc) => doc.incidents.filter((i) => "group" in i)),
    (i) => i.group,
  );
  return reportsOf.groups.get(incident.group) ?? [incident];
}

const distinct = (incidents) => new Set(incidents.map((incident) => reportsOf(incident)[0]));

function keyIncidents() {
  const chosen = docs.flatMap((doc) => {
    const count = Math.max(
      doc.text.length / KEY_INCIDENTS.characters,
      docs.length > 1 ? KEY_INCIDENTS.least : 8,
    );
    const real = doc.incidents.filter((incident) => incident.happened);
    return real.sort((a, b) => b.salience - a.salience).slice(0, count);
  });
  return [...distinct(chosen)].map(incidentEntry);
}

/** Whatever has a cause: an incident, or else a state or a phrase. */
function explained() {
  const causes = likelyCauses(docs.flatMap((doc) => doc.relations));
  const others = new Map();
  for (const cause of causes.filter(({ effect }) => !effect))
    file(others, cause.ends[0].position, cause);
  return [
    ...[...distinct(causes.flatMap(({ effect }) => effect ?? []))].map(incidentEntry),
    ...[...others.values()].map((found) => entry(found[0].ends[0], null, found)),
  ];
}

function whyGuide(person) {
  const hasIncidents = docs.some((doc) => doc.incidents.length);
  const usual = hasIncidents && docs.length > 1 ? "key" : "causes";
  const mode = ["key", "causes"].includes(state.only) ? state.only : usual;
  const involves = ({ told, incident }) =>
    (incident?.mentions ?? [told]).some(({ people }) =>
      people?.some((step) => step.person === person),
    );
  const entries = (mode === "key" ? keyIncidents() : explained()).filter(
    (e) => !person || involves(e),
  );
  entries.sort(byPosition);
  const date = ({ incident, doc }) => toldDate(incident) ?? doc.date;
  const isDated = docs.length > 1 && entries.some(date);
  if (isDated)
    entries.sort((a, b) => !date(a) - !date(b) || (date(a) ?? "").localeCompare(date(b) ?? ""));
  const list = new LongList(entries, {
    id: "incidents",
    label: "Incidents",
    content: (found) => entryContent(found, isDated),
    heading: isDated ? (found) => (date(found) ? dateInWords(date(found)) : "No date") : whereIs,
    kind: ({ incident }) => (isDated && (toldDate(incident) ? "named" : "inferred")) || null,
    pick: pickFromList,
    follows: !isDated,
  });
  const choice = (only, name) =>
    chip(name, 0, { "aria-pressed": mode === only, onclick: () => go({ only }) });
  const top = [
    el("h2", {}, isDated ? "Timeline of incidents" : "What happened, and why"),
    el(
      "div.chips",
      {},
      hasIncidents && [choice("key", "Key incidents"), choice("causes", "With a cause")],
      personFilter(person),
    ),
    !entries.length && muted(mode === "key" ? "No incident was found." : "No cause was found."),
  ];
  return { top, list };
}

const personFilter = (person) =>
  person &&
  chip(`Only ${person.name} ×`, 0, { "aria-pressed": true, onclick: () => go({ who: "" }) });

function entryContent({ told, incident, causes, doc }, isDated) {
  const reports = incident ? reportsOf(incident).length : 1;
  const facts = dotted(
    incident?.place && shortened(wordsOf(doc, incident.place), 40),
    !toldDate(incident) && doc.date && "by the article's date",
    reports > 1 ? counted(reports, "report") : shortened(whereIs(told) ?? "", 60),
  );
  const line = (cause) =>
    el(
      "span.cause",
      {},
      badge(cause),
      cause.signal.length > 0 && el("span.muted", {}, ` “${piecesOf(cause.doc, cause.signal)}”`),
      ` ${shortened(piecesOf(cause.doc, cause.clauses[1]), 110)}`,
      cause.source &&
        el("span.muted", {}, ` (according to ${shortened(wordsOf(cause.doc, cause.source), 40)})`),
    );
  return [
    isDated && incident && el("b", {}, incident.name),
    excerpt(told, 50),
    isDated && el("small.muted", {}, facts),
    causes.slice(0, 3).map(line),
    causes.length > 3 && el("small.muted", {}, `and ${causes.length - 3} more`),
  ];
}
