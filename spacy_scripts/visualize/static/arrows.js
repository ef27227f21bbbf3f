// Draw relations between the lines of the text, and down its margin where they cross a line.

const HALF_WORD = 10;

/** Draw the relations, and give the shape of each. All is measured before anything is drawn. */
function drawArrows(sheet, relations) {
  const anchors = relations.map((relation) =>
    relation.anchors.map((range) => sheet.within(range)[0]),
  );
  const origin = byId("sheet").getBoundingClientRect();
  const margin = byId("text").getBoundingClientRect().left - origin.left;
  const lineHeight = parseFloat(getComputedStyle(byId("text")).lineHeight);
  const locate = (piece) => {
    const box = [...piece.getClientRects()].at(-1) ?? piece.getBoundingClientRect();
    return { x: box.x + box.width / 2 - origin.x, y: box.y + box.height / 2 - origin.y };
  };
  const ends = anchors.map((pieces) => pieces.map(locate));
  const taken = { lanes: [], brackets: [], labels: [], width: origin.width };
  const shapes = relations.map((relation, i) => {
    const [from, to] = ends[i];
    const { word, family } = wordingOf(relation);
    const route = Math.abs(from.y - to.y) < 1.9 * lineHeight ? betweenLines : throughMargin;
    const { points, label } = route(from, to, word, taken, margin);
    const [[, bend], [x, y]] = points.slice(-2);
    const shape = el(
      `g.${kindOf(relation)}.${family}`,
      { onmouseenter: () => lightUp(relation), onmouseleave: () => lightUp(null) },
      el("path.line", { d: `M${points.join(" L")}` }),
      el("path.tip", { d: `M${x},${y} l-3,${bend < y ? -5 : 5} h6 z` }),
      el("text", label, kindOf(relation) === "explicit" ? word : `${word}?`),
    );
    shape.onclick = () => pick(relation.ends[0], "detail");
    return [relation, shape];
  });
  fill(
    byId("arrows"),
    shapes.map(([, shape]) => shape),
  );
  return new Map(shapes);
}

/** The lowest level at which [low, high] of a row is free. It is then taken. */
function claim(taken, row, low, high) {
  const meets = (other) => Math.abs(other.row - row) < 8 && other.low < high && low < other.high;
  const used = new Set(taken.filter(meets).map((other) => other.level));
  let level = 0;
  while (used.has(level)) level++;
  taken.push({ row, low, high, level });
  return level;
}

/** The height of a free lane between two x's, above the line whose middle is `row`. */
function laneAbove(taken, row, x1, x2) {
  const level = claim(taken.lanes, row, Math.min(x1, x2), Math.max(x1, x2));
  return row - HALF_WORD - 7 - 4 * (level % 2);
}

/** Where a label goes: on its lane if there is room, else beside it. */
function placeLabel(taken, y, x1, x2, word) {
  const [low, high, reach] = [Math.min(x1, x2), Math.max(x1, x2), 3 * word.length + 6];
  const along = high - low > 2 * reach + 8 ? [0.5, 0.25, 0.75, 0.1, 0.9] : [];
  const beside = high + 2 * reach < taken.width ? high + reach + 3 : low - reach - 3;
  const places = [...along.map((share) => low + share * (high - low)), beside];
  const near = taken.labels.filter((other) => Math.abs(other.y - y) < 8);
  const x = places.find((x) => near.every((o) => Math.abs(o.x - x) > o.reach + reach)) ?? places[0];
  taken.labels.push({ x, y, reach });
  return { x, y: y + 3 };
}

/** The point at which a line from a lane meets a word. */
const edge = (word, x, lane) => [x, word.y + (lane < word.y ? -HALF_WORD : HALF_WORD)];

function betweenLines(from, to, word, taken) {
  const way = Math.sign(to.x - from.x) || 1;
  const [x1, x2] = [from.x + 4 * way, to.x - 4 * way];
  const y = laneAbove(taken, Math.max(from.y, to.y), x1, x2);
  const points = [edge(from, x1, y), [x1, y], [x2, y], edge(to, x2, y)];
  return { points, label: placeLabel(taken, y, x1, x2, word) };
}

function throughMargin(from, to, word, taken, margin) {
  const level = claim(taken.brackets, 0, Math.min(from.y, to.y), Math.max(from.y, to.y));
  const [x, x1, x2] = [margin - 6 - 4 * (level % 3), from.x - 4, to.x - 4];
  const [y1, y2] = [laneAbove(taken, from.y, x, x1), laneAbove(taken, to.y, x, x2)];
  const points = [edge(from, x1, y1), [x1, y1], [x, y1], [x, y2], [x2, y2], edge(to, x2, y2)];
  return { points, label: placeLabel(taken, y2, x, x2, word) };
}
