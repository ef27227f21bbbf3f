"""Each telling of a happening, with what its own sentence says about it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ...annotations.records import ArgumentRecord, EventRecord, Phrase
from ..events.inflection import base_form, is_past, mend_lemma
from ..events.times import is_time
from ..parse import Parse
from .settings import find_places, find_times, scenes
from .triggers import is_definite
from .words import CAUSING, OCCURRING, kind_of

_NOUNS = ("NOUN", "PROPN")
_OF_NOUN = {"of": "of", "on": "on", "by": "subject", "against": "against", "between": "between"}


@dataclass(slots=True)
class Mention:
    """A trigger and its setting.

    event: the index of its event, if it is a verb. arguments: those of that event.
    heads: the role and the head word of each participant.
    is_new: whether it is a noun with "a" or "another".
    is_future: whether its clause looks ahead.
    """

    trigger: int
    lemma: str
    kind: str
    is_noun: bool
    happened: bool
    event: int | None
    arguments: Sequence[ArgumentRecord]
    heads: list[tuple[str, int]]
    is_definite: bool = False
    is_new: bool = False
    is_future: bool = False
    time: Phrase | None = None
    place: Phrase | None = None


def read_mentions(
    parse: Parse, events: Sequence[EventRecord], triggers: Mapping[int, bool]
) -> list[Mention]:
    """A mention for each trigger, in text order. `triggers` says whether each happened."""
    event_at = {event.trigger: i for i, event in enumerate(events)}
    mentions = {}
    for trigger in sorted(triggers):
        index = event_at.get(trigger)
        if index is None and parse.deps[trigger] == "xcomp":  # "tried to escape" is one event
            index = event_at.get(parse.heads[trigger])
        if index is None or not _only_links(events[index]):
            event = None if index is None else events[index]
            mentions[trigger] = _mention(parse, trigger, triggers[trigger], index, event)
    pairs = list(scenes(parse, mentions))
    for field, found in (
        ("time", find_times(parse, mentions)),
        ("place", find_places(parse, mentions)),
    ):
        for a, b in (*pairs, *reversed(pairs)):
            if (a in found) != (b in found):
                found[a] = found[b] = found[a] if a in found else found[b]
        for trigger, phrase in found.items():
            setattr(mentions[trigger], field, phrase)
    return list(mentions.values())


def _only_links(event: EventRecord) -> bool:
    """Whether a verb only places another happening or gives its cause: "occurred", "led to"."""
    verb, _, rest = event.predicate.removeprefix("not_").partition("_")
    if verb in CAUSING:
        return verb != "lead" or rest == "to"
    return verb in OCCURRING or f"{verb}_{rest.partition('_')[0]}" in OCCURRING


def _mention(
    parse: Parse, trigger: int, happened: bool, index: int | None, event: EventRecord | None
) -> Mention:
    word, lemma = parse.lower[trigger], parse.lemmas[trigger]
    if event is not None:
        lemma = mend_lemma(word, lemma)
        lemma = base_form(word) if lemma == word and is_past(word) else lemma
        if (particle := parse.child(trigger, "prt")) is not None:
            lemma = f"{lemma}_{parse.lower[particle]}"
        heads = [(role, phrase[2]) for role, phrase, *_ in event.arguments if role != "time"]
        mention = Mention(
            trigger, lemma, kind_of(lemma), False, happened, index, event.arguments, heads
        )
    else:
        if parse.pos[trigger] == "PROPN" and lemma.endswith("s"):  # in a headline
            lemma = lemma[: -2 if lemma.endswith(("shes", "ches", "sses")) else -1] or lemma
        heads = list(_noun_heads(parse, trigger))
        is_noun = parse.pos[trigger] in _NOUNS
        mention = Mention(trigger, lemma, kind_of(lemma), is_noun, happened, None, (), heads)
        article = parse.child(trigger, "det")
        mention.is_definite = is_definite(parse, trigger)
        mention.is_new = article is not None and parse.lower[article] in ("a", "an", "another")
    mention.is_future = not happened and _looks_ahead(parse, trigger)
    return mention


def _noun_heads(parse: Parse, noun: int) -> Iterator[tuple[str, int]]:
    """The participants of "Ann's arrest", "the plane crash" and "the death of two men"."""
    for child in parse.children[noun]:
        dep, role = parse.deps[child], None
        head: int | None = child
        if dep in ("poss", "compound", "nsubj", "dobj"):
            role = {"nsubj": "subject", "dobj": "object"}.get(dep, "of")
        elif dep == "prep":
            role, head = _OF_NOUN.get(parse.lower[child]), parse.child(child, "pobj")
        if role is not None and head is not None and not is_time(parse, head):
            yield role, head


def _looks_ahead(parse: Parse, word: int) -> bool:
    """Whether the nearest tensed verb at or above a word is in the present or the future."""
    for _ in range(6):
        auxiliary = parse.child(word, "aux", "auxpass")
        verb = word if auxiliary is None else auxiliary
        if parse.tags[verb] in ("MD", "VBZ", "VBP", "VBD"):
            is_planned = parse.lemmas[word] in ("schedule", "expect", "set", "plan")
            is_perfect = any(parse.lemmas[i] == "have" for i in parse.children[word][:6])
            return is_planned or (parse.tags[verb] != "VBD" and not is_perfect)
        word = parse.heads[word]
    return False
