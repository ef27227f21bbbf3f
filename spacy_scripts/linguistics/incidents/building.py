"""Incidents: happenings told by verbs and nouns, each once however often it is told."""

from collections.abc import Iterable, Sequence

from ...annotations.incidents import IncidentRecord, MentionRecord, TimeRecord
from ...annotations.records import EntityRecord
from ..parse import Parse
from .linking import Link, clusters
from .mentions import Mention
from .participants import ParticipantReader
from .settings import date_parts, is_named
from .words import COMMON_VERBS, GENERAL_NOUNS

_LEAD = 3.0  # what a mention in the first sentence counts, beyond the 1 of any other
_DETAIL = 0.25  # what a time, a place, or being told as both verb and noun adds
_UNREAL, _COMMON = 0.4, 0.2
_DURATIONS = frozenset("second minute hour time while moment instant period".split())
_MODIFIERS = frozenset({"compound", "amod", "nummod"})


def build_incidents(
    parse: Parse,
    entities: Sequence[EntityRecord],
    mentions: Sequence[Mention],
    links: Iterable[Link],
) -> list[IncidentRecord]:
    """One incident for each set of linked mentions, in the order of their first."""
    reader = ParticipantReader(parse, entities)
    groups = [[mentions[i] for i in cluster] for cluster in clusters(parse, mentions, links)]
    weights = [_weight(parse, group) for group in groups]
    most = max(weights, default=1)
    return [
        _incident(parse, group, reader, round(weight / most, 3))
        for group, weight in zip(groups, weights, strict=True)
    ]


def _incident(
    parse: Parse, group: list[Mention], reader: ParticipantReader, salience: float
) -> IncidentRecord:
    happened = 2 * sum(mention.happened for mention in group) >= len(group)
    dates = [TimeRecord(*m.time[:2], m.is_future and not happened) for m in group if m.time]
    if len(dates) > 1:
        dates.sort(key=lambda date: -len(date_parts(parse, date.start, date.end)))
    times = dates or [
        TimeRecord(phrase[0], phrase[1], None)
        for mention in group
        for role, phrase, *_ in mention.arguments
        if role == "time" and parse.lemmas[phrase[2]] not in _DURATIONS
    ]
    places = [mention.place for mention in group if mention.place]
    place = next((p for p in places if is_named(parse, p)), places[0]) if places else None
    return IncidentRecord(
        name=_name(parse, group),
        mentions=[MentionRecord(m.trigger, m.lemma, m.event) for m in group],
        participants=reader.participants(group, places),
        happened=happened,
        time=times[0] if times else None,
        place=place,
        salience=salience,
    )


def _weight(parse: Parse, group: list[Mention]) -> float:
    """What is told often, early and in detail is what a text is about."""
    weight = sum(1 + _LEAD / (1 + parse.sentences[mention.trigger]) for mention in group)
    first = group[0]
    details = (
        any(mention.time for mention in group),
        any(mention.place for mention in group),
        any(mention.is_noun != first.is_noun for mention in group),
    )
    weight *= 1 + _DETAIL * sum(details)
    if not first.is_noun and first.lemma in COMMON_VERBS:
        weight *= _COMMON
    return weight if any(mention.happened for mention in group) else weight * _UNREAL


def _name(parse: Parse, group: list[Mention]) -> str:
    """The first telling that names a participant, with the head words around its trigger."""
    specific = [mention for mention in group if mention.lemma not in GENERAL_NOUNS] or group
    names = (_words(parse, mention) for mention in specific)
    words = next((words for words in names if len(words) > 1), [specific[0].trigger])
    return " ".join([parse.words[i] for i in words])


def _words(parse: Parse, mention: Mention) -> list[int]:
    trigger = mention.trigger
    words = {trigger}
    for role, head in mention.heads:
        if role in ("subject", "object", "of") and parse.pos[head] != "PRON":
            words.add(head)
            if parse.deps[head] == "pobj" and trigger < parse.heads[head]:
                words.add(parse.heads[head])
            before = head - 1
            is_whole = before == 0 or parse.spaces[before - 1] or parse.pos[before - 1] == "SPACE"
            if (
                head
                and parse.deps[before] in _MODIFIERS
                and parse.heads[before] == head
                and is_whole
            ):
                words.add(before)
    for child in parse.children[trigger]:
        if parse.deps[child] in ("prt", "neg"):
            words.add(child)
    return sorted(words)
