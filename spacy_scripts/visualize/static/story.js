// What is picked, and how the three panes follow it.

const PRONOUN = /^(he|him|his|she|her|we|us|our|they|them|their|you|your|thou|thee|thy)$/i;

const docs = JSON.parse(byId("data").textContent).map(linkUp);
const pages = docs.flatMap((doc) => doc.pages.map((page) => Object.assign(page, { doc })));
const picked = { doc: null, page: null, character: null, event: null };
let sheet;
let shapes = new Map();

/** Give each event its index and the characters who take part in it. */
function linkUp(doc) {
  doc.characterById = new Map(doc.characters.map((character) => [character.id, character]));
  doc.events.forEach((event, i) => {
    const mentioned = event.arguments.map(([, , id]) => doc.characterById.get(id));
    Object.assign(event, { i, cast: new Set(mentioned.filter(Boolean)) });
  });
  for (const character of doc.characters) {
    character.named = !PRONOUN.test(character.name);
    for (const i of character.events) doc.events[i].cast.add(character);
  }
  return doc;
}

const isOn = ({ range: [start, end] }, { trigger: [at] }) => start <= at && at < end;

function openPage(page) {
  const { doc } = page;
  const changed = doc !== picked.doc;
  Object.assign(picked, { doc, page });
  sheet = new Sheet(doc, page, pickEvent);
  const index = (byId("pages").selectedIndex = pages.indexOf(page));
  byId("previous").disabled = index === 0;
  byId("next").disabled = index === pages.length - 1;
  document.querySelector("main").scrollTop = 0;
  if (changed) openDocument(doc);
  paintCharacter();
  draw();
}

function openDocument(doc) {
  const counts = [counted(doc.events.length, "event"), counted(doc.relations.length, "relation")];
  byId("counts").textContent = counts.join(" · ");
  byId("missing").hidden = !doc.missing.length;
  byId("missing").textContent = `To see more, run ${doc.missing.join(" and ")} on this Doc.`;
  picked.event = null;
  showCast(doc, pickCharacter);
  pickCharacter(doc.characters[0]);
}

/** Open a page at its first event. */
function turnTo(index) {
  const page = pages[index];
  openPage(page);
  pickEvent(page.doc.events.find((event) => isOn(page, event)));
}

function pickCharacter(character) {
  picked.character = character;
  showCharacter(picked.doc, character, pickEvent);
  paintCharacter();
  markStep();
}

function paintCharacter() {
  const { doc, character } = picked;
  sheet.paint("mention", character?.mentions ?? []);
  sheet.paint("own", character?.events.map((i) => doc.events[i].trigger) ?? []);
}

function pickEvent(event) {
  const { doc } = picked;
  picked.event = event;
  if (event && !isOn(picked.page, event)) openPage(doc.pages.find((page) => isOn(page, event)));
  const button = event && sheet.within(event.trigger)[0];
  markCurrent(byId("text"), button);
  if (button) reveal(document.querySelector("main"), button);
  sheet.paint("argument", event?.arguments.map(([, range]) => range) ?? []);
  showEvent(doc, event, { pickEvent, pickCharacter, onHover });
  onHover(null);
  markStep();
}

function markStep() {
  const timeline = byId("timeline");
  if (timeline) markCurrent(timeline, timeline.querySelector(`[data-event="${picked.event?.i}"]`));
}

/** Light up a relation and its clauses or, without one, the picked event's relations. */
function onHover(hovered) {
  sheet.paint("clause", hovered?.clauses.flat() ?? []);
  for (const [relation, shape] of shapes) {
    const lit = hovered ? relation === hovered : relation.events.includes(picked.event?.i);
    shape.classList.toggle("lit", lit);
  }
}

function draw() {
  const shown = sheet.relations.filter((relation) => byId(relation.kind).checked);
  byId("sheet").classList.toggle("drawn", shown.length > 0);
  shapes = drawArrows(sheet, shown, onHover);
  onHover(null);
}

fill(byId("pages"), pages.map((page) => el("option", {}, page.name)));
byId("pager").hidden = pages.length === 1;
byId("pages").onchange = () => turnTo(byId("pages").selectedIndex);
byId("previous").onclick = () => turnTo(pages.indexOf(picked.page) - 1);
byId("next").onclick = () => turnTo(pages.indexOf(picked.page) + 1);
byId("kinds").onchange = draw;
turnTo(0);
new ResizeObserver(draw).observe(document.querySelector("main"));
