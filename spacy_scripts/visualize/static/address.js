// What the reader has picked. It lives in the address, so Back, reload and a shared link work.
//
// tab: the guide's tab. who: a person's key. only: a filter of the guide's list. q: the search.
// at: the picked passage's first and last position. top: the position being read.
// pane: the one that a narrow screen shows. links: the kinds of arrow. names: the corrections.

const DEFAULTS = {
  tab: "who",
  who: "",
  only: "",
  q: "",
  at: "",
  top: "",
  pane: "guide",
  links: "explicit.implicit",
  names: "",
};
const state = { ...DEFAULTS };
// A page in a notebook has no address of its own, and must leave the notebook's history alone.
const HAS_ADDRESS = location.protocol !== "about:";

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(
    Object.entries(DEFAULTS).map(([k, usual]) => [k, given.get(k) ?? usual]),
  );
}

function writeAddress(isNewStep) {
  const changed = Object.entries(state).filter(([key, value]) => value !== DEFAULTS[key]);
  const hash = `#${new URLSearchParams(changed)}`;
  if (!HAS_ADDRESS || hash === (location.hash || "#")) return;
  history[isNewStep ? "pushState" : "replaceState"]({ ours: true }, "", hash);
}

const spell = ({ position, range: [start, end] }) => `${position}-${position + end - start}`;

/** The passage that `spell` gave these words for, if they are in order. */
function unspell(words) {
  const [, first, last] = /^(\d+)-(\d+)$/.exec(words) ?? [];
  if (!first) return null;
  const { doc } = pageAt(Number(first));
  const [start, end] = [first - doc.position, last - doc.position];
  return start < end && end <= doc.text.length ? passageAt(doc, [start, end]) : null;
}
