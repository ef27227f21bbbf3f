"""Run the discourse annotator over labelled documents, from their raw text, and tabulate."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from spacy.language import Language

from ..annotations.records import DiscourseRecord
from ..corpus.gold.discourse import explicit_relations
from ..data import FAST
from ..formats.relations import LabelledText
from ..linguistics.discourse.lexicon import Lexicon
from ..linguistics.discourse.relations import find_relations
from ..linguistics.parse import Parse
from ..pipeline.discourse_annotator import DiscourseAnnotator
from ..pipeline.layers import read_parse
from ..scoring.discourse import count_relations, summarise


def evaluate_discourse(
    nlp: Language, annotator: DiscourseAnnotator, documents: Sequence[LabelledText]
) -> dict[str, list[dict[str, Any]]]:
    """Score `annotator` on `nlp`'s parse, beside the fast preset and two simpler systems."""
    counts: dict[str, list[Counter[str]]] = {}
    fast = DiscourseAnnotator(weights=FAST)
    docs = nlp.pipe((document.text for document in documents), batch_size=8)
    for doc, document in zip(docs, documents, strict=True):
        parse, gold = read_parse(doc, annotator.name), explicit_relations(doc, document)
        scorer = annotator.scorer("connectives", doc)
        systems = {
            "spacy-scripts": annotator.relations(doc, parse),
            "fast preset": fast.relations(doc, parse),
            "commonest sense": find_relations(parse, annotator.lexicon, scorer, False),
            "word list": list(word_list_baseline(parse, annotator.lexicon)),
        }
        for name, found in systems.items():
            counts.setdefault(name, []).append(count_relations(parse, found, gold))
    figures = {name: summarise(rows) for name, rows in counts.items()}
    rows = [
        {"measure": measure, "items": own.items}
        | {name: row[measure].estimate for name, row in figures.items() if measure in row}
        for measure, own in figures["spacy-scripts"].items()
    ]
    return {f"Explicit discourse relations ({len(documents)} documents)": rows}


def word_list_baseline(parse: Parse, lexicon: Lexicon) -> Iterator[DiscourseRecord]:
    """Take every longest match that is often a connective, with its commonest sense.

    Arg2 is the rest of the sentence. Arg1 is what precedes, or else the sentence before.
    """
    starts = [*parse.sentence_starts, len(parse)]
    free = 0
    for match in lexicon.matches(parse):
        sentence = parse.sentences[match.start]
        start = starts[max(sentence - (starts[sentence] == match.start), 0)]
        if match.connective.use != "sometimes" and match.tokens[0] >= free:
            free = match.end
            arguments = [(start, match.start)], [(match.end, starts[sentence + 1])]
            heads = (_first_verb(parse, *ranges[0]) for ranges in arguments)
            sense = match.connective.commonest_sense()
            yield DiscourseRecord(*arguments, next(heads), next(heads), match.tokens, *sense)


def _first_verb(parse: Parse, start: int, end: int) -> int:
    return next((i for i in range(start, end) if parse.pos[i] in ("VERB", "AUX")), start)
