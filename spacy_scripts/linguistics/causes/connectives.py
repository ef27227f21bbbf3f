"""The cause and the effect in a discourse relation."""

from itertools import pairwise

from ...annotations.records import DiscourseRecord, Ranges
from ..discourse.clauses import Clauses, neighbour
from ..discourse.extents import Extent
from ..discourse.meaning import is_comment
from ..parse import Parse
from ..quotes import SPEECH_VERBS
from .spans import tidy
from .statements import Statement

_BREAKS = (";", ":")
_OPENINGS = ("", ",", ";", "and", "--", "—", '"', "“")
_LONGEST_CLAUSE = 60


def direction(relation: DiscourseRecord) -> str | None:
    """The last level of its sense, if that is Reason or Result."""
    last = relation.sense.rpartition(".")[2].partition("+")[0]
    return last if last in ("Reason", "Result") else None


def relation_statement(
    clauses: Clauses, relation: DiscourseRecord
) -> tuple[Statement, list[Extent]] | None:
    """The statement, and the spans of its cause and its effect, if the relation tells why."""
    parse, words = clauses.parse, relation.connective
    if direction(relation) is None or not _tells_why(clauses, relation):
        return None
    heads = [relation.arg1_head, relation.arg2_head]
    spans = [_cover(parse, relation.arg1, *heads), _cover(parse, relation.arg2, *heads[::-1])]
    cue = (words[0], words[-1] + 1) if words else (spans[1][0], spans[1][0])
    step = 1 if direction(relation) == "Result" else -1
    cause, effect = heads[::step]
    return Statement(cause, [effect], *cue, score=relation.score), spans[::step]


def _tells_why(clauses: Clauses, relation: DiscourseRecord) -> bool:
    """Not the "So" that opens a turn of talk, "so did she", "just as ... so" or "sat thus"."""
    parse, first, second = clauses.parse, relation.arg1_head, relation.arg2_head
    if len(relation.connective) != 1:
        return True
    (word,) = relation.connective
    if parse.lower[word] == "thus":
        return neighbour(parse, word - 1, -1)[0] in _OPENINGS or parse.tags[second] == "VBN"
    if parse.lower[word] != "so":
        return parse.lower[word] != "and"  # in "and so" the second word is the cue
    before = parse.lower[
        max(word - _LONGEST_CLAUSE, parse.sentence_starts[parse.sentences[word]]) : word
    ]
    if ("just", "as") in pairwise(before):
        return False
    is_apart = parse.sentences[first] != parse.sentences[second]
    if parse.blocks[first] != parse.blocks[second] or (
        is_apart and parse.lemmas[first] in SPEECH_VERBS
    ):
        return False
    is_inverted = second == word + 1 and parse.lemmas[second] in ("do", "be", "have")
    return not is_inverted and not (clauses.shape(second).subject and is_comment(clauses, second))


def _cover(parse: Parse, ranges: Ranges, head: int, other: int) -> Extent:
    """An argument's tokens on its head's side of the other argument, and of any semicolon."""
    side = [(start, end) for start, end in ranges if (start < other) == (head < other)] or ranges
    start, end = side[0][0], side[-1][1]
    if start <= head < end:
        near = range(max(start, head - _LONGEST_CLAUSE), min(end, head + _LONGEST_CLAUSE))
        breaks = [i for i in near if parse.lower[i] in _BREAKS]
        start = max([start, *(i + 1 for i in breaks if i < head)])
        end = min([end, *(i for i in breaks if i > head)])
    return tidy(parse, (start, end), head)
