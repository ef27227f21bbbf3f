// Small tools for building the page. Strings only ever become text nodes, never markup.

const byId = (id) => document.getElementById(id);

/** An element, named as in "span.muted". Children that are false or null are left out. */
function el(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const isSvg = ["g", "path", "text"].includes(tag);
  const node = isSvg
    ? document.createElementNS(byId("arrows").namespaceURI, tag)
    : document.createElement(tag);
  node.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node[key] = value;
    else node.setAttribute(key, value);
  }
  return fill(node, children);
}

function fill(node, children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const spaced = (predicate) => predicate.replaceAll("_", " ");

/** An event in words: "Marta <b>grab</b> the radio". */
function phrase([subject, predicate, object]) {
  const doer = subject ?? (object && el("span.muted", { title: "The text names no agent" }, "…"));
  return [doer && [doer, " "], el("b", {}, spaced(predicate)), object && ` ${object}`];
}

/** How many of the sorted items have a key of at most `value`. */
function bisect(items, value, key = (item) => item) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (key(items[middle]) <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Make a list of buttons one tab stop, within which the arrow keys move and pick. */
function rove(list) {
  const buttons = [...list.querySelectorAll("button")];
  buttons.forEach((button, i) => (button.tabIndex = i ? -1 : 0));
  list.onkeydown = (press) => {
    const at = buttons.indexOf(press.target);
    const [back, on, End] = [at - 1, at + 1, buttons.length - 1];
    const moves = { ArrowLeft: back, ArrowUp: back, ArrowRight: on, ArrowDown: on, Home: 0, End };
    if (!(press.key in moves) || press.altKey || press.ctrlKey || press.metaKey) return;
    press.preventDefault();
    buttons[moves[press.key]]?.focus();
    buttons[moves[press.key]]?.click();
  };
  return list;
}

/** Mark one button of a roving list as picked, and make it the list's tab stop. */
function markCurrent(list, button) {
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (!button) return;
  list.querySelector('[tabindex="0"]').tabIndex = -1;
  button.tabIndex = 0;
  button.setAttribute("aria-current", "true");
}

/** Scroll a pane to a node that is out of sight. `scrollIntoView` would move a notebook too. */
function reveal(pane, node) {
  const [outer, inner] = [pane.getBoundingClientRect(), node.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    pane.scrollTop += inner.top - outer.top - outer.height / 3;
  }
}
