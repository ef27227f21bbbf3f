"""Run the discourse annotator over texts with labelled causes, and tabulate."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from spacy.tokens import Doc

from ..annotations.causes import CauseRecord, Status
from ..corpus.gold.causes import LabelledCauses
from ..linguistics.offsets import token_finder
from ..linguistics.parse import Parse
from ..pipeline.discourse_annotator import DiscourseAnnotator
from ..pipeline.layers import read_parse
from ..scoring.causes import GoldCause, count_links, count_pair, count_spans
from ..scoring.intervals import bootstrap

# A measure -> its numerator, and the counts whose mean is its denominator.
_PAIRS = {
    "directed precision": ("right", ["found"]),
    "directed recall": ("right", ["gold"]),
    "directed F1": ("right", ["found", "gold"]),
}
_LINKS = {
    "signalled causes found": ("proper found", ["proper"]),
    "with aims, conditions and preventions": ("signalled found", ["signalled"]),
    "ours that are labelled": ("right", ["found"]),
    "ours that are reversed": ("reversed", ["found"]),
    "span F1, exact": ("spans right", ["spans found", "spans gold"]),
    "span F1, by words": ("words right", ["words found", "words gold"]),
}


def evaluate_causes(
    systems: Mapping[str, DiscourseAnnotator],
    docs: Iterable[Doc],
    texts: Sequence[LabelledCauses],
) -> list[dict[str, Any]]:
    """A row for each measure of one set. `docs` are its `texts`, parsed."""
    counts: dict[str, list[Counter[str]]] = {name: [] for name in systems}
    for doc, labelled in zip(docs, texts, strict=True):
        parse = read_parse(doc, "discourse_annotator")
        for name, system in systems.items():
            _, causes = system.predict(doc, parse)
            found = [cause for cause in causes if cause.status != Status.DENIED]
            counts[name] += _count(doc, parse, found, labelled)
    rows = []
    for measure, (right, totals) in (_PAIRS if texts[0].pair else _LINKS).items():
        items = sum(unit[totals[-1]] for unit in next(iter(counts.values())))
        row: dict[str, Any] = {"measure": measure, "items": items}
        for name, units in counts.items():
            sides = [(len(totals) * unit[right], sum(unit[t] for t in totals)) for unit in units]
            row[name] = bootstrap(sides, lambda sums: sums[0] / max(sums[1], 1))
        rows.append(row)
    return rows


def _count(
    doc: Doc, parse: Parse, found: Sequence[CauseRecord], labelled: LabelledCauses
) -> list[Counter[str]]:
    """The counts of a pair of nouns, of a short text, or of each sentence of a long one."""
    tokens = token_finder(doc)
    if labelled.pair:
        first, second = (_root(doc, tokens([span])) for span in labelled.nouns)
        return [count_pair(found, first, second, bool(labelled.links))]
    gold = [
        GoldCause(tokens(cause), tokens(effect), tokens(cue), proper)
        for cause, effect, cue, proper in labelled.links
    ]
    is_long = len(parse.sentence_starts) > 10
    units: dict[int, tuple[list[CauseRecord], list[GoldCause]]] = {0: ([], [])}
    for record in found:
        units.setdefault(is_long * parse.sentences[record.cue[0]], ([], []))[0].append(record)
    for link in gold:
        place = (*link.cue, *link.cause, *link.effect, 0)[0]
        units.setdefault(is_long * parse.sentences[place], ([], []))[1].append(link)
    return [count_links(parse, *unit) + count_spans(parse, *unit) for unit in units.values()]


def _root(doc: Doc, tokens: Sequence[int]) -> int:
    return doc[tokens[0] : tokens[-1] + 1].root.i
