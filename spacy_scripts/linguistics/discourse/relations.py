"""Find explicit discourse relations: connective, then arguments, then sense."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from ...annotations.records import DiscourseRecord
from ..parse import Parse
from .arguments import arg1_options, arg2_options, content_head, is_plain
from .choices import Answer, Scorer, weigh
from .clauses import Clauses, attachment
from .extents import argument_tokens
from .lexicon import Lexicon, Match
from .meaning import sense_options
from .usage import is_certain, is_possible, usage_option

_AT_ONCE = 512


def candidates(clauses: Clauses, lexicon: Lexicon) -> Iterator[tuple[Match, int]]:
    """The matches that the syntax allows, each with the token that it attaches to."""
    for match in lexicon.matches(clauses.parse):
        attached = attachment(clauses, match)
        if attached is not None and is_possible(clauses, match, attached):
            yield match, attached


def find_relations(
    parse: Parse, lexicon: Lexicon, scorer: Scorer, contextual: bool = True
) -> list[DiscourseRecord]:
    """The relations in the order of their connectives, which never share a token.

    Unless `contextual`, a connective has its commonest sense, scored by its share.
    """
    clauses = parse.cached(Clauses)
    relations = []
    taken: set[int] = set()
    pending = candidates(clauses, lexicon)
    while batch := list(islice(pending, _AT_ONCE)):
        found = []
        for match, arg1, arg2 in _with_arguments(clauses, _in_use(clauses, batch, scorer), scorer):
            if taken.isdisjoint(match.tokens):
                taken.update(match.tokens)
                found.append((match, arg1, arg2))
        senses = choose_senses(clauses, found, scorer, contextual)
        for (match, arg1, arg2), sense in zip(found, senses, strict=True):
            tokens = argument_tokens(clauses, match, arg1, arg2)
            heads = content_head(parse, arg1, tokens[0]), content_head(parse, arg2, tokens[1])
            relations.append(DiscourseRecord(*tokens, *heads, match.tokens, *sense))
    return relations


def choose_senses(
    clauses: Clauses, found: Sequence[tuple[Match, int, int]], scorer: Scorer, contextual: bool
) -> list[tuple[str, float]]:
    """The sense of each connective between the heads of its arguments, and its probability."""
    questions = [
        sense_options(clauses, *item) if contextual and len(item[0].connective.senses) > 1 else {}
        for item in found
    ]
    return [
        _best(senses) if senses else match.connective.commonest_sense()
        for (match, _, _), senses in zip(found, weigh(scorer, "sense", questions), strict=True)
    ]


def _in_use(
    clauses: Clauses, found: Sequence[tuple[Match, int]], scorer: Scorer
) -> list[tuple[Match, int]]:
    """The candidates whose words are used as a connective."""
    certain = [is_certain(clauses, *item) for item in found]
    unsure = [item for item, is_sure in zip(found, certain, strict=True) if not is_sure]
    scores = iter(scorer.scores("usage", [usage_option(clauses, *item) for item in unsure]))
    return [item for item, sure in zip(found, certain, strict=True) if sure or next(scores) >= 0]


def _with_arguments(
    clauses: Clauses, found: Sequence[tuple[Match, int]], scorer: Scorer
) -> Iterator[tuple[Match, int, int]]:
    """Each connective with the heads of Arg1 and Arg2, if it has candidates for both."""
    plain = [is_plain(clauses, *item) for item in found]
    questions = [{} if p else arg2_options(clauses, *i) for i, p in zip(found, plain, strict=True)]
    answers = zip(found, plain, weigh(scorer, "arguments", questions), strict=True)
    seconds = [
        (match, attached if is_known else _best(heads)[0])
        for (match, attached), is_known, heads in answers
        if is_known or heads
    ]
    firsts = weigh(scorer, "arguments", [arg1_options(clauses, *item) for item in seconds])
    for (match, arg2), heads in zip(seconds, firsts, strict=True):
        if heads:
            yield match, _best(heads)[0], arg2


def _best(probabilities: Mapping[Answer, float]) -> tuple[Answer, float]:
    return max(probabilities.items(), key=lambda item: item[1])
