"""Score entity chains on the sets that label one pronoun in each text."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from ..annotations.records import EntityRecord
from ..corpus.gold.pronouns import LabelledPronoun
from ..pipeline.layers import read_parse
from ..scoring.intervals import bootstrap
from .coreference import Row, System

_FEMININE = ("she", "her", "hers")


def evaluate_gap(data: Iterable[LabelledPronoun], systems: Mapping[str, System]) -> list[Row]:
    """F1 over the two names of each text, as GAP's scorer has it (Webster et al. 2018)."""
    counts = defaultdict(list)
    for one in data:
        gender = "feminine" if one.doc[one.pronoun].lower_ in _FEMININE else "masculine"
        for name, heads in _antecedents(one, systems).items():
            answers = [(_covers(c, heads), c["corefers"]) for c in one.row["candidates"]]
            row = np.sum([[said and true, said, true] for said, true in answers], axis=0)
            counts[name, "all"].append(row)
            counts[name, gender].append(row)
    return [
        {"system": name, "pronouns": part, "count": len(rows), "F1": bootstrap(np.array(rows), _f1)}
        for (name, part), rows in sorted(counts.items())
    ]


def evaluate_winobias(data: Iterable[LabelledPronoun], systems: Mapping[str, System]) -> list[Row]:
    """Accuracy where the answer follows a stereotype and where it does not (Zhao et al. 2018)."""
    right: dict[tuple[str, int], dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for one in data:
        for name, heads in _antecedents(one, systems).items():
            is_right = _covers(one.row["antecedent"], heads)
            right[name, one.row["type"]][one.row["stereotype"]].append(is_right)
    return [
        {"system": name, "type": kind, "count": sum(map(len, sides.values()))}
        | {side: bootstrap(np.array([[x, 1] for x in sides[side]]), _share) for side in sides}
        | {"gap": 100 * float(np.mean(sides["pro"]) - np.mean(sides["anti"]))}
        for (name, kind), sides in sorted(right.items())
    ]


def _antecedents(one: LabelledPronoun, systems: Mapping[str, System]) -> dict[str, list[int]]:
    """For each system, the offset of the head of each mention in the pronoun's chain."""
    parse = read_parse(one.doc, "entity_chains")

    def heads(entities: list[EntityRecord]) -> list[int]:
        own = (e for e in entities if any(m.head == one.pronoun for m in e.mentions))
        return [one.doc[mention.head].idx for entity in own for mention in entity.mentions]

    return {name: heads(system(one.doc, parse)) for name, system in systems.items()}


def _covers(span: Mapping[str, int], offsets: list[int]) -> bool:
    return any(span["start"] <= offset < span["end"] for offset in offsets)


def _f1(sums: NDArray[np.float64]) -> float:
    return float(2 * sums[0] / max(sums[1] + sums[2], 1))


def _share(sums: NDArray[np.float64]) -> float:
    return float(sums[0] / sums[1])
