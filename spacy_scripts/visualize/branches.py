"""The arrows of an induced script as paths to read, and as a picture."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NamedTuple

Data = Mapping[str, Any]

WIDTH, HEIGHT = 132, 44
"""The size of a step's box."""
_ACROSS, _DOWN = 14, 44


class Picture(NamedTuple):
    """The middle of each step's top edge, and each arrow's SVG path with a point on it."""

    width: float
    height: float
    places: Mapping[int, tuple[float, float]]
    curves: list[tuple[Data, str, float, float]]


def paths(script: Data) -> list[list[int]]:
    """The path through the most chains, and then branches, until each arrow is on one."""
    left = {(arrow["from"], arrow["to"]): arrow["chains"] for arrow in script["arrows"]}
    found = []
    while left:
        best: dict[int, tuple[int, list[int]]] = {}
        for (first, second), chains in sorted(left.items()):
            weight, path = best.get(first, (0, [first]))
            best[second] = max(best.get(second, (0, [])), (weight + chains, [*path, second]))
        found.append(max(best.values())[1])
        for pair in pairwise(found[-1]):
            del left[pair]
    return found


def unplaced(script: Data) -> list[int]:
    """The steps that no arrow meets."""
    met = {arrow[end] for arrow in script["arrows"] for end in ("from", "to")}
    return [step for step in range(len(script["steps"])) if step not in met]


def draw(script: Data) -> Picture:
    """Each step stands a row below those before it. The main path runs down the left."""
    rows: dict[int, int] = {}
    for arrow in script["arrows"]:
        below = rows.setdefault(arrow["from"], 0) + 1
        rows[arrow["to"]] = max(rows.get(arrow["to"], 0), below)
    # A cell is a row and a column. An arrow keeps the cells that it runs through free.
    cells: dict[int, tuple[int, int]] = {}
    taken: dict[int, set[int]] = defaultdict(set)

    def free_column(first: int, last: int) -> int:
        used = {column for row in range(first, last) for column in taken[row]}
        column = min(set(range(len(used) + 1)) - used)
        for row in range(first, last):
            taken[row].add(column)
        return column

    lanes = {}
    for path in paths(script):
        for step in path:
            if step not in cells:
                cells[step] = rows[step], free_column(rows[step], rows[step] + 1)
        for first, second in pairwise(path):
            if rows[second] - rows[first] > 1:
                lanes[first, second] = free_column(rows[first] + 1, rows[second])
    places = {step: (_x(column), row * (HEIGHT + _DOWN)) for step, (row, column) in cells.items()}
    curves = []
    for arrow in script["arrows"]:
        pair = arrow["from"], arrow["to"]
        (x1, top), (x2, y2) = (places[step] for step in pair)
        y1, x = top + HEIGHT, _x(lanes[pair]) if pair in lanes else x2
        bend = f"M{x1},{y1} {_bend(x1, x, y1)}"
        rest = f" V{y2 - _DOWN} {_bend(x, x2, y2 - _DOWN)}" if pair in lanes else ""
        joins = sum(other["to"] == arrow["to"] for other in script["arrows"]) > 1
        label: tuple[float, float] = (x1, y1 + 8) if joins else (x2, y2 - 12)
        if pair in lanes:
            label = x, (y1 + y2) / 2
        curves.append((arrow, bend + rest, *label))
    columns = max((max(used) for used in taken.values() if used), default=0)
    height = max((y for _, y in places.values()), default=0) + HEIGHT
    return Picture(_x(columns) + WIDTH / 2, height, places, curves)


def _x(column: int) -> float:
    return column * (WIDTH + _ACROSS) + WIDTH / 2


def _bend(x1: float, x2: float, y: float) -> str:
    """Down one gap between rows, with a straight end for the arrow's tip."""
    return f"C{x1},{y + 26} {x2},{y + 8} {x2},{y + _DOWN - 12} V{y + _DOWN}"
