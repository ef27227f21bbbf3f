"""Join the reports of one incident across documents, by kind, time, place and participants.

Only documents that share their rarer names are compared, so the work is linear in the corpus.
"""

import math
import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import pyarrow as pa

from ...formats.tables.store import TableFolder, parquet_writer
from ...linguistics.incidents.words import COMMON_VERBS, GENERAL_NOUNS, kind_of

_WORD = re.compile(r"\w{2,}")
_NO_CONTENT = frozenset(
    """the an of in on at to for from by with and or this that these those it its he his him she
    her they their them we our us you who mr mrs ms dr one some""".split()
)
_LEAST_LIKENESS = 0.2  # the cosine of two documents' names
_NEIGHBOURS = 8
_POSTINGS = 100  # a name leads to the last so many documents that have it
_CENTRAL = 0.5  # the salience of what a document is about
_SAME_NEWS_DAYS = 14
_SAME_NEWS_LIKENESS = 0.4  # for documents without dates
_WEAK, _STRONG = 0.5, 2.5  # any two plane crashes have a plane, and are central


@dataclass(slots=True)
class _Report:
    """What one document says of one incident."""

    id: int
    document: int
    salience: float
    date: str | None
    place: str | None
    kinds: set[str] = field(default_factory=set)
    participants: set[str] = field(default_factory=set)
    names: set[str] = field(default_factory=set)


@dataclass(slots=True)
class _Joined:
    """Reports of one incident, at most one from each document, and their most exact date."""

    reports: dict[int, _Report]
    date: str | None


def join_reports(tables: TableFolder) -> None:
    """Rewrite the `joined_` columns of the incidents, in a folder that is being made."""
    if tables.size("documents") < 2 or not tables.size("incidents"):
        return
    reports, names = _read_reports(tables)
    written = dict(_rows(tables, "documents", "document_id document_date"))
    links = [
        link
        for first, second, likeness in _alike_documents(names)
        for link in _links(
            reports[first], reports[second], likeness, written[first], written[second]
        )
    ]
    joined: dict[int, _Joined] = {}
    for _, first, second in sorted(links, key=lambda link: -link[0]):
        ours, theirs = (
            joined.get(r.id) or _Joined({r.document: r}, r.date) for r in (first, second)
        )
        if len(ours.reports) < len(theirs.reports):
            ours, theirs = theirs, ours
        if ours.reports.keys().isdisjoint(theirs.reports) and _may_agree(ours.date, theirs.date):
            ours.reports |= theirs.reports
            ours.date = max(ours.date, theirs.date, key=lambda value: len(value or ""))
            joined |= {report.id: ours for report in (first, second, *theirs.reports.values())}
    _write_joined(tables, {id(group): group for group in joined.values()}.values())


def _rows(tables: TableFolder, name: str, columns: str) -> Iterator[tuple[Any, ...]]:
    for batch in tables.read(name, columns.split()):
        yield from zip(*(batch[column].to_pylist() for column in columns.split()), strict=True)


def _read_reports(tables: TableFolder) -> tuple[dict[int, list[_Report]], dict[int, Counter[str]]]:
    """For each document: its incidents that happened, and the names and numbers in them all."""
    reports: dict[int, _Report] = {}
    names: dict[int, Counter[str]] = defaultdict(Counter)
    columns = "happened incident_id document_id salience time_value place_text"
    for happened, id, document, salience, day, place in _rows(tables, "incidents", columns):
        names[document].update(_names(place or ""))
        if happened:
            reports[id] = _Report(id, document, salience, day, place)
    for id, lemma in _rows(tables, "mentions", "incident_id lemma"):
        if id in reports and lemma not in COMMON_VERBS and lemma not in GENERAL_NOUNS:
            reports[id].kinds.add(kind_of(lemma))
    for id, document, name in _rows(tables, "participants", "incident_id document_id name"):
        names[document].update(_names(name))
        if id in reports:
            reports[id].participants |= _words(name)
            reports[id].names |= _names(name)
    by_document = defaultdict(list)
    for report in reports.values():
        if report.kinds:
            by_document[report.document].append(report)
    return by_document, names


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.lower())) - _NO_CONTENT


def _names(text: str) -> set[str]:
    return {word.lower() for word in _WORD.findall(text) if not word.islower()} - _NO_CONTENT


def _alike_documents(names: dict[int, Counter[str]]) -> Iterator[tuple[int, int, float]]:
    """Each document with the earlier ones that are most like it, and their TF-IDF cosine."""
    frequency = Counter(name for counts in names.values() for name in counts)
    postings: dict[str, deque[tuple[int, float]]] = defaultdict(lambda: deque(maxlen=_POSTINGS))
    for document, counts in sorted(names.items()):
        weights = {
            name: (1 + math.log(count)) * math.log(1 + len(names) / frequency[name])
            for name, count in sorted(counts.items())
        }
        norm = math.hypot(*weights.values())
        cosines: dict[int, float] = defaultdict(float)
        for name, weight in weights.items():
            for other, other_weight in postings[name]:
                cosines[other] += weight / norm * other_weight
            postings[name].append((document, weight / norm))
        alike = [(cosine, other) for other, cosine in cosines.items() if cosine >= _LEAST_LIKENESS]
        yield from ((other, document, cosine) for cosine, other in sorted(alike)[-_NEIGHBOURS:])


def _links(
    earlier: list[_Report], later: list[_Report], likeness: float, *written: str | None
) -> Iterator[tuple[float, _Report, _Report]]:
    """The pairs from two documents that may be one incident, each with its evidence."""
    days = [date.fromisoformat(day[:10]) for day in written if day]
    is_same_news = likeness >= _SAME_NEWS_LIKENESS
    if len(days) == 2:
        is_same_news = abs((days[0] - days[1]).days) <= _SAME_NEWS_DAYS
    of_kind = defaultdict(list)
    for report in sorted(earlier, key=lambda report: report.salience):
        for kind in report.kinds:
            of_kind[kind].append(report)
    for second in later:
        candidates = {
            r.id: r for kind in sorted(second.kinds) for r in of_kind[kind][-_NEIGHBOURS:]
        }
        for first in candidates.values():
            if (evidence := _evidence(first, second)) >= (_WEAK if is_same_news else _STRONG):
                yield likeness * (evidence + first.salience + second.salience), first, second


def _evidence(first: _Report, second: _Report) -> float:
    """What two reports of one kind share, less what tells them apart."""
    if not _may_agree(first.date, second.date):
        return 0
    places = [_names(report.place or "") for report in (first, second)]
    return (
        bool(first.date and second.date)
        + (1 if places[0] & places[1] else -all(places))
        + bool(first.names & second.names)
        + _WEAK * bool(first.participants & second.participants)
        + _WEAK * (min(first.salience, second.salience) >= _CENTRAL)
    )


def _may_agree(first: str | None, second: str | None) -> bool:
    """Whether one date can lie within the other. A week is only held to its year."""
    if first is None or second is None:
        return True
    size = 4 if ("W" in first) != ("W" in second) else min(len(first), len(second))
    return first[:size] == second[:size]


def _write_joined(tables: TableFolder, groups: Iterable[_Joined]) -> None:
    cells: dict[int, tuple[int, str | None, str | None]] = {}
    for group in groups:
        ids = [report.id for report in group.reports.values()]
        places = Counter(report.place for report in group.reports.values() if report.place)
        place = max(places, key=lambda p: (bool(_names(p)), places[p], -len(p), p), default=None)
        cells |= dict.fromkeys(ids, (min(ids), group.date, place))
    columns, schema = ["joined_id", "joined_date", "joined_place"], tables.schema("incidents")
    partial = tables.file("incidents").with_suffix(".partial")
    with parquet_writer(partial, schema) as writer:
        for batch in tables.batches("incidents"):
            own = zip(*(batch[column].to_pylist() for column in columns), strict=True)
            rows = [cells.get(row[0], row) for row in own]
            for column, values in zip(columns, zip(*rows, strict=True), strict=True):
                at = schema.get_field_index(column)
                batch = batch.set_column(at, schema[at], pa.array(values, schema[at].type))
            writer.write_table(batch)
    partial.replace(tables.file("incidents"))
