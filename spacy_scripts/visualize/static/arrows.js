// Draw relations: between the lines within a sentence, and in the margin across sentences.

const FAMILIES = {
  reason: "causal",
  result: "causal",
  purpose: "causal",
  condition: "causal",
  contrast: "contrary",
  then: "temporal",
  while: "temporal",
};
const familyOf = (relation) => FAMILIES[relation.label] ?? "other";

/** Draw the relations, and give the shape of each. All is measured before anything is drawn. */
function drawArrows(sheet, relations, onHover) {
  const origin = byId("sheet").getBoundingClientRect();
  const margin = byId("text").getBoundingClientRect().left - origin.left - 6;
  const lineHeight = parseFloat(getComputedStyle(byId("text")).lineHeight);
  const locate = (anchor) => {
    const [piece] = sheet.within(anchor);
    const box = piece.getClientRects()[0] ?? piece.getBoundingClientRect();
    const [x, y] = [box.x + box.width / 2 - origin.x, box.y + box.height / 2 - origin.y];
    return { x, y, sentence: piece.parentNode };
  };
  const ends = relations.map((relation) => relation.anchors.map(locate));
  const taken = { lanes: [], brackets: [], labels: [], marginLabels: [] };
  const shapes = relations.map((relation, i) => {
    const [from, to] = ends[i];
    const lines = Math.round(Math.abs(from.y - to.y) / lineHeight);
    const near = lines === 0 || (lines === 1 && from.sentence === to.sentence);
    const route = near
      ? betweenLines(from, to, relation.label, taken)
      : inMargin(from, to, margin, taken);
    const shape = el(
      `g.${relation.kind}.${familyOf(relation)}`,
      { onmouseenter: () => onHover(relation), onmouseleave: () => onHover(null) },
      el("path.line", { d: route.line }),
      el("path.tip", { d: route.tip }),
      el("text", route.label, relation.label),
    );
    return [relation, shape];
  });
  fill(byId("arrows"), shapes.map(([, shape]) => shape));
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

/** The middle of a label: on its line if there is room, else beside it. */
function placeLabel(taken, row, low, high, label) {
  const reach = 3 * label.length + 5;
  const along = high - low > 2 * reach + 8 ? [0.5, 0.25, 0.75, 0.1, 0.9] : [];
  const places = [...along.map((share) => low + share * (high - low)), high + reach + 3];
  const near = taken.filter((other) => Math.abs(other.row - row) < 8);
  const x = places.find((x) => near.every((o) => Math.abs(o.x - x) > o.reach + reach)) ?? places[0];
  taken.push({ row, x, reach });
  return x;
}

function betweenLines(from, to, label, taken) {
  const half = 11; // of a word's height
  const way = Math.sign(to.x - from.x) || 1;
  const [x1, x2] = [from.x + 4 * way, to.x - 4 * way];
  const row = Math.max(from.y, to.y);
  const [low, high] = [Math.min(x1, x2), Math.max(x1, x2)];
  const level = claim(taken.lanes, row, low, high);
  const y = row - half - 7 - 7 * (level % 2);
  // 1 where the lane runs above the word, -1 where it runs below.
  const [s1, s2] = [from, to].map((end) => (end.y < row - half ? -1 : 1));
  const [y1, y2] = [from.y - half * s1, to.y - half * s2];
  const bend = way * Math.min(6, Math.abs(x2 - x1) / 2);
  return {
    line: `M${x1},${y1} Q${x1},${y} ${x1 + bend},${y} H${x2 - bend} Q${x2},${y} ${x2},${y2}`,
    tip: `M${x2},${y2 + s2} l-3,${-5 * s2} h6 z`,
    label: { x: placeLabel(taken.labels, row, low, high, label), y: y + 3, "text-anchor": "middle" },
  };
}

function inMargin(from, to, margin, taken) {
  const way = Math.sign(to.y - from.y);
  const [y1, y2] = [from.y + 4 * way, to.y - 4 * way];
  const level = claim(taken.brackets, 0, Math.min(y1, y2), Math.max(y1, y2));
  const x = margin - 12 - 6 * (level % 3);
  let y = (y1 + y2) / 2 + 3;
  while (taken.marginLabels.some((other) => Math.abs(other - y) < 11)) y += 11;
  taken.marginLabels.push(y);
  return {
    line: `M${margin},${y1} Q${x},${y1} ${x},${y1 + 9 * way} V${y2 - 9 * way} Q${x},${y2} ${margin},${y2}`,
    tip: `M${margin + 2},${y2} l-6,-3 v6 z`,
    label: { x: x - 5, y, "text-anchor": "end" },
  };
}
