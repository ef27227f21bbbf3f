"""The connective classifier's examples."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..corpus.gold.discourse import explicit_relations, parse_labelled
from ..errors import InputError
from ..formats.relation_files import read_relations
from ..linguistics.discourse.arguments import arg1_options, arg2_options, is_plain
from ..linguistics.discourse.choices import NO_CONNECTIVE, Decision
from ..linguistics.discourse.clauses import Clauses
from ..linguistics.discourse.lexicon import Lexicon, Match
from ..linguistics.discourse.meaning import sense_options
from ..linguistics.discourse.relations import candidates
from ..linguistics.discourse.senses import level_two
from ..linguistics.discourse.usage import is_certain, usage_option
from ..linguistics.parse import Parse
from ..models.choices import Choices
from ..models.connectives import PENALTIES
from ..pipeline.discourse_annotator import annotator_of
from ..pipeline.host import load_host
from ..scoring.discourse import GoldRelation, argument_head
from .cache import cached_docs
from .choices import as_choices
from .examples import as_paths, head_reader


def read_connectives(
    paths: str | Sequence[str | Path], host: str = "en_core_web_sm"
) -> list[list[Decision]]:
    """The decisions in each document of PDTB 3 pipe files, CoNLL-2016 files or folders."""
    documents = read_relations(as_paths(paths))
    nlp = load_host(host, exclude=["ner"])
    lexicon = annotator_of(nlp).lexicon
    examples = [
        _informative(parse, gold, lexicon) for parse, gold in parse_labelled(nlp, documents)
    ]
    for kind in PENALTIES:
        if not any(decision.kind == kind for example in examples for decision in example):
            raise InputError(
                f"The files have no examples of connectives' {kind}. Give explicit "
                "relations with their connectives, arguments and senses."
            )
    return [example for example in examples if example]


connective_corpus = head_reader("spacy_scripts.Connectives.v1", head="connectives")(
    read_connectives
)


@head_reader("spacy_scripts.EncodedConnectives.v1", head="connectives")
def encoded_connectives(paths: str, host: str, cache: str | None) -> Iterator[Choices]:
    """The same decisions, with the encoder's vectors."""
    documents, lexicon = read_relations(as_paths(paths)), Lexicon()
    docs = cached_docs([document.text for document in documents], host, cache)
    for doc, document in zip(docs, documents, strict=True):
        decisions = _informative(Parse(doc), explicit_relations(doc, document), lexicon)
        yield from as_choices(doc, decisions, cache)


def _informative(parse: Parse, gold: Sequence[GoldRelation], lexicon: Lexicon) -> list[Decision]:
    return [d for d in _decisions(parse, gold, lexicon) if any(d.right) and not all(d.right)]


def _decisions(parse: Parse, gold: Sequence[GoldRelation], lexicon: Lexicon) -> Iterator[Decision]:
    clauses = Clauses(parse)
    labels: dict[tuple[int, ...], list[GoldRelation]] = {}
    for label in gold:
        labels.setdefault(label.connective, []).append(label)
    taken: set[int] = set()
    for match, attached in candidates(clauses, lexicon):
        if not taken.isdisjoint(match.tokens):
            continue
        labelled = match.tokens in labels
        if not is_certain(clauses, match, attached):
            options = [usage_option(clauses, match, attached), NO_CONNECTIVE]
            yield Decision("usage", options, [labelled, not labelled])
        if labelled:
            taken.update(match.tokens)
            yield from _relation_decisions(clauses, match, attached, labels[match.tokens])


def _relation_decisions(
    clauses: Clauses, match: Match, attached: int, labels: Sequence[GoldRelation]
) -> Iterator[Decision]:
    arg1 = argument_head(clauses.parse, labels[0].arg1, match.tokens)
    arg2 = argument_head(clauses.parse, labels[0].arg2, match.tokens)
    if arg1 is None or arg2 is None:
        return
    if arg1 == attached:  # Some labels put the connective's own clause first.
        arg1, arg2 = arg2, arg1
    choices = [(arg1_options(clauses, match, arg2), arg1)]
    if not is_plain(clauses, match, attached):
        choices.append((arg2_options(clauses, match, attached), arg2))
    for heads, right in choices:
        yield Decision("arguments", list(heads.values()), [head == right for head in heads])
    senses = sense_options(clauses, match, arg1, arg2)
    # The lexicon settles a sense's direction, in which corpora differ.
    labelled = {level_two(sense) for label in labels for sense in label.senses}
    yield Decision("sense", list(senses.values()), [level_two(s) in labelled for s in senses])
