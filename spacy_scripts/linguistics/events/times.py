"""Tell phrases of time from participants, without named entities."""

import re

from ..parse import Parse

_TIME_NOUNS = frozenset(
    "time moment instant second minute hour day night week weekend fortnight month year decade "
    "century morning noon midday afternoon evening midnight dawn daybreak sunrise dusk sunset "
    "while season spring summer autumn winter period era o'clock a.m. p.m. am pm gmt bst "
    "monday tuesday wednesday thursday friday saturday sunday january february march april may "
    "june july august september october november december jan. feb. aug. sept. oct. nov. dec. "
    "christmas easter eve past future today tonight tomorrow yesterday overnight ago".split()
)
_DATE_OR_CLOCK = re.compile(r"(1\d|20)\d\ds?|\d{1,2}:\d\d\w*|\d{1,2}[ap]m")


def is_time(parse: Parse, head: int) -> bool:
    """Whether the phrase of `head` is a date, a time of day or a duration."""
    if parse.lemmas[head] in _TIME_NOUNS:
        return True
    word = parse.lower[head]
    if word in ("end", "start", "beginning", "middle"):
        of = parse.child(head, "prep")
        whole = None if of is None else parse.child(of, "pobj")
        return whole is None or parse.lemmas[whole] in _TIME_NOUNS
    if word[:1].isdigit() and _DATE_OR_CLOCK.fullmatch(word):
        return True
    return parse.pos[head] == "NUM" and parse.lower[parse.heads[head]] == "at"
