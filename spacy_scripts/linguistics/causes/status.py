"""How firmly a text holds a cause, and on whose word."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from ...annotations.causes import Status
from ..discourse.clauses import REACH, Clauses, neighbour
from ..parse import Parse
from ..quotes import SPEECH_VERBS, find_quotes
from .statements import Statement, has_to

SUSPECTING = frozenset(
    """accuse allegation allege appear assume belief believe consider expect fear guess hypothesis
    imagine indicate indication likely possibility possible presume probable reckon rumor rumour
    seem speculate speculation suggest suggestion suppose suspect suspicion theorise theorize
    theory think""".split()
)
_ASCRIBING = frozenset({"ascribe", "attribute", "blame", "cite"})
REPORTING = _ASCRIBING.union(
    SPEECH_VERBS - {"ask", "begin", "continue", "enquire", "inquire", "order", "wonder"},
    """confirm determine discover establish find identify list maintain name reveal rule
    show""".split(),
)
_DENYING = frozenset(
    "deny discount dismiss disprove dispute doubt doubtful eliminate exclude refute reject "
    "unlikely untrue".split()
)
_GROUNDS = frozenset("evidence proof reason sign true".split())
_KNOWING = frozenset("certain clear confirm determine establish know say sure tell".split())
_UNSETTLED = frozenset(
    """aim ask attempt avoid conspire conspiracy design examine explore fail hope intend intent
    intention investigate plan prevent probe question threaten try uncertain unclear unknown unsure
    want wish wonder""".split()
)
_HEDGES = frozenset(
    """alleged allegedly apparent apparently likely maybe perhaps possible possibly potential
    potentially presumably presumed probable probably reportedly seemingly supposedly
    suspected""".split()
)
_NEGATIVES = frozenset("not n't never no neither nor none nothing nobody hardly".split())
_NOBODY = frozenset("what whatever who whoever nothing nobody none anything anyone".split())
_FOCUS = frozenset("entirely necessarily really at all so much".split())
_ADDITIVE = frozenset("only just merely simply solely least doubt".split())
_CONDITIONS = frozenset({"if", "whether", "unless", "lest"})
_PARTS = frozenset({"xcomp", "acomp", "attr", "oprd", "nsubj", "nsubjpass", "dobj"})
_LONGEST_CHAIN = 8


class Stance(NamedTuple):
    """A cause's status, and the head of the phrase that names its source."""

    status: Status
    source: int | None


def find_stance(clauses: Clauses, statement: Statement, anchor: int | None = None) -> Stance | None:
    """The stance, or `None` if the cause is only asked about, supposed or intended.

    `anchor` heads the clause that holds the link, if that is not the predicate or the effect.
    """
    parse, predicate = clauses.parse, statement.predicate
    if _is_question(parse, statement.start) or parse.lower[statement.cause] in _NOBODY:
        return None
    phrases = [i for i in statement.effect if not clauses.is_head[i]]
    if predicate is not None and any(_is_negated(parse, head) for head in phrases):
        return None  # "caused no damage"
    before = _word_before(parse, statement.start)
    denied = before in ("not", "n't", "never", "neither", "nor") and statement.start < statement.end
    hedged = before in _HEDGES or _is_hedged(parse, statement.cause)
    if predicate is not None and not clauses.is_head[statement.cause]:
        denied |= _is_negated(parse, statement.cause)
    if anchor is None:
        anchor = statement.effect[0] if predicate is None else predicate
    hedged |= parse.lemmas[anchor] in SUSPECTING and parse.child(anchor, "xcomp") is not None
    chain = list(_chain(parse, anchor))
    for word, governs in chain:
        # What modifies an effect holds whether or not the effect is negated, willed or wanted.
        is_claim = predicate is not None or (governs and parse.lemmas[word] not in _UNSETTLED)
        lemma = parse.lemmas[word] if governs and is_claim else ""
        frames = lemma in SUSPECTING or lemma in _GROUNDS or lemma in _KNOWING
        denies = lemma in _DENYING or (lemma == "rule" and _has_out(parse, word))
        counts = frames or denies or (predicate is not None and (governs or word == anchor))
        negated = counts and _is_negated(parse, word)
        if governs and parse.deps[word] in ("acomp", "attr"):  # "is not clear that"
            negated |= counts and lemma in _KNOWING and _is_negated(parse, parse.heads[word])
        if _is_supposed(parse, word) or lemma in _UNSETTLED or (negated and lemma in _KNOWING):
            return None
        denied |= negated != denies
        hedged |= lemma in SUSPECTING or (negated and denies)
        hedged |= _is_hedged(parse, word) or (predicate is not None and _has_modal(parse, word))
    status = Status.DENIED if denied else Status.SUSPECTED if hedged else Status.STATED
    return Stance(status, _source(parse, chain))


def _chain(parse: Parse, word: int) -> Iterator[tuple[int, bool]]:
    """The word and those whose claim it is part of, with whether each governs the last."""
    yield word, False
    for _ in range(_LONGEST_CHAIN):
        dep, head = parse.deps[word], parse.heads[word]
        has_subject = parse.child(word, "nsubj", "nsubjpass", "expl") is not None
        if dep in ("pobj", "pcomp") and parse.lower[head] in ("as", "of", "from"):
            word, governs = parse.heads[head], True  # "ruled it out as the cause"
        elif dep == "ccomp":
            if word < head and parse.lemmas[head] not in REPORTING | SUSPECTING:
                return
            word, governs = head, True
            if (adjective := parse.child(head, "acomp", "attr")) is not None:
                word = adjective  # "it is unlikely that"
        elif dep in _PARTS or (dep == "acl" and (has_subject or has_to(parse, word))):
            word, governs = head, True
        elif dep in ("conj", "advcl") and not has_subject:
            word, governs = head, False
        else:
            return
        yield word, governs


def _source(parse: Parse, chain: list[tuple[int, bool]]) -> int | None:
    """The nearest who says or thinks it. A speaker's name is preferred to their "I" or "we"."""
    sources = [source for link in chain if (source := _source_at(parse, *link)) is not None]
    quotes, anchor = parse.cached(find_quotes), chain[0][0]
    last = bisect_right(quotes, anchor, key=lambda quote: quote.start) - 1
    if last >= 0 and anchor < quotes[last].end and (speaker := quotes[last].speaker) is not None:
        sources.append(speaker)
    return min(sources, key=lambda i: parse.lower[i] in ("i", "we"), default=None)


def _source_at(parse: Parse, word: int, governs: bool) -> int | None:
    for child in parse.children[word][: 2 * REACH]:
        if parse.lower[child] == "according" and (to := parse.child(child, "prep")) is not None:
            return parse.child(to, "pobj")
        if parse.deps[child] == "parataxis" and parse.lemmas[child] in REPORTING:
            return parse.child(child, "nsubj")
    lemma = parse.lemmas[word]
    if parse.pos[word] != "VERB" or lemma in ("appear", "seem"):
        return None
    is_claim = lemma in REPORTING or lemma in SUSPECTING or lemma in _DENYING
    if not (lemma in _ASCRIBING or (governs and is_claim)):
        return None
    if (agent := parse.child(word, "agent")) is not None:
        return parse.child(agent, "pobj")
    subject = parse.child(word, "nsubj")
    return None if subject is None or parse.lower[subject] == "it" else subject


def _is_supposed(parse: Parse, word: int) -> bool:
    """As in "whether it caused" and "without causing"."""
    if parse.deps[word] == "pcomp" and parse.lower[parse.heads[word]] == "without":
        return True
    return any(
        parse.lower[i] in _CONDITIONS and parse.deps[i] == "mark"
        for i in parse.children[word][:REACH]
    )


def _is_hedged(parse: Parse, head: int) -> bool:
    """As in "a suspected leak", "probably fell" and "may have failed"."""
    lower = parse.lower
    return any(
        lower[i] in _HEDGES
        or (parse.tags[i] == "MD" and lower[i] in ("may", "might"))
        or (lower[i] in ("could", "must") and lower[i + 1 : i + 2] == ["have"])
        for i in _near(parse, head)
    )


def _has_modal(parse: Parse, head: int) -> bool:
    return any(parse.tags[i] == "MD" for i in _near(parse, head))


def _has_out(parse: Parse, verb: int) -> bool:
    return "out" in parse.lower[verb + 1 : verb + REACH + 1]


def _is_negated(parse: Parse, head: int) -> bool:
    return any(
        parse.lower[i] in _NEGATIVES
        and parse.deps[i] not in ("cc", "intj")
        and neighbour(parse, i + 1, 1)[0] not in _ADDITIVE
        for i in (head, *_near(parse, head))
    )


def _near(parse: Parse, head: int) -> list[int]:
    """The dependents just before a word, and the first after it."""
    children = parse.children[head]
    place = bisect_left(children, head)
    return children[max(place - REACH, 0) : place + 1]


def _word_before(parse: Parse, cue: int) -> str:
    before = cue - 1
    while before >= 0 and (parse.lower[before] in _FOCUS or parse.pos[before] == "SPACE"):
        before -= 1
    return parse.lower[before] if before >= 0 else ""


def _is_question(parse: Parse, cue: int) -> bool:
    following = parse.sentence_starts[parse.sentences[cue] + 1 : parse.sentences[cue] + 2]
    end = following[0] if following else len(parse)
    return "?" in parse.lower[max(end - 3, cue) : end]
