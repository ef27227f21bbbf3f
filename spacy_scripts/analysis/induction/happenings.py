"""A record's incidents as a story, so that what is told five times happens once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import Any

from ...aliases import name_key
from ...annotations.labels import Modality, Relation
from ...annotations.story import OBJECT, SUBJECT, Story
from .episodes import OWNER

Record = Mapping[str, Any]
Names = Mapping[str, str] | None
"""The name to use for each `name_key`, as a file of aliases gives them."""

_SLOTS = {"subject": SUBJECT, "object": OBJECT}
_OWNING = ("of", "against")


class Happenings:
    """`story` has an event for each incident, and a chain for each of the `protagonists`.

    In a record without incidents each event counts as one.
    """

    def __init__(self, record: Record, names: Names = None) -> None:
        entities = _renamed(record["entities"], names)
        events, incidents = record["events"], record.get("incidents")
        if incidents is None:
            incidents = [{"events": [i], "time": None} for i in range(len(events))]
        self._incidents = incidents
        incident_of = {e: i for i, incident in enumerate(incidents) for e in incident["events"]}
        firsts = [events[i["events"][0]] if i["events"] else _as_event(i) for i in incidents]

        # For each protagonist and incident: its slot there, and the event that tells so.
        told: dict[int, dict[int, tuple[int, Record]]] = defaultdict(dict)
        for chain in record["chains"]:
            for i, role in zip(chain["events"], chain["roles"], strict=True):
                telling = _SLOTS[role], events[i]
                if i in incident_of:
                    told[entities[chain["protagonist"]]["id"]].setdefault(incident_of[i], telling)
        for i, incident in enumerate(incidents):
            for one in () if incident["events"] else incident["participants"]:
                if one["role"] in _OWNING and one["entity"] is not None:
                    told[entities[one["entity"]]["id"]][i] = OWNER, firsts[i]
        self.protagonists, self._told = [entities[id] for id in told], list(told.values())

        links = [
            (incident_of.get(link["head"]), incident_of.get(link["tail"]), link["relation"])
            for link in record["relations"]
            if link["kind"] == "explicit"
        ]
        links += [
            (cause.get("effect_incident"), cause.get("cause_incident"), Relation.REASON)
            for cause in record.get("causes") or ()
            if cause["cue"]["text"]
        ]
        self.story = Story(
            events=[event["tuple"] for event in firsts],
            chains=[sorted((i, slot) for i, (slot, _) in own.items()) for own in self._told],
            links=[
                (head, tail, Relation(relation))
                for head, tail, relation in dict.fromkeys(links)
                if head is not None and tail is not None and head != tail
            ],
        )

    def telling(self, chain: int, incident: int) -> Record:
        """The first event that puts a chain's protagonist in an incident."""
        return self._told[chain][incident][1]

    def dated(self, incidents: Sequence[int]) -> list[tuple[int, int]]:
        """The pairs of positions in `incidents` of which the first has the earlier date."""
        times = ((n, self._incidents[i]["time"]) for n, i in enumerate(incidents))
        dates = [(n, time["value"]) for n, time in times if time and time["value"]]
        return [
            (n, m)
            for (n, ours), (m, theirs) in permutations(dates, 2)
            if "W" not in ours + theirs and ours[: len(theirs)] < theirs[: len(ours)]
        ]


def _renamed(entities: Sequence[Record], names: Names) -> Sequence[Record]:
    """The entities, with the first that a user gives a name in place of each that has it."""
    if not names:
        return entities
    firsts: dict[str, Record] = {}
    given = ((entity, names.get(name_key(entity["name"]))) for entity in entities)
    return [firsts.setdefault(name, {**e, "name": name}) if name else e for e, name in given]


def _as_event(incident: Record) -> Record:
    """An incident that only nouns tell of, in the form of an event."""
    noun = incident["lemmas"][0]
    return {
        "predicate": noun,
        "tuple": (noun, None, None),
        "trigger": incident["mentions"][0],
        "subject": None,
        "object": None,
        "modality": Modality.ASSERTED if incident["happened"] else Modality.HYPOTHETICAL,
        "arguments": incident["participants"],
    }
