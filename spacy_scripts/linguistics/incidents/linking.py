"""Which mentions tell of one happening."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import product, starmap

from ...annotations.records import Phrase
from ..parse import Parse
from .mentions import Mention
from .settings import date_parts, is_story
from .words import COMMON_VERBS, GENERAL_NOUNS, SPEECH_VERBS, kind_of

Link = tuple[int, int]
"""The indices of an earlier and a later mention."""

MAX_SENTENCES = 60
"""How far back a mention may look for its antecedent."""

_SAME_KIND = 4
_UNLIKE = -1.0
# The encoder finds any two happenings of one story alike, so a pair of two kinds must be sure.
_SAME_KIND_BONUS, _OTHER_KIND_BONUS = 1.0, -1.0
_LEAD = 2  # sentences in which a headline and a lead may each introduce the same incident
_COMPARED = 12  # mentions of each cluster
MISHAPS = frozenset(
    map(kind_of, "crash explode fire collapse derail sink capsize overturn shoot attack".split())
)


def link_by_rules(parse: Parse, mentions: Sequence[Mention]) -> list[Link]:
    """Join each mention to the last one of its kind that nothing sets apart from it."""
    links = []
    of_kind: dict[str, list[int]] = defaultdict(list)
    mishaps: list[int] = []
    for i, mention in enumerate(mentions):
        candidates = of_kind[mention.kind][-_SAME_KIND:]
        if mention.lemma in GENERAL_NOUNS and mention.is_definite:
            candidates = mishaps[-1:] + candidates
        for j in reversed(candidates):
            earlier = mentions[j]
            if is_retold(parse, earlier, mention) and not _is_background(parse, earlier, mention):
                links.append((j, i))
                break
        of_kind[mention.kind].append(i)
        if mention.kind in MISHAPS and mention.happened:
            mishaps.append(i)
    return links


def choose_links(
    parse: Parse, mentions: Sequence[Mention], margins: Mapping[Link, float]
) -> list[Link]:
    """Average-link clustering, the surest pair first, so that one error joins no two incidents.

    A pair that was too unlike to be scored counts against a link, unless it is of one kind.
    The scorer learns from little data, so the rules' links stand too.
    """
    margins = {
        (i, j): margin
        + (_SAME_KIND_BONUS if mentions[i].kind == mentions[j].kind else _OTHER_KIND_BONUS)
        for (i, j), margin in margins.items()
    }
    for link in link_by_rules(parse, mentions):
        margins[link] = max(margins.get(link, 0), 0) - _UNLIKE
    is_general = {i for i, mention in enumerate(mentions) if mention.lemma in GENERAL_NOUNS}

    def margin(first: int, second: int) -> float:
        found = margins.get((min(first, second), max(first, second)))
        if first in is_general or second in is_general:
            return max(found or 0, 0)
        is_akin = mentions[first].kind == mentions[second].kind
        return (0 if is_akin else _UNLIKE) if found is None else found

    links, cluster_of = [], [[i] for i in range(len(mentions))]
    for link in sorted((link for link in margins if margins[link] > 0), key=lambda k: -margins[k]):
        gone, kept = sorted((cluster_of[i] for i in link), key=len)
        pairs = product(gone[-_COMPARED:], kept[-_COMPARED:])
        if gone is not kept and sum(starmap(margin, pairs)) > 0:
            links.append(link)
            kept += gone
            for i in gone:
                cluster_of[i] = kept
    return links


def clusters(parse: Parse, mentions: Sequence[Mention], links: Iterable[Link]) -> list[list[int]]:
    """The mentions of each incident. A link that would give one two dates is passed over."""
    members = [[i] for i in range(len(mentions))]
    times = [mention.time for mention in mentions]
    cluster_of = list(range(len(mentions)))
    for earlier, later in links:
        kept, gone = sorted(
            (cluster_of[earlier], cluster_of[later]), key=lambda c: -len(members[c])
        )
        if kept != gone and compare_times(parse, times[kept], times[gone]) >= 0:
            for i in members[gone]:
                cluster_of[i] = kept
            members[kept] += members[gone]
            members[gone], times[kept] = [], times[kept] or times[gone]
    return sorted(sorted(cluster) for cluster in members if cluster)


def compare_times(parse: Parse, first: Phrase | None, second: Phrase | None) -> int:
    """1 if two dates agree, -1 if they cannot be the same, and 0 if the words do not tell."""
    if first is None or second is None:
        return 0
    ours, theirs = (date_parts(parse, start, end) for start, end, _ in (first, second))
    shared = ours.keys() & theirs.keys()
    if any(ours[unit] != theirs[unit] for unit in shared):
        return -1
    is_long_ago = [parts.keys() in ({"Y"}, {"Y", "M"}) for parts in (ours, theirs)]
    is_recent = [parts.keys() <= {"W", "R"} and bool(parts) for parts in (ours, theirs)]
    return 1 if shared else -(any(is_long_ago) and any(is_recent))


def compare_participants(parse: Parse, first: Mention, second: Mention) -> tuple[int, int]:
    """How many participants two mentions share, and in how many core roles they differ."""
    ours, theirs = _identities(parse, first), _identities(parse, second)
    shared = sum(any(keys & other for _, other in theirs) for _, keys in ours)
    differing = sum(
        role == other_role and role in ("subject", "object", "of") and not keys & other
        for role, keys in ours
        for other_role, other in theirs
    )
    return shared, differing


def _identities(parse: Parse, mention: Mention) -> list[tuple[str, set[str | int]]]:
    """Each participant's role, and what it may be known by: its head word and its entity."""
    entities = {phrase[2]: entity for _, phrase, entity, _ in mention.arguments}
    found = []
    for role, head in mention.heads[:6]:
        keys: set[str | int] = {parse.lemmas[head]}
        if (entity := entities.get(head)) is not None:
            keys.add(entity)
        found.append((role, keys))
    return found


def are_apart(parse: Parse, first: Mention, second: Mention) -> bool:
    """A story's verbs, verbs of speech, two kinds in one sentence, and "a crash" told late."""
    if _is_another(parse, first, second) or _is_background(parse, first, second):
        return True
    if (
        first.kind != second.kind
        and parse.sentences[first.trigger] == parse.sentences[second.trigger]
    ):
        return True
    if first.is_noun or second.is_noun:
        return False
    return parse.cached(is_story) or not SPEECH_VERBS.isdisjoint((first.lemma, second.lemma))


def _is_another(parse: Parse, first: Mention, second: Mention) -> bool:
    """Whether the grammar of nouns tells two happenings apart."""
    if len({parse.tags[m.trigger] == "NNS" for m in (first, second) if m.is_noun}) > 1:
        return True
    is_late = parse.sentences[second.trigger] > _LEAD
    return second.is_new and is_late and parse.deps[second.trigger] != "attr"


def _is_background(parse: Parse, first: Mention, second: Mention) -> bool:
    """Whether a late mention brings in a like case: "In 1982 a jet crashed", "the 1974 crash"."""
    if (
        parse.sentences[second.trigger] <= _LEAD
        or compare_times(parse, first.time, second.time) > 0
    ):
        return False
    if second.is_noun:
        return (
            second.time is not None
            and second.trigger - 4 < second.time.end <= second.trigger
            and "Y" in date_parts(parse, *second.time[:2])
        )
    articles = (parse.child(head, "det") for role, head in second.heads if role == "subject")
    return any(i is not None and parse.lower[i] in ("a", "an", "another") for i in articles)


def is_retold(parse: Parse, first: Mention, second: Mention) -> bool:
    """Whether nothing sets two mentions of one kind apart."""
    if first.happened != second.happened or _is_another(parse, first, second):
        return False
    if parse.sentences[second.trigger] - parse.sentences[first.trigger] > MAX_SENTENCES:
        return False
    if not second.is_noun and second.lemma in COMMON_VERBS:
        return False
    if compare_times(parse, first.time, second.time) < 0:
        return False
    shared, differing = compare_participants(parse, first, second)
    if first.is_noun or second.is_noun:
        return shared > 0 or not differing or second.is_definite
    return (shared > 0 or differing < 2) and not parse.cached(is_story)
