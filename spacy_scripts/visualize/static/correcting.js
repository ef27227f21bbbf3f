// The controls with which a reader merges, splits and renames people, and saves that.

const undone = [];

/** Apply corrections, and go on showing the person of this name. */
function correct(corrections, name) {
  undone.push([state.names, state.who]);
  go({ names: JSON.stringify(corrections.entries), who: name, only: "" }, { replace: true });
}

function correctionForm(person) {
  const { corrections } = cast;
  const field = el("input", {
    id: "new-name",
    type: "text",
    value: person.name,
    "aria-label": "New name",
  });
  const rename = () => {
    const name = field.value.trim().replace(/\s+/g, " ");
    if (name && name !== person.name) correct(corrections.joined(name, [person.name]), name);
  };
  onEnter(field, rename);
  const others = cast.people.filter((other) => nameKey(other.name) !== nameKey(person.name));
  const menu = el("select", { id: "same-as", "aria-label": "The same person" });
  const merge = () => correct(corrections.joined(person.name, [menu.value]), person.name);
  const splits = [...person.aliases].filter((alias) => nameKey(alias) !== nameKey(person.name));
  const split = (alias) =>
    chip(alias, 0, { onclick: () => correct(corrections.split(person.name, alias), person.name) });
  const ontoggle = () =>
    fill(
      menu,
      others.map(({ name }) => el("option", { value: name }, name)),
    );
  return [
    el(
      "details",
      { id: "correct", ontoggle },
      el("summary", {}, "Rename, merge or split"),
      el("div.row", {}, field, el("button.chip", { onclick: rename }, "Rename")),
      others.length > 0 &&
        el("div.row", {}, menu, el("button.chip", { onclick: merge }, "Merge in")),
      splits.length > 0 && [
        muted("Pick a name that is someone else's:"),
        el("div.chips", { id: "split" }, splits.map(split)),
      ],
    ),
    correctionsBar(),
  ];
}

function correctionsBar() {
  if (!cast.corrections.entries.length) return null;
  const undo = () => {
    const [names, who] = undone.pop() ?? ["", ""];
    go({ names, who, only: "" }, { replace: true });
  };
  return el(
    "div.note",
    {},
    el("button.chip", { onclick: downloadCorrections }, "Download corrections"),
    " ",
    el("button.chip", { onclick: undo }, undone.length ? "Undo" : "Discard"),
    el(
      "p",
      {},
      "To read the text again with them, add ",
      el("code", {}, "--aliases aliases.json"),
      " to a command.",
    ),
  );
}

function downloadCorrections() {
  const href = URL.createObjectURL(
    new Blob([cast.corrections.toFile()], { type: "application/json" }),
  );
  el("a", { href, download: "aliases.json" }).click();
}
