// How the three panes follow what is picked: the guide, the text and the details.

const GUIDES = {
  who: (person) => (person ? timelineGuide(person) : castGuide()),
  why: whyGuide,
  next: nextGuide,
  find: searchGuide,
};
const KINDS = ["explicit", "implicit", "unlikely"];
const reader = byId("reader");
let cast, guide, sheet, picked;
let shapes = new Map();
/** The first piece of the text in view, and how far down it is. A change of layout keeps it there. */
let place = null;

/** Change what is picked. Unless it `replace`s the last step, Back undoes it. */
function go(changes, { replace = false } = {}) {
  const before = { ...state };
  writeAddress(false);
  Object.assign(state, changes);
  show(before, "top" in changes, Boolean(changes.at));
  writeAddress(!replace);
}

function pick(told, pane = "text", replace = false) {
  go({ at: spell(told), pane }, { replace });
}

const pickFromList = (told, isPassing) => pick(told, isPassing ? state.pane : "text", isPassing);
const turnTo = (page) => go({ top: `${page.position}`, at: "", pane: "text" });

/** Pick a person, and open the text where they first appear unless they are in this part. */
function pickPerson(person) {
  const isHere = person?.mentions.some(({ position }) => pageAt(position) === sheet.page);
  const top = person && !isHere && { top: `${(person.steps[0] ?? person.mentions[0]).position}` };
  go({
    tab: "who",
    who: person?.key ?? "",
    only: "",
    at: "",
    pane: person ? "detail" : "guide",
    ...top,
  });
}

/** Bring the panes up to date with `state`. The text scrolls to `top`, or to what is picked. */
function show(before, toTop, toPicked) {
  const changed = (...keys) => keys.some((key) => state[key] !== before[key]);
  const focused = document.activeElement;
  const home = focused.closest("#guide, #detail, #reader");
  if (changed("names")) cast = new Cast(Corrections.parse(state.names));
  if (!Object.hasOwn(GUIDES, state.tab) || (state.tab === "find" && !state.q.trim()))
    state.tab = "who";
  if (!["guide", "text", "detail"].includes(state.pane)) state.pane = "guide";
  const person = cast.byKey.get(state.who);
  picked = unspell(state.at);
  showControls();
  if (changed("tab", "who", "only", "q", "names")) {
    guide = GUIDES[state.tab](person);
    fill(byId("guide-body"), [el("div.top", {}, guide.top), guide.list.node]);
  }
  if (changed("at", "who", "names")) {
    fill(byId("detail"), [
      picked ? passageDetail(picked) : person ? personDetail(person) : networkDetail(),
    ]);
    byId("detail").scrollTop = 0;
    byId("announcement").textContent = byId("detail").querySelector("h2").textContent;
  }

  const top = Number(state.top) || 0;
  const page = toPicked && picked ? pageAt(picked.position) : toTop ? pageAt(top) : sheet.page;
  const isNew = page !== sheet?.page || changed("names");
  if (isNew) openPage(page);
  paint(person);
  if (isNew || changed("links")) draw();
  if (toTop || changed("names")) scrollToPosition(top);
  else if (isNew) reader.scrollTop = 0;
  else keepPlace();
  if (toPicked && picked) reveal(reader, sheet.within(picked.range)[0]);
  guide.list.mark((item) => picked && item.range && spell(item) === state.at);
  lightUp(null);
  notePlace();
  if (home && (!focused.isConnected || getComputedStyle(home).visibility === "hidden"))
    moveFocus(home);
}

/** What had the focus is gone, so its pane takes it, or else the pane in view. */
function moveFocus(home) {
  const isShown = getComputedStyle(home).visibility !== "hidden";
  const pane = isShown ? home : byId(state.pane === "text" ? "reader" : state.pane);
  (pane.querySelector("h2[tabindex]") ?? pane).focus({ preventScroll: true });
}

function showControls() {
  document.body.dataset.pane = state.pane;
  for (const key of ["tab", "pane"]) {
    for (const button of document.querySelectorAll(`button[data-${key}]`)) {
      button.setAttribute("aria-pressed", button.dataset[key] === state[key]);
    }
  }
  for (const kind of KINDS) byId(kind).checked = state.links.split(".").includes(kind);
  if (byId("search").value !== state.q) byId("search").value = state.q;
}

function openPage(page) {
  const { doc } = page;
  sheet = new Sheet(page);
  sheet.nameSpeakers();
  rove(byId("text"), "[role=button]", (piece) => pick(sheet.passageOf(piece), state.pane, true));
  const index = (byId("pages").selectedIndex = pages.indexOf(page));
  byId("previous").disabled = index === 0;
  byId("next").disabled = byId("onward").hidden = index === pages.length - 1;
  byId("onward").textContent = `Read on: ${pages[index + 1]?.name}`;
  byId("headline").textContent = docs.length > 1 || doc.date ? doc.title : "";
  byId("date").textContent = doc.date ? dateInWords(doc.date) : "";
  byId("missing").hidden = !doc.missing.length;
  byId("missing").textContent = `To see more, run ${doc.missing.join(" and ")} on this Doc.`;
}

function paint(person) {
  const here = (passages) => passages.filter(({ doc }) => doc === sheet.doc);
  const ranges = (passages) => here(passages ?? []).map(({ range }) => range);
  sheet.paint("mention", ranges(person?.mentions));
  sheet.paint("own", ranges(person?.steps.filter(({ event }) => event)));
  sheet.paint("hit", ranges(guide.hits));
  const [told] = here(picked ? [picked] : []);
  const isTrigger = told?.event || told?.incident;
  sheet.paint("argument", told?.event?.arguments.map(([, range]) => range) ?? []);
  sheet.paint("retold", ranges(told?.incident?.mentions));
  sheet.paint("picked", told && !isTrigger ? (told.spans ?? [told.range]) : []);
  markCurrent(byId("text"), isTrigger && sheet.within(told.range)[0]);
}

/** Light up a relation and its clauses or, without one, the relations of what is picked. */
function lightUp(hovered) {
  sheet.paint("clause", hovered?.doc === sheet.doc ? hovered.clauses.flat() : []);
  for (const [relation, shape] of shapes) {
    const isPicked = relation.ends.some(({ position }) => position === picked?.position);
    shape.classList.toggle("lit", hovered ? relation === hovered : isPicked);
  }
}

/** Links such as "and" and "or" are listed under their events, but are not worth an arrow. */
function draw() {
  const shown = sheet.relations.filter(
    (relation) => byId(kindOf(relation)).checked && wordingOf(relation).family !== "other",
  );
  byId("sheet").classList.toggle(
    "drawn",
    KINDS.some((kind) => byId(kind).checked),
  );
  sheet.paint(
    "signal",
    shown.filter(isCause).flatMap((relation) => relation.signal),
  );
  shapes = drawArrows(sheet, shown);
}

const depthOf = (piece) => piece.getBoundingClientRect().top - reader.getBoundingClientRect().top;

function scrollToPosition(position) {
  const at = position - sheet.doc.position;
  const [piece] = position > sheet.page.position ? sheet.within([at, at + 1]) : [];
  reader.scrollTop = piece ? reader.scrollTop + depthOf(piece) - 4 : 0;
}

function keepPlace() {
  if (place?.piece?.isConnected) reader.scrollTop += depthOf(place.piece) - place.depth;
}

/** Note where the reader is, and let the guide follow. */
function notePlace() {
  const { top, bottom } = reader.getBoundingClientRect();
  const { piece, position } = sheet.below(top);
  place = reader.scrollTop > 0 && piece ? { piece, depth: depthOf(piece) } : null;
  const from = place
    ? Math.min(position, sheet.doc.position + sheet.page.range[1] - 1)
    : sheet.page.position;
  state.top = from ? `${from}` : "";
  guide.list.follow(from, sheet.below(bottom).position);
  byId("here")?.style.setProperty("left", percent(from / corpusLength));
}

/** Call a function once its event has stopped coming for a moment. */
function settled(action, milliseconds) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}

/** Show what the address says. Back and Forward leave the reader's corrections as they are. */
function openAddress(before) {
  const [given, isFirst] = [readAddress(), !sheet];
  if (!isFirst && (history.state?.ours || !given.names)) given.names = state.names;
  Object.assign(state, given);
  if (isFirst && !given.top && !given.at && events.length)
    state.top = `${pageAt(events[0].position).position}`;
  show(before, true, !given.top);
  writeAddress(false);
}

function listen() {
  const onward = (step) => () => turnTo(pages[pages.indexOf(sheet.page) + step]);
  byId("pages").onchange = () => turnTo(pages[byId("pages").selectedIndex]);
  byId("previous").onclick = onward(-1);
  byId("next").onclick = byId("onward").onclick = onward(1);
  byId("kinds").onchange = () =>
    go({ links: KINDS.filter((kind) => byId(kind).checked).join(".") }, { replace: true });
  for (const button of document.querySelectorAll("button[data-tab], button[data-pane]")) {
    const { tab, pane } = button.dataset;
    button.onclick = () => go(tab ? { tab, only: "", q: "" } : { pane });
  }
  byId("skip").onclick = (click) => {
    click.preventDefault();
    go({ pane: "text" }, { replace: true });
    reader.focus();
  };
  byId("text").onclick = ({ target }) => {
    const told = sheet.passageOf(target);
    if (told && (target.role || getSelection().isCollapsed)) pick(told, "detail");
  };
  const find = () => {
    const q = byId("search").value;
    if (q !== state.q || state.pane !== "guide")
      go({ tab: "find", q, only: "", pane: "guide" }, { replace: state.tab === "find" });
  };
  byId("search").oninput = settled(find, 200);
  onEnter(byId("search"), find);
  const remember = settled(() => writeAddress(false), 400);
  reader.onscroll = () => {
    notePlace();
    remember();
  };
  const legend = byId("legend");
  addEventListener("keydown", ({ key }) => (legend.open &&= key !== "Escape"));
  addEventListener("click", ({ target }) => (legend.open &&= legend.contains(target)));
  window.onpopstate = () => openAddress({ ...state });
  let width = reader.clientWidth;
  new ResizeObserver(() => {
    if (width === reader.clientWidth) return;
    width = reader.clientWidth;
    keepPlace();
    draw();
    lightUp(null);
  }).observe(reader);
}

fill(
  byId("pages"),
  pages.map((page) => el("option", {}, page.name)),
);
byId("pager").hidden = pages.length === 1;
openAddress({});
listen();
