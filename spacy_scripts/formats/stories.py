"""Stories as JSON lines: the output of `extract`, and a way in for users' own chains."""

import json
import lzma
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..annotations.labels import DISCOURSE_RELATIONS
from ..annotations.records import EventTuple, normalise_event
from ..annotations.story import OBJECT, SUBJECT, Chain, Story
from ..atomic import write_atomic
from ..errors import InputError
from .locations import read_bytes
from .text import read_jsonl

FORMAT_VERSION = 1
REBUILD = "Run `spacy-scripts extract` again."

_SLOTS = {"subject": SUBJECT, "object": OBJECT}
_ROLES = {slot: role for role, slot in _SLOTS.items()}
_RELATIONS = {relation.value: relation for relation in DISCOURSE_RELATIONS}


def write_stories(path: Path, stories: Iterable[Story]) -> None:
    """Write an xz-compressed file with a story on each line."""
    lines = (
        json.dumps(
            {
                "version": FORMAT_VERSION,
                "id": story.id,
                "source": story.source,
                "work": story.work,
                "events": story.events,
                "headwords": story.headwords,
                "chains": [[(i, _ROLES[slot]) for i, slot in chain] for chain in story.chains],
                "links": story.links,
            },
            separators=(",", ":"),
        )
        + "\n"
        for story in stories
    )
    write_atomic(path, lzma.compress("".join(lines).encode(), preset=1))


def read_stories(path: Path) -> Iterator[Story]:
    """Yield a file's stories. One that gives only `events` is a single chain."""
    return _stories(read_jsonl(path), path)


def read_shard(path: Path) -> Iterator[Story]:
    """The stories that `write_stories` wrote, on any file system.

    The file is read and its checksum tested at once. Its lines are parsed on demand.
    """
    data = read_bytes(path, REBUILD)
    try:
        lines = lzma.decompress(data).splitlines()
    except lzma.LZMAError as error:
        raise InputError(f"{path}: the shard is damaged. {REBUILD}") from error
    return _stories(enumerate(lines, start=1), path)


def read_event(value: Any) -> EventTuple:
    """An event from JSON. Raises `ValueError` if it is none."""
    if (event := normalise_event(value)) is None:
        raise ValueError(f"expected [predicate, subject, object], not {json.dumps(value)}")
    return event


def _stories(records: Iterable[tuple[int, dict[str, Any] | bytes]], path: Path) -> Iterator[Story]:
    for number, record in records:
        try:
            fields = dict(json.loads(record)) if isinstance(record, bytes) else record
            yield _story(fields, f"{path.name}:{number}")
        except (KeyError, TypeError, ValueError) as error:
            cause = f"missing or unknown {error}" if isinstance(error, KeyError) else error
            raise InputError(f"{path}, line {number}: not a story ({cause}).") from error


def _story(record: dict[str, Any], default_id: str) -> Story:
    record = {key: value for key, value in record.items() if value is not None}
    if record.get("version", FORMAT_VERSION) > FORMAT_VERSION:
        raise ValueError(f"format {record['version']} is newer than this spacy-scripts")
    events = [read_event(event) for event in record["events"]]
    chains: list[Chain]
    if "chains" in record:
        chains = [[(i, _SLOTS[role]) for i, role in chain] for chain in record["chains"]]
    else:
        chains = [[(i, SUBJECT if event[1] else OBJECT) for i, event in enumerate(events)]]
    links = [(head, tail, _RELATIONS[name]) for head, tail, name in record.get("links", ())]
    used = {i for chain in chains for i, _ in chain} | {i for link in links for i in link[:2]}
    if not all(type(i) is int and 0 <= i < len(events) for i in used):
        raise ValueError("a chain or a link names an event that is not there")
    headwords = [(subject, object_) for subject, object_ in record.get("headwords", ())]
    if headwords and len(headwords) != len(events):
        raise ValueError("there must be as many pairs of headwords as events")
    if not all(isinstance(word, str | None) for pair in headwords for word in pair):
        raise ValueError("a headword must be a string or null")
    id_ = str(record.get("id", default_id))
    source, work = str(record.get("source", "")), str(record.get("work", id_))
    return Story(events, chains, links, headwords, id_, source, work)
