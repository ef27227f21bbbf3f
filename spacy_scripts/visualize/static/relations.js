// How relations are worded. Each goes from its first clause to its second.

// A label's word on an arrow, its family, and what leads to the other clause from each end.
const WORDING = {
  reason: ["because", "causal", "This is because of:", "This is the reason for:"],
  result: ["so", "causal", "This leads to:", "This results from:"],
  purpose: ["in order to", "causal", "The aim of this is:", "This is the aim of:"],
  condition: ["if", "causal", "This depends on:", "This is the condition for:"],
  contrast: ["but", "contrary", "This contrasts with:", "This contrasts with:"],
  then: ["then", "temporal", "This comes before:", "This comes after:"],
  while: ["while", "temporal", "This happens along with:", "This happens along with:"],
  and: ["and", "other", "This goes with:", "This goes with:"],
  disjunction: ["or", "other", "An alternative to this is:", "An alternative to this is:"],
  similarity: ["likewise", "other", "This is like:", "This is like:"],
  restatement: ["that is", "other", "This is spelled out by:", "This spells out:"],
  instantiation: ["for example", "other", "An example of this is:", "This is an example of:"],
};
const HEDGED = {
  suspected: [
    "perhaps because",
    "causal",
    "This may be because of:",
    "This may be the reason for:",
  ],
  denied: ["not because", "causal", "This is not because of:", "This is not the reason for:"],
};

function wordingOf({ label, status }) {
  const plain = [
    label,
    "other",
    `This is linked (${label}) with:`,
    `This is linked (${label}) with:`,
  ];
  const [word, family, ...leads] = HEDGED[status] ?? WORDING[label] ?? plain;
  return { word, family, leads };
}

/** Which of the three toggles draws a relation. */
const kindOf = (relation) => (isLikely(relation) ? relation.kind : "unlikely");

/** What a relation rests on, and who says so. */
function evidence(relation) {
  const { doc, kind, signal, source, score } = relation;
  const chance = `${percent(score)} likely`;
  if (kind === "implicit") return `a guess, ${chance}: no word states it`;
  const by = source && `according to ${shortened(wordsOf(doc, source), 60)}`;
  return dotted(`“${piecesOf(doc, signal)}”`, by, !isLikely(relation) && `a guess, ${chance}`);
}

/** A cause's status. One that the text only implies is not called stated. */
function badge({ status, kind }) {
  const word = kind === "implicit" && status === "stated" ? "implied" : status;
  return el(`span.badge.${word}`, {}, word);
}

/** A relation as a sentence about one end. It leads to the other end. */
function relationCard(relation, own) {
  const { family, leads } = wordingOf(relation);
  const [enter, leave] = [() => lightUp(relation), () => lightUp(null)];
  const hover = { onmouseenter: enter, onfocus: enter, onmouseleave: leave, onblur: leave };
  return el(
    `button.relation.${kindOf(relation)}.${family}`,
    { onclick: () => pick(relation.ends[1 - own]), ...hover },
    el("b", {}, leads[own]),
    " ",
    el("span.excerpt", {}, shortened(piecesOf(relation.doc, relation.clauses[1 - own]), 240)),
    el("small.muted", {}, isCause(relation) && [badge(relation), " "], evidence(relation)),
  );
}
