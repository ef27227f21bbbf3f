"""Find explicit discourse relations: connective, then arguments, then sense."""

from collections.abc import Iterator

from ...annotations.records import DiscourseRecord
from ..parse import Parse
from .arguments import arg1_options, arg2_options, content_head, is_plain
from .choices import NO_CONNECTIVE, Classifier
from .clauses import Clauses, attachment
from .extents import argument_tokens
from .lexicon import Lexicon, Match
from .meaning import sense_options
from .usage import is_certain, is_possible, usage_option


def candidates(clauses: Clauses, lexicon: Lexicon) -> Iterator[tuple[Match, int]]:
    """The matches that the syntax allows, each with the token that it attaches to."""
    for match in lexicon.matches(clauses.parse):
        attached = attachment(clauses, match)
        if attached is not None and is_possible(clauses, match, attached):
            yield match, attached


def find_relations(
    parse: Parse, lexicon: Lexicon, classifier: Classifier, contextual: bool = True
) -> list[DiscourseRecord]:
    """The relations in the order of their connectives, which never share a token.

    Unless `contextual`, a connective has its commonest sense, scored by its share.
    """
    clauses = parse.cached(Clauses)
    relations = []
    taken: set[int] = set()
    for match, attached in candidates(clauses, lexicon):
        connective = match.connective
        if not taken.isdisjoint(match.tokens):
            continue
        if not is_certain(clauses, match, attached):
            uses = {True: usage_option(clauses, match, attached), False: NO_CONNECTIVE}
            if not classifier.choose(uses)[0]:
                continue
        arg2 = attached
        if not is_plain(clauses, match, attached):
            if not (options := arg2_options(clauses, match, attached)):
                continue
            arg2, _ = classifier.choose(options)
        if not (options := arg1_options(clauses, match, arg2)):
            continue
        arg1, _ = classifier.choose(options)
        tokens = argument_tokens(clauses, match, arg1, arg2)
        if contextual and len(connective.senses) > 1:
            sense, score = classifier.choose(sense_options(clauses, match, arg1, arg2))
        else:
            sense, score = connective.commonest_sense()
        heads = content_head(parse, arg1, tokens[0]), content_head(parse, arg2, tokens[1])
        relations.append(DiscourseRecord(*tokens, *heads, match.tokens, sense, score))
        taken.update(match.tokens)
    return relations
