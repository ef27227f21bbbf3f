"""Put a story's participants in the slots of stored sentences, where they can stand."""

import re
from collections.abc import Sequence

from ..annotations.records import EventTuple
from ..linguistics.coreference.words import PRONOUNS, WEATHER
from ..models.commonsense.store import Tail
from .english.participants import Kind, is_name, is_plural, kind_of, pronoun_of
from .english.realisation import OBJECT_CASE, as_sentence, cased
from .english.roles import FIRST, SECOND, Roles
from .sentences import Statement, all_events, events_of, text_of

_STATEMENTS = 8
_ROLE = re.compile(rf"\b({FIRST}|{SECOND})\b")
_SLOT = re.compile(r"\b(john|tom|his|himself|its|it)\b('s\b)?( was\b)?", re.IGNORECASE)
_PLACE = re.compile(" (at|in|near|on) .*")
_OTHER = {FIRST: SECOND, SECOND: FIRST}
_POSSESSIVES = {"i": "my", "we": "our", "you": "your", "he": "his", "she": "her", "it": "its"}
_REFLEXIVES = {"i": "myself", "we": "ourselves", "you": "yourself", "they": "themselves"}


class Cast:
    """A story with its roles marked, and the participant that each slot stands for.

    agents: the mentions that take a role, besides names and pronouns.
    """

    def __init__(self, story: Sequence[Statement], agents: Sequence[str]) -> None:
        self._text = " ".join(texts := [text_of(statement) for statement in story])
        roles = Roles(texts, agents)
        # Stored events are told of their first person, so that role goes to the latest subject.
        swap = _ROLE.findall(roles.story[-1])[:1] == [SECOND]
        self.story = [_ROLE.sub(lambda m: _OTHER[m[0]], s) if swap else s for s in roles.story]
        self.story = [s.replace(f"{FIRST} were ", f"{FIRST} was ") for s in self.story]
        self.words = set(re.findall(r"\w+", " ".join(self.story).lower()))
        self._fillers: dict[str, str] = {}
        arguments = " ".join(_PLACE.sub("", m) for e in all_events(story) for m in e[1:] if m)
        for mention, role in roles.names.items():
            if mention not in PRONOUNS and mention not in arguments:
                continue  # as the "Cove" of "at Traitors Cove", which is no participant
            slot = (_OTHER[role] if swap else role).lower()
            if mention not in PRONOUNS or slot not in self._fillers:
                self._fillers[slot] = mention
        self.predicate, subject, object_ = events_of(story[-1])[0]
        taken = {None, *roles.names, *filter(lambda word: PRONOUNS[word] != "it", PRONOUNS)}
        others = [m for m in (subject, object_) if m and m not in taken]
        others = [mention for mention in others if kind_of(mention) is not Kind.PERSON]
        self._doer = others[0] if others and others[0] == (subject or object_) else None
        self._thing = others[-1] if others and kind_of(others[-1]) is not Kind.INSTITUTION else None

    @property
    def is_personal(self) -> bool:
        """Whether the first role is no one's or, as in all stored events, a person's."""
        return kind_of(self._fillers.get("john", "he")) is Kind.PERSON

    @property
    def has_one_thing(self) -> bool:
        """Whether an "it" can mean only one of the last event's participants."""
        return len({self._doer, self._thing} - {None}) == 1

    def play(self, tail: Tail) -> tuple[EventTuple, str] | None:
        """The tail's event and sentence with their slots filled, if this cast can fill them."""
        if has_dummy_subject(tail.event) or not (slots := _SLOT.findall(tail.sentence)):
            return tail.event, tail.sentence
        first = tail.sentence.split()[0].lower().removesuffix("'s")
        doer = self._doer if first in ("it", "its") else self._fillers.get(first)
        owner = doer if first in ("john", "tom") else self._fillers.get("john")
        fillers = self._fillers | {"his": owner, "himself": owner, "its": doer or self._doer}
        # An "it" is the thing that acted, or else the one that a person acted on.
        fillers["it"] = doer if first == "it" else self._doer or self._thing
        if not all(fillers.get(slot.lower()) for slot, _, _ in slots):
            return None
        if kind_of(fillers[slots[0][0].lower()] or "").value not in tail.kinds:
            return None

        def fill(text: str, opens: bool) -> str:
            def replace(found: re.Match[str]) -> str:
                slot, starts = found[1].lower(), opens and not found.start()
                mention = fillers[slot] or ""
                if slot == "himself":
                    pronoun = pronoun_of(mention)
                    return _REFLEXIVES.get(pronoun, f"{OBJECT_CASE.get(pronoun, pronoun)}self")
                if found[2] or slot in ("his", "its"):
                    return self._possessive(mention, in_full=starts or bool(found[2]))
                verb = found[3] and (" were" if is_plural(mention) else " was")
                form = mention if starts or verb else OBJECT_CASE.get(mention, mention)
                return self._spelling(form) + (verb or "")

            return _SLOT.sub(replace, text)

        predicate, subject, object_ = tail.event
        event = (
            predicate,
            self._argument(subject and fill(subject, True)),
            self._argument(object_ and fill(object_, subject is None)),
        )
        return event, as_sentence(fill(tail.sentence, True))

    def _argument(self, words: str | None) -> str | None:
        """As the story's own events spell it."""
        known = (*self._fillers.values(), self._doer, self._thing)
        return words and next((m for m in known if m and self._spelling(m) == words), words.lower())

    def _possessive(self, mention: str, *, in_full: bool) -> str:
        if in_full and mention not in PRONOUNS:
            return self._spelling(mention) + ("'" if mention.endswith("s") else "'s")
        return _POSSESSIVES.get(pronoun_of(mention), "their")

    def _spelling(self, mention: str) -> str:
        """With the story's capitals, and "the" for "a", since the story has introduced it."""
        found = re.search(rf"\b{re.escape(mention)}\b", self._text, re.IGNORECASE)
        if found is None or mention in PRONOUNS or is_name(mention):
            return found[0] if found and is_name(mention) else cased(mention)
        opens = not found.start() or self._text[found.start() - 2] in '.!?"'
        words = (
            found[0][0].lower() + found[0][1:] if opens and found[0][1:2].islower() else found[0]
        )
        return re.sub("^an? ", "the ", words, flags=re.IGNORECASE)


def casts_of(story: Sequence[Statement]) -> list[Cast]:
    """The story as it is and, if that differs, with roles for "the doctor" and "the bank" too."""
    story = story[-_STATEMENTS:]
    events = all_events(story)
    mentions = {mention for event in events for mention in event[1:] if mention} - set(PRONOUNS)
    people = {mention for mention in mentions if kind_of(mention) is Kind.PERSON}
    doers = {subject for _, subject, _ in events if subject in mentions}
    agents = people | {doer for doer in doers if doer and kind_of(doer) is not Kind.THING}
    literal, general = (Cast(story, sorted(some)) for some in (filter(is_name, people), agents))
    return [literal] if literal.story == general.story else [literal, general]


def has_dummy_subject(event: EventTuple) -> bool:
    """Whether its "it" is that of "it rained"."""
    return event[0] in WEATHER and event[1] in ("it", None)
