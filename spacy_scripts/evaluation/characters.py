"""Score characters, speakers and pronouns in speech, from raw text to named answers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ..annotations.entities import span_text
from ..annotations.records import CastRecord, EntityRecord, QuoteRecord
from ..annotations.source import source_offsets
from ..atomic import write_atomic
from ..corpus.gold.coreference import Labelled, read_labelled
from ..errors import InputError
from ..fingerprint import digest
from ..formats.text import read_jsonl
from ..linguistics.characters import find_characters
from ..linguistics.cleaning import clean
from ..linguistics.coreference.naming import name_entities
from ..linguistics.parse import Parse
from ..linguistics.quotes import find_quotes
from ..pipeline.entity_chains import EntityChains, bundled_lexicon
from ..pipeline.layers import read_parse
from ..pipeline.long_texts import annotate_text
from ..scoring.characters import MEASURES, THIRD_PERSON, Answers, Cast, Count, Json, score_novel
from ..scoring.intervals import Estimate, bootstrap

Found = tuple[list[EntityRecord], CastRecord]
Row = dict[str, Any]

OURS, BASELINE = "spacy-scripts", "chains and speech tags alone"
DEV_NOVELS = ("PrideAndPrejudice", "TheMysteriousAffairAtStyles")
"""The only novels of PDNC whose errors were read when the rules were written."""


def read_novels(file: Path, split: str) -> list[Json]:
    """The novels of a split of PDNC."""
    if split not in ("dev", "test", "all"):
        raise InputError(f"Unknown split {split!r}. Use one of: dev, test, all.")
    novels: list[Json] = []
    for number, row in read_jsonl(file):
        if missing := {"id", "text", "characters", "quotations"} - row.keys():
            raise InputError(f"{file}, line {number}: the field {min(missing)!r} is missing.")
        if split == "all" or (row["id"] in DEV_NOVELS) == (split == "dev"):
            novels.append(row)
    return novels


def read_excerpts(
    nlp: Language, files: Sequence[Path], quotations: Path
) -> Iterator[tuple[Labelled, Json]]:
    """LitBank's parsed excerpts that have quotes, each with its row of `quotations`."""
    rows = {row.get("id"): row for _, row in read_jsonl(quotations) if row.get("quotations")}
    quoting = [file for file in files if file.stem in rows]
    excerpts = read_labelled(nlp, quoting, partial=True)
    return zip(excerpts, (rows[file.stem] for file in quoting), strict=True)


def evaluate_characters(
    nlp: Language,
    pipe: EntityChains,
    novels: Iterable[Json],
    excerpts: Iterable[tuple[Labelled, Json]],
    cache: Path | None = None,
) -> dict[str, list[Row]]:
    """A table of all measures beside a baseline, and one of each novel's figures."""
    counts: dict[str, dict[str, list[Count]]] = defaultdict(lambda: defaultdict(list))
    by_novel = []
    for novel in novels:
        doc = _parsed(nlp, novel["text"], cache)
        for system, found in _run(pipe, doc, read_parse(doc, pipe.name)).items():
            scores = score_novel(novel, _answers(doc, found))
            for measure, items in scores.items():
                counts[measure][system] += items
            if system == OURS:
                shares = {m: 100 * _share(np.sum(scores[m], axis=0)) for m in MEASURES if scores[m]}
                by_novel.append({"novel": novel["id"]} | shares)
    for excerpt, labels in excerpts:
        parse = read_parse(excerpt.doc, pipe.name)
        for system, found in _run(pipe, excerpt.doc, parse).items():
            counts[THIRD_PERSON][system].append(count_third_persons(excerpt, labels, parse, found))
    rows = [
        {"measure": measure, "count": sum(total for _, total in counts[measure][OURS])}
        | {system: _estimate(items) for system, items in counts[measure].items()}
        for measure in MEASURES
        if counts[measure]
    ]
    return {"Characters and speakers": rows} | ({"Each novel": by_novel} if by_novel else {})


def _share(sums: Any) -> float:
    return float(sums[0] / max(sums[1], 1))


def _estimate(counts: Sequence[Count]) -> Estimate:
    return bootstrap(counts, _share)


def _parsed(nlp: Language, text: str, cache: Path | None) -> Doc:
    """The text as the commands clean and parse it."""
    if cache is None:
        return annotate_text(nlp, text)
    file = cache / f"{digest(nlp.path or nlp.meta['name'], text, clean(text).text)}.spacy"
    if not file.exists():
        docs = DocBin(docs=[annotate_text(nlp, text)], store_user_data=True)
        write_atomic(file, docs.to_bytes())
    [doc] = DocBin(store_user_data=True).from_disk(file).get_docs(nlp.vocab)
    return doc


def _run(pipe: EntityChains, doc: Doc, parse: Parse) -> dict[str, Found]:
    """The baseline has the same resolver's chains, each named by its most specific mention."""
    chains = pipe.find_chains(doc, parse)
    entities = name_entities(chains)
    entity_at = {m.head: k for k, entity in enumerate(entities) for m in entity.mentions}
    quotes = [
        QuoteRecord([(q.start, q.end)], entity_at.get(q.speaker or -1), None, q.cue, 1.0, None)
        for q in parse.cached(find_quotes)
    ]
    return {
        OURS: find_characters(parse, chains, bundled_lexicon()),
        BASELINE: (entities, CastRecord([None] * len(entities), [], quotes)),
    }


def _names(doc: Doc, found: Found) -> list[str]:
    entities, cast = found
    return [
        name or span_text(doc[mentions[main].start : mentions[main].end])
        for (mentions, main), name in zip(entities, cast.names, strict=True)
    ]


def _answers(doc: Doc, found: Found) -> Answers:
    entities, cast = found
    mentions = [
        (*source_offsets(doc[start:end]), k)
        for k, entity in enumerate(entities)
        for start, end, _ in entity.mentions
    ]
    quotes, reached = [], 0
    for quote in cast.quotes:
        if quote.pieces[0][0] >= reached:
            quotes += [(*source_offsets(doc[a:b]), quote.speaker) for a, b in quote.pieces]
            reached = quote.pieces[-1][1]
    return Answers(mentions, _names(doc, found), quotes)


def count_third_persons(excerpt: Labelled, labels: Json, parse: Parse, found: Found) -> Count:
    """Of the "he", "she" and "him" in speech whose referent has a name, those named rightly."""
    doc, names = excerpt.doc, _names(excerpt.doc, found)
    ours = {m.head: k for k, entity in enumerate(found[0]) for m in entity.mentions}
    chains = {str(k): chain for k, chain in enumerate(excerpt.chains)}
    aliases = {k: list(_proper_names(parse, chain)) for k, chain in chains.items()}
    cast = Cast(aliases)
    spoken = _spoken_tokens(doc, labels)
    answers = [
        head in ours and cast.identify(names[ours[head]]) == k
        for k, chain in chains.items()
        for head, _ in chain
        if aliases[k] and head in spoken and doc[head].lower_ in ("he", "she", "him")
    ]
    return sum(answers), len(answers)


def _spoken_tokens(doc: Doc, labels: Json) -> set[int]:
    """The tokens in labelled quotes. The two texts differ only in their white space."""
    theirs = np.cumsum([0, *(not character.isspace() for character in labels["text"])])
    ours = np.cumsum([0, *(len("".join(token.text.split())) for token in doc)])
    edges = (theirs[[quote["start"], quote["end"]]] for quote in labels["quotations"])
    return {i for edge in edges for i in range(*ours.searchsorted(edge))}


def _proper_names(parse: Parse, chain: Iterable[tuple[int, bool]]) -> Iterator[str]:
    """The run of proper nouns around each head that is one."""
    for head, is_coordination in chain:
        if head >= 0 and not is_coordination and parse.pos[head] == "PROPN":
            start, end = head, head + 1
            while start > 0 and parse.pos[start - 1] == "PROPN":
                start -= 1
            while end < len(parse) and parse.pos[end] == "PROPN":
                end += 1
            yield " ".join(parse.words[start:end])
