"""Two test sets that people wrote: COPA and hard similarity."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from ..decoding import read_lines, read_text
from ..errors import InputError

Triple = tuple[str, str, str]
"""Subject, verb and object, as written."""

Pair = tuple[Triple, Triple]


class CopaItem(NamedTuple):
    """A premise, and two alternatives for its cause or for its effect."""

    id: str
    asks_for_cause: bool
    premise: str
    alternatives: tuple[str, str]
    answer: int


def read_copa(path: Path) -> list[CopaItem]:
    """Read COPA's XML (Roemmele, Bejan and Gordon 2011)."""
    try:
        items = [_copa_item(item) for item in ElementTree.fromstring(read_text(path)).iter("item")]
    except (ElementTree.ParseError, KeyError) as error:
        raise InputError(f"{path}: not a COPA file ({error}).") from error
    if not items:
        raise InputError(f"{path}: not a COPA file (it has no <item>).")
    return items


def read_hard_similarity(path: Path) -> Iterator[tuple[Pair, Pair]]:
    """Yield each item's similar and dissimilar pair (Weber et al. 2018).

    The published file labels both pairs of two items alike; their second is the similar one.
    """
    rows = []
    for number, line in enumerate(read_lines(path), start=1):
        match line.split():
            case [_, s1, v1, o1, s2, v2, o2, "1" | "2" as label]:
                rows.append((((s1, v1, o1), (s2, v2, o2)), label))
            case [_, *_]:
                raise InputError(f"{path}, line {number}: expected 8 fields, the last 1 or 2.")
    if not rows or len(rows) % 2:
        raise InputError(f"{path}: expected two lines for each item, but found {len(rows)}.")
    for (first, first_label), (second, second_label) in zip(rows[::2], rows[1::2], strict=True):
        yield (first, second) if first_label > second_label else (second, first)


def _copa_item(item: ElementTree.Element) -> CopaItem:
    texts = {child.tag: child.text.strip() for child in item if child.text and child.text.strip()}
    return CopaItem(
        id=item.attrib["id"],
        asks_for_cause={"cause": True, "effect": False}[item.attrib["asks-for"]],
        premise=texts["p"],
        alternatives=(texts["a1"], texts["a2"]),
        answer={"1": 0, "2": 1}[item.attrib["most-plausible-alternative"]],
    )
