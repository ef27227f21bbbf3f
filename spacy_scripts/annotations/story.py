"""A document reduced to what script models learn from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from spacy.tokens import Doc

from .event_relations import discourse_links
from .events import event_records, get_event_chains, get_events
from .labels import Relation
from .records import EventTuple

SUBJECT, OBJECT = 1, 2
"""The slots of an `EventTuple` that a protagonist can fill."""

Chain = Sequence[tuple[int, int]]
"""A protagonist's events in text order: the index of each, and its slot there."""

LIGHT_PREDICATES = frozenset(
    f"{sign}{verb}" for verb in ("say", "be", "have", "do") for sign in ("", "not_")
)

_STORY_KEY = "spacy_scripts.story"


@dataclass(frozen=True)
class Story:
    """Events in text order, their chains, and `(head, tail, relation)` explicit links.

    `headwords` has the head of each event's subject and object, where they are known.
    """

    events: Sequence[EventTuple]
    chains: Sequence[Chain] = ()
    links: Sequence[tuple[int, int, Relation]] = ()
    headwords: Sequence[tuple[str | None, str | None]] = ()
    id: str = ""
    source: str = ""
    work: str = ""

    @classmethod
    def from_doc(cls, doc: Doc) -> "Story":
        """The story in a Doc's annotations."""
        slots = {"subject": SUBJECT, "object": OBJECT}
        headwords = []
        for record in event_records(doc):
            subject, object_ = (
                None if slot is None else doc[record.arguments[slot][1][2]].lower_
                for slot in (record.subject, record.object)
            )
            headwords.append((subject, object_))
        return cls(
            events=[event.as_tuple() for event in get_events(doc)],
            chains=[
                [(e.i, slots[role]) for e, role in zip(chain.events, chain.roles, strict=True)]
                for chain in get_event_chains(doc)
            ],
            links=[
                (link.head.i, link.tail.i, link.relation)
                for link in discourse_links(doc)
                if link.kind == "explicit"
            ],
            headwords=headwords,
            **{key: str(doc.user_data.get(key, "")) for key in ("id", "source", "work")},
        )

    def attach(self, doc: Doc) -> Doc:
        """Let an empty Doc carry this story through spaCy's training loop."""
        doc.user_data[_STORY_KEY] = self
        return doc

    @staticmethod
    def attached_to(doc: Doc) -> "Story | None":
        """The story that `attach` gave the Doc, if any."""
        return doc.user_data.get(_STORY_KEY)

    def content_chains(self) -> list[Chain]:
        """The chains without "say", "be", "have" and "do", which tell little of a script."""
        kept = (
            [link for link in chain if self.events[link[0]][0] not in LIGHT_PREDICATES]
            for chain in self.chains
        )
        return [chain for chain in kept if len(chain) > 1]

    def with_headwords(self) -> "Story":
        """The story with each argument cut down to its head."""
        if not self.headwords:
            return self
        pairs = zip(self.events, self.headwords, strict=True)
        return replace(self, events=[(event[0], *heads) for event, heads in pairs], headwords=())

    def passages(self, length: int) -> Iterator["Story"]:
        """Cut the story into equal parts of at most `length` events."""
        count = -(-len(self.events) // length)
        for part in range(count):
            start, end = (len(self.events) * i // count for i in (part, part + 1))
            chains = ([(i - start, s) for i, s in c if start <= i < end] for c in self.chains)
            yield replace(
                self,
                events=self.events[start:end],
                headwords=self.headwords[start:end],
                chains=[chain for chain in chains if len(chain) > 1],
                links=[
                    (head - start, tail - start, relation)
                    for head, tail, relation in self.links
                    if start <= head < end and start <= tail < end
                ],
            )


def with_mention(event: EventTuple, slot: int, mention: str | None) -> EventTuple:
    """The event with `mention` in one of its slots."""
    return (event[0], mention, event[2]) if slot == SUBJECT else (event[0], event[1], mention)
