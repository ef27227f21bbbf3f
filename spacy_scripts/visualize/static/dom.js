// Small tools for building the page. Strings only ever become text nodes, never markup.

const byId = (id) => document.getElementById(id);
const SVG_TAGS = new Set(["svg", "g", "path", "text", "title"]);

/** An element, named as in "span.muted". Attributes and children that are null are left out. */
function el(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = SVG_TAGS.has(tag)
    ? document.createElementNS(byId("arrows").namespaceURI, tag)
    : document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node[key] = value;
    else if (value !== null) node.setAttribute(key, value);
  }
  return fill(node, children);
}

function fill(node, children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

const NUMBER = new Intl.NumberFormat("en");
const counted = (n, noun) => `${NUMBER.format(n)} ${noun}${n === 1 ? "" : "s"}`;
const percent = (share) => `${Math.round(100 * share)}%`;
const spaced = (predicate) => predicate.replaceAll("_", " ");
const dotted = (...parts) => parts.filter(Boolean).join(" · ");
const muted = (...children) => el("p.muted", {}, children);
const section = (title, items) => items.length > 0 && el("section", {}, el("h3", {}, title), items);

function chip(name, count, attributes) {
  const all = { title: name, ...attributes };
  return el("button.chip", all, el("span", {}, name), count > 0 && el("small", {}, `${count}`));
}

const onEnter = (field, action) =>
  field.addEventListener(
    "keydown",
    ({ key, isComposing }) => key === "Enter" && !isComposing && action(),
  );

/** An ISO 8601 date in words, to the precision that it has. */
function dateInWords(value) {
  const [, year, month, day] = /^(\d{4})(?:-(\d\d))?(?:-(\d\d))?(?:T|$)/.exec(value) ?? [];
  if (!year) return value;
  const name = month && new Date(2000, month - 1).toLocaleString("en", { month: "long" });
  return [day && Number(day), name, year].filter(Boolean).join(" ");
}

/** Add a value to the list that a Map has for a key. */
function file(map, key, value) {
  if (map.has(key)) map.get(key).push(value);
  else map.set(key, [value]);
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

/** Make the buttons of a node one tab stop, within which the arrow keys move. */
function rove(node, selector, onMove = () => {}) {
  const buttons = [...node.querySelectorAll(selector)];
  buttons.forEach((button, i) => (button.tabIndex = i ? -1 : 0));
  node.onkeydown = (press) => {
    const at = buttons.indexOf(press.target);
    if (at < 0 || press.altKey || press.ctrlKey || press.metaKey) return;
    const [back, on, End] = [at - 1, at + 1, buttons.length - 1];
    const moves = { ArrowLeft: back, ArrowUp: back, ArrowRight: on, ArrowDown: on, Home: 0, End };
    if (press.key in moves) {
      const button = buttons[moves[press.key]];
      if (button) {
        setTabStop(node, button);
        button.focus();
        onMove(button);
      }
    } else if (press.key === "Enter" || press.key === " ") press.target.click();
    else return;
    press.preventDefault();
  };
  return node;
}

function setTabStop(node, button) {
  node.querySelector('[tabindex="0"]')?.setAttribute("tabindex", -1);
  button.tabIndex = 0;
}

/** Mark one button of a roving node as picked, and make it the node's tab stop. */
function markCurrent(node, button) {
  node.querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (!button) return;
  setTabStop(node, button);
  button.setAttribute("aria-current", "true");
}

/** Scroll a pane to a node that is out of sight. `scrollIntoView` would move a notebook too. */
function reveal(pane, node, share = 1 / 3) {
  const [outer, inner] = [pane.getBoundingClientRect(), node.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    pane.scrollTop += inner.top - outer.top - share * outer.height;
  }
}
