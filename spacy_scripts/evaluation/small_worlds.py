"""The two closed worlds of appendix D of Lee and Goldwasser (2019)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..annotations.labels import Relation
from ..annotations.records import EventTuple, spell_event
from ..models.checkpoint import read_network
from ..reasoning.commonsense import scorer_of
from ..reasoning.worlds import small_world
from .experiments import Tables

_TOP = 3


class _World(NamedTuple):
    story: Sequence[EventTuple]
    predicates: str
    entities: str
    table_9: dict[Relation, str]


_WORLDS = {
    "murder": _World(
        story=[("shoot", "jim", "john"), ("die", "john", None), ("arrest", "police", "him")],
        predicates="safe hit stop hate gone happy angry smile change survive sad",
        entities="jim,john,a girl,the officer,he,a nurse,a man,a pedestrian,the gun",
        table_9={
            Relation.CONTRAST: "(survive, john, jim) (survive, john, -)",
            Relation.RESULT: "(sad, jim, -) (sad, john, jim)",
            Relation.REASON: "(angry, -, john) (angry, jim, -)",
            Relation.ASYNCHRONOUS: "(survive, -, john) (survive, jim, john)",
        },
    ),
    "stock market": _World(
        story=[("invest", "company", "fund"), ("soar", "stock", None)],
        predicates=(
            "strike hire sell buy happy sad angry smile make survive adjust increase good decrease"
        ),
        entities="shares,money,ceo,the price,cto,police,employees,a dog,a girl",
        table_9={
            Relation.CONTRAST: "(increase, the price, ceo) (strike, the price, shares)",
            Relation.RESULT: "(increase, the price, ceo) (make, ceo, shares) (make, ceo, money)",
            Relation.REASON: "(increase, shares, -) (buy, employees, ceo)",
            Relation.ASYNCHRONOUS: "(make, shares, ceo) (make, money, ceo)",
        },
    ),
}


def rank_small_worlds(weights: str) -> Tables:
    """A model's best events for each relation in each world, beside the paper's."""
    scorer = scorer_of(read_network(weights))
    tables: Tables = {}
    for title, world in _WORLDS.items():
        events = small_world(world.predicates.split(), [*world.entities.split(","), None])
        rows = tables[f"The {title} world: {_spell(world.story)}"] = []
        for relation, published in world.table_9.items():
            best = np.argsort(-scorer.story_scores(world.story, events, relation))[:_TOP]
            ours = _spell([events[i] for i in best])
            rows.append({"relation": relation.value, weights: ours, "the paper": published})
    return tables


def _spell(events: Sequence[EventTuple]) -> str:
    return " ".join(map(spell_event, events))
