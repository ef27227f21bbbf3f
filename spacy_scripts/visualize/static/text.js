// One page of the text, cut into pieces wherever an annotation starts or ends.

class Sheet {
  constructor(doc, page, pickEvent) {
    const [start, end] = page.range;
    const inside = (offset) => start <= offset && offset < end;
    this.range = page.range;
    this.relations = doc.relations.filter(({ anchors }) => anchors.every(([at]) => inside(at)));
    const ranges = [
      ...doc.events.flatMap((event) => [event.trigger, ...event.arguments.map((a) => a[1])]),
      ...doc.characters.flatMap((character) => character.mentions),
      ...doc.relations.flatMap((r) => [...r.anchors, ...r.signal, ...r.clauses.flat()]),
    ];
    const cuts = new Set([start, ...doc.sentences, ...ranges.flat()].filter(inside));
    this.starts = [...cuts].sort((a, b) => a - b);

    const eventAt = new Map(doc.events.map((event) => [event.trigger[0], event]));
    this.pieces = this.starts.map((at, i) => {
      const [words, event] = [doc.text.slice(at, this.starts[i + 1] ?? end), eventAt.get(at)];
      if (!event) return el("span", {}, words);
      return el(`button.${event.modality}`, { onclick: () => pickEvent(event) }, words);
    });
    this.painted = {};
    rove(fill(byId("text"), this.paragraphs(doc)));
    this.paint("signal", doc.relations.flatMap((relation) => relation.signal));
  }

  paragraphs(doc) {
    const sentences = new Set(doc.sentences);
    // Where blank lines part the paragraphs, a single line break is only wrapping.
    const gap = /\n\s*\n/.test(doc.text.trim()) ? /\n\s*\n/ : /\n/;
    const paragraphs = [];
    this.starts.forEach((at, i) => {
      if (!i || sentences.has(at)) {
        const before = doc.text.slice(Math.max(at - 40, 0), at).match(/\s*$/)[0];
        const after = doc.text.slice(at, at + 40).match(/^\s*/)[0];
        if (!i || gap.test(before + after)) paragraphs.push(el("p"));
        paragraphs.at(-1).append(el("span.sentence"));
      }
      paragraphs.at(-1).lastChild.append(this.pieces[i]);
    });
    return paragraphs;
  }

  /** The pieces that make up a range, as far as it is on this page. */
  within([start, end]) {
    if (start >= this.range[1]) return [];
    return this.pieces.slice(bisect(this.starts, start - 1), bisect(this.starts, end - 1));
  }

  /** Give these ranges a class, and take it from those that had it. */
  paint(name, ranges) {
    this.painted[name]?.forEach((piece) => piece.classList.remove(name));
    this.painted[name] = ranges.flatMap((range) => this.within(range));
    this.painted[name].forEach((piece) => piece.classList.add(name));
  }
}

/** The words of a range, with single spaces. */
const wordsOf = (doc, [start, end]) => doc.text.slice(start, end).replace(/\s+/g, " ");

/** The words around an event, within its sentence. */
function excerpt(doc, { trigger: [start, end] }) {
  const next = bisect(doc.sentences, start);
  const [first, last] = [doc.sentences[next - 1], doc.sentences[next] ?? doc.text.length];
  const before = wordsOf(doc, [Math.max(first, start - 40), start]);
  const after = wordsOf(doc, [end, Math.min(last, end + 50)]);
  return [
    first < start - 40 ? before.replace(/^\S* ?/, "…") : before,
    wordsOf(doc, [start, end]),
    last > end + 50 ? after.replace(/ ?\S*$/, "…") : after,
  ].join("");
}
