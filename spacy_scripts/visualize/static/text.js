// One part of the text. It is cut into pieces at each trigger, and wherever it is painted.

// In a text whose lines are wrapped, only a blank line or an indent starts a paragraph.
const WRAPPED = /([a-z,]\r?\n[a-z][^]*?){2}/;
const [PARAGRAPH, LINE] = [/\n(\s*\n|\t| {2,})\s*/g, /\n\s*/g];

class Sheet {
  constructor(page) {
    const {
      doc,
      range: [start, end],
    } = page;
    const inside = (offset) => start <= offset && offset < end;
    Object.assign(this, { doc, page, painted: {}, starts: [], pieces: [], triggerOf: new Map() });
    this.relations = doc.relations.filter(({ anchors }) => anchors.every(([at]) => inside(at)));
    this.quotes = doc.quotes.filter(({ range }) => range[0] < end && start < range[1]);

    const words = doc.text.slice(start, end);
    const gaps = [...words.matchAll(WRAPPED.test(words) ? PARAGRAPH : LINE)];
    const breaks = new Set([start, ...gaps.map((gap) => start + gap.index + gap[0].length)]);
    const triggers = [...doc.triggers.values()].filter(({ range }) => inside(range[0]));
    const cuts = new Set([...breaks, ...triggers.flatMap(({ range }) => range)].filter(inside));
    this.starts = [...cuts].sort((a, b) => a - b);
    const paragraphs = [];
    this.pieces = this.starts.map((at, i) => {
      const piece = el("span", {}, doc.text.slice(at, this.starts[i + 1] ?? end));
      const trigger = doc.triggers.get(at);
      if (trigger) {
        // A real button would stop the browser's own find, and a line from breaking.
        piece.role = "button";
        piece.className = trigger.event?.modality ?? "noun";
        this.triggerOf.set(piece, trigger);
      }
      if (breaks.has(at)) paragraphs.push(el("p"));
      paragraphs.at(-1).append(piece);
      return piece;
    });
    fill(byId("text"), paragraphs);
  }

  /** Start a piece at an offset, unless that is within a trigger. */
  cut(at) {
    const i = bisect(this.starts, at) - 1;
    const piece = this.pieces[i];
    if (!piece || this.starts[i] === at || at >= this.page.range[1] || piece.role) return;
    const rest = el(
      "span",
      { class: piece.className },
      piece.firstChild.splitText(at - this.starts[i]),
    );
    piece.after(rest);
    this.starts.splice(i + 1, 0, at);
    this.pieces.splice(i + 1, 0, rest);
    for (const name of rest.classList) this.painted[name].push(rest);
  }

  /** The pieces that make up a range, as far as it is in this part. */
  within([start, end]) {
    if (start >= this.page.range[1] || end <= this.page.range[0]) return [];
    this.cut(start);
    this.cut(end);
    const first = Math.max(bisect(this.starts, start) - 1, 0);
    return this.pieces.slice(first, bisect(this.starts, end - 1));
  }

  /** Give these ranges a class, and take it from those that had it. */
  paint(name, ranges) {
    this.painted[name]?.forEach((piece) => piece.classList.remove(name));
    this.painted[name] = [];
    for (const range of ranges) {
      for (const piece of this.within(range)) {
        piece.classList.add(name);
        this.painted[name].push(piece);
      }
    }
  }

  /** Put the speaker's name before each quote. It is no part of the text, so it is not copied. */
  nameSpeakers() {
    for (const quote of this.quotes) {
      const [start, end] = quote.spans[0];
      const opening = start - /["'“‘«„]/.test(this.doc.text[start - 1] ?? "");
      const [piece] = opening >= this.page.range[0] ? this.within([opening, end]) : [];
      const label =
        quote.from && shortened(quote.from.name, 30) + (isGuessedSpeaker(quote) ? "?" : "");
      if (piece && label) piece.dataset.speaker = label;
    }
  }

  /** The trigger or the quote that a piece belongs to. */
  passageOf(piece) {
    const at = this.starts[this.pieces.indexOf(piece)];
    const holds = ({ spans }) => spans.some(([start, end]) => start - 1 <= at && at < end);
    return this.triggerOf.get(piece) ?? this.quotes.findLast(holds);
  }

  /** The first piece that starts below a height of the window, and its position. */
  below(y) {
    const top = (piece) =>
      piece.getClientRects()[0]?.top ?? piece.parentNode.getBoundingClientRect().top;
    const i = bisect(this.pieces, y, top);
    const offset = this.starts[i] ?? this.page.range[1];
    return { piece: this.pieces[i] ?? this.pieces.at(-1), position: this.doc.position + offset };
  }
}
