// Who speaks to whom, and who acts on whom: names down the middle, and arcs on either side.

const NETWORK = { people: 12, ties: 14, row: 32, width: 340, name: 120, top: 36 };

function networkDetail() {
  const all = (cast.allTies ??= cast.ties());
  const tied = new Set(all.flatMap(({ from, to }) => [from, to]));
  const leading = new Set(
    cast.people.filter((person) => tied.has(person)).slice(0, NETWORK.people),
  );
  const among = all.filter(({ from, to }) => leading.has(from) && leading.has(to));
  among.sort((a, b) => b.count - a.count);
  const sides = ["Speaks to", "Acts on"].map((kind) =>
    among.filter((tie) => tie.kind === kind).slice(0, NETWORK.ties),
  );
  const people = [...leading].filter((p) =>
    sides.flat().some(({ from, to }) => p === from || p === to),
  );
  const title = el("h2", { tabindex: -1 }, "Who deals with whom");
  if (!people.length) return [title, muted("No character speaks to another or acts on one.")];

  const middle = NETWORK.width / 2;
  const height = (person) => NETWORK.top + NETWORK.row * people.indexOf(person);
  const arcs = sides.flatMap((ties, side) =>
    ties.map((tie) => [tie, arc(tie, ties[0].count, side ? 1 : -1, height)]),
  );
  const light = (person) => () => {
    for (const [{ from, to }, shape] of arcs) {
      shape.classList.toggle("faint", Boolean(person) && from !== person && to !== person);
    }
  };
  const names = people.map((person) => {
    const hover = { onmouseenter: light(person), onmouseleave: light(null) };
    const label =
      person.name.length > 19 ? `${[...person.name].slice(0, 18).join("")}…` : person.name;
    const at = { x: middle, y: height(person) + 4, onclick: () => pickPerson(person), ...hover };
    return el("text.name", at, el("title", {}, person.name), label);
  });
  const picture = el(
    "svg",
    {
      id: "network",
      viewBox: `0 0 ${NETWORK.width} ${height(people.at(-1)) + 20}`,
      role: "img",
      "aria-label": sides.flatMap((ties) => ties.slice(0, 5).map(tieInWords)).join(". "),
    },
    el("text.speech", { x: 55, y: 12 }, "speaks to"),
    el("text.action", { x: NETWORK.width - 55, y: 12 }, "acts on"),
    arcs.map(([, shape]) => shape),
    names,
  );
  return [
    title,
    picture,
    muted("The thicker an arrow, the more often. Pick one to read its passages, or pick a name."),
  ];
}

const tieInWords = ({ kind, from, to, count }) =>
  `${from.name} ${kind.toLowerCase()} ${to.name}: ${counted(count, "time")}`;

/** An arc on the left (-1) or the right (1). It leaves above a name's middle, and arrives below. */
function arc(tie, most, side, height) {
  const x = NETWORK.width / 2 + side * (NETWORK.name / 2 + 4);
  const [y1, y2] = [height(tie.from) - 5, height(tie.to) + 5];
  const bulge = side * Math.min(14 + 7 * Math.sqrt(Math.abs(y2 - y1)), 134);
  const d = `M${x},${y1} C${x + bulge},${y1} ${x + bulge},${y2} ${x + 6 * side},${y2}`;
  return el(
    `g.${side < 0 ? "speech" : "action"}`,
    {
      onclick: () =>
        go({
          tab: "who",
          who: tie.from.key,
          only: `${tie.kind}:${tie.to.key}`,
          at: "",
          pane: "guide",
        }),
    },
    el("title", {}, tieInWords(tie)),
    el("path.reach", { d }),
    el("path.line", { d, "stroke-width": 0.7 + (4.3 * tie.count) / Math.max(most, 4) }),
    el("path.tip", { d: `M${x - side},${y2} l${8 * side},-4 v8 z` }),
  );
}
