// A list of any length, of which only a window is in the document.

const WINDOW = 50;

class LongList {
  /**
   * content: an item's children. pick: called with an item, and with whether the reader only
   * passes it with an arrow key. heading: names an item's group. follows: whether the items are
   * passages in text order, so that the list can keep up with the reader.
   */
  constructor(items, { id, label, content, pick, heading, kind, follows }) {
    Object.assign(this, { items, content, pick, heading, kind, follows });
    this.node = el("ol.list", { id, "aria-label": label });
    this.show(0, WINDOW);
  }

  show(start, end) {
    [this.start, this.end] = [Math.max(start, 0), Math.min(end, this.items.length)];
    this.buttons = new Map();
    let last = null;
    const rows = this.items.slice(this.start, this.end).map((item) => {
      const button = el("button.item", { onclick: () => this.pick(item) }, this.content(item));
      this.buttons.set(item, button);
      const [title, before] = [this.heading?.(item), last];
      last = title;
      const heading = title && title !== before && el("li.heading", {}, title);
      return [heading, el(`li.${this.kind?.(item) ?? ""}`, {}, button)];
    });
    const left = this.items.length - this.end;
    fill(this.node, [
      this.start > 0 &&
        this.more(`${NUMBER.format(this.start)} before`, -WINDOW, 0, this.start - 1),
      rows,
      left > 0 && this.more(`${NUMBER.format(left)} more`, 0, WINDOW, this.end),
    ]);
    const itemOf = new Map([...this.buttons].map(([item, button]) => [button, item]));
    rove(this.node, ".item", (button) => this.pick(itemOf.get(button), true));
  }

  more(label, before, after, first) {
    const onclick = () => {
      this.show(this.start + before, this.end + after);
      const button = this.buttons.get(this.items[first]);
      setTabStop(this.node, button);
      button.focus({ preventScroll: true });
      reveal(this.node, button);
    };
    return el("li.more", {}, el("button.link", { onclick }, label));
  }

  /** The button of the item at an index. The window moves there if need be. */
  buttonAt(index) {
    if (index < this.start || index >= this.end) this.show(index - 10, index + WINDOW);
    return this.buttons.get(this.items[index]);
  }

  /** Mark the item that passes a test as picked. */
  mark(test) {
    const index = this.items.findIndex(test);
    this.current = this.items[index];
    markCurrent(this.node, index >= 0 && this.buttonAt(index));
    if (this.current) reveal(this.node, this.buttons.get(this.current));
  }

  /** Mark the items between two positions of the text, and bring them into view. */
  follow(from, to) {
    if (!this.follows || !this.items.length) return;
    const isShown = (item) => from <= item.position && item.position < to;
    const first = bisect(this.items, from - 1, (item) => item.position);
    const isHeld = this.current && isShown(this.current);
    const index = isHeld ? this.items.indexOf(this.current) : first;
    const button = this.buttonAt(Math.min(index, this.items.length - 1));
    for (const [item, other] of this.buttons) other.classList.toggle("in-view", isShown(item));
    reveal(this.node, button, 0.1);
  }
}
