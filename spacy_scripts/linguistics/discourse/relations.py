"""Find explicit discourse relations: connective, then arguments, then sense."""

from collections.abc import Iterator
from typing import TypeVar

from ...annotations.records import DiscourseRecord
from ..parse import Parse
from .arguments import arg1_options, arg2_options, argument_tokens
from .choices import Chooser, Option
from .clauses import Clauses, attachment
from .lexicon import Lexicon, Match
from .meaning import sense_options
from .usage import is_possible, usage_option

Answer = TypeVar("Answer")


def candidates(clauses: Clauses, lexicon: Lexicon) -> Iterator[tuple[Match, int]]:
    """The matches that the syntax allows, each with the token that it attaches to."""
    for match in lexicon.matches(clauses.parse):
        attached = attachment(clauses, match)
        if attached is not None and is_possible(clauses, match, attached):
            yield match, attached


def find_relations(
    parse: Parse, lexicon: Lexicon, chooser: Chooser, contextual: bool = True
) -> list[DiscourseRecord]:
    """The relations in the order of their connectives, which never share a token.

    Unless `contextual`, a connective has its commonest sense, scored by its share.
    """
    clauses = Clauses(parse)
    relations = []
    taken: set[int] = set()
    for match, attached in candidates(clauses, lexicon):
        connective = match.connective
        if not taken.isdisjoint(match.tokens):
            continue
        if connective.use != "always" and chooser.score(usage_option(clauses, match, attached)) < 0:
            continue
        if not (options := arg2_options(clauses, match, attached)):
            continue
        arg2, _ = _best(chooser, options)
        if not (options := arg1_options(clauses, match, arg2)):
            continue
        arg1, _ = _best(chooser, options)
        if contextual and len(connective.senses) > 1:
            sense, score = _best(chooser, sense_options(clauses, match, arg1, arg2))
        else:
            sense, score = max(connective.senses.items(), key=lambda item: item[1])
        tokens = argument_tokens(clauses, match, arg1, arg2)
        relations.append(DiscourseRecord(*tokens, arg1, arg2, match.tokens, sense, score))
        taken.update(match.tokens)
    return relations


def _best(chooser: Chooser, options: dict[Answer, Option]) -> tuple[Answer, float]:
    index, probability = chooser.choose(list(options.values()))
    return list(options)[index], probability
