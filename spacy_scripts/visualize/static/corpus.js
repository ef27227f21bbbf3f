// The documents, with their indices turned into references.
//
// A passage is {doc, range, position}, where `position` orders the passages of all documents.
// Events, quotes and the ends of relations are passages.

const LIKELY = 0.5;
const docs = JSON.parse(byId("data").textContent);
const pages = docs.flatMap((doc) => doc.pages.map((page) => Object.assign(page, { doc })));

const passage = (doc, range) => ({ doc, range, position: doc.position + range[0] });
const byPosition = (a, b) => a.position - b.position;
const happened = ({ modality }) => modality !== "hypothetical" && modality !== "questioned";
const isLikely = ({ score }) => score >= LIKELY;
const isCause = (relation) => Boolean(relation.status);

let corpusLength = 0;
for (const [index, doc] of docs.entries()) {
  Object.assign(doc, { index, position: corpusLength });
  corpusLength += doc.text.length + 1;
  for (const page of doc.pages) page.position = doc.position + page.range[0];
  linkUp(doc);
}
const events = docs.flatMap((doc) => doc.events);
const quotes = docs.flatMap((doc) => doc.quotes);

/** Index by its first character each word that tells of a happening, and each end of a relation. */
function linkUp(doc) {
  const place = (item, range) => Object.assign(item, passage(doc, range));
  doc.triggers = new Map();
  for (const event of doc.events) {
    Object.assign(place(event, event.trigger), { event });
    if (!doc.triggers.has(event.range[0])) doc.triggers.set(event.range[0], event);
  }
  for (const incident of doc.incidents) {
    Object.assign(incident, { doc, causes: [], effects: [] });
    incident.mentions = incident.mentions.map((range) => {
      if (!doc.triggers.has(range[0])) doc.triggers.set(range[0], passage(doc, range));
      return Object.assign(doc.triggers.get(range[0]), { incident });
    });
  }
  for (const quote of doc.quotes)
    place(quote, [quote.spans[0][0], quote.spans.at(-1)[1]]).quote = quote;
  doc.relationsAt = new Map();
  for (const relation of doc.relations) {
    relation.doc = doc;
    relation.ends = relation.anchors.map(
      (range) => doc.triggers.get(range[0]) ?? passage(doc, range),
    );
    for (const { range } of relation.ends) file(doc.relationsAt, range[0], relation);
    const [effect, cause] = (relation.incidents ?? []).map((id) => doc.incidents[id]);
    effect?.causes.push(relation);
    cause?.effects.push(relation);
    relation.effect = effect;
  }
}

/** What is at exactly this range: a trigger, a quote, or just its words. */
function passageAt(doc, [start, end]) {
  const fits = (found) => found?.range[0] === start && found.range[1] === end;
  return [doc.triggers.get(start), ...doc.quotes].find(fits) ?? passage(doc, [start, end]);
}

const pageAt = (position) => pages[Math.max(bisect(pages, position, (p) => p.position) - 1, 0)];
const whereIs = ({ position }) => (pages.length > 1 ? pageAt(position).name : null);

/** The words of a range, with single spaces. */
const wordsOf = (doc, [start, end]) => doc.text.slice(start, end).replace(/\s+/g, " ");
const piecesOf = (doc, ranges) => ranges.map((range) => wordsOf(doc, range)).join(" … ");
const shortened = (words, most = 160) =>
  words.length > most ? words.slice(0, most).replace(/ \S*$/, "") + "…" : words;

/** A passage in bold, with the words around it within its sentence. */
function excerpt({ doc, range: [start, end] }, reach = 60) {
  const first = doc.sentences[bisect(doc.sentences, start) - 1] ?? 0;
  const last = doc.sentences[bisect(doc.sentences, end - 1)] ?? doc.text.length;
  const before = wordsOf(doc, [Math.max(first, start - reach), start]);
  const after = wordsOf(doc, [end, Math.min(last, end + reach)]);
  return el(
    "span.excerpt",
    {},
    first < start - reach ? before.replace(/^\S* ?/, "…") : before.trimStart(),
    el("b", {}, shortened(wordsOf(doc, [start, end]), 400)),
    last > end + reach ? after.replace(/ ?\S*$/, "…") : after.trimEnd(),
  );
}
