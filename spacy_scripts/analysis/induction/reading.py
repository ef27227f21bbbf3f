"""From annotated records to episodes, with the words that describe and quote them."""

import json
import re
import tempfile
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from spacy.lang.en.stop_words import STOP_WORDS
from tqdm import tqdm

from ...annotations.labels import Modality
from ...decoding import content_suffix
from ...errors import InputError
from ...formats.annotated import annotated_files, blame_record, read_annotated
from ...formats.files import JSONL_SUFFIXES
from ...models.vocabulary import headword
from .episodes import Action, Episode, Occurrence, Tense, story_episodes
from .happenings import Happenings, Names, Record

_REACH = 240
# How the words up to a trigger end if it is earlier than the rest: "had left", "for leaving".
_ADVERBS = r"(?:n['’]t)?(?:\s+(?:not|never|since|also|already|just|been|\w+ly))*\s+"
_GERUND = r"(?:being\s+\w+|\w+ing)"
_EARLIER = re.compile(
    rf"\b(?:(?:had|having){_ADVERBS}\w+|(?:after|by|for|of|to|with){_ADVERBS}{_GERUND})$"
)
_TENSE_REACH = 50

_progress = partial(tqdm, disable=None, leave=False, delay=1)


class Quote(NamedTuple):
    """The words around an event, where they start in the text, and its trigger within them.

    A record without its text gives only the event's own words, and no `start`.
    """

    text: str
    start: int | None
    trigger_start: int
    trigger_end: int


class Source(NamedTuple):
    """Where an episode is from. `quotes` and `details` have an item for each occurrence.

    `descriptions` are the protagonist's name and the nouns for it. A detail is another
    participant, as in "by police".
    """

    document: str
    title: str | None
    protagonist: str
    descriptions: Sequence[str]
    quotes: Sequence[Quote]
    details: Sequence[Sequence[str]]


class EpisodeFile:
    """The episodes of annotated files, kept in a temporary file so that they can be read again."""

    def __init__(self, paths: Iterable[Path], file: IO[str], names: Names) -> None:
        self._file = file
        self.documents = self.episodes = 0
        records = ((path, r) for path in annotated_files(paths) for r in _read(path))
        for path, record in _progress(records, desc="reading", unit=" documents"):
            with blame_record(path, record["id"]):
                found = record_episodes(record, names)
                lines = [f"{json.dumps(e)}\t{json.dumps(s)}\n" for e, s in found]
            file.writelines(lines)
            self.documents += 1
            self.episodes += len(lines)

    def __iter__(self) -> Iterator[Episode]:
        return (_episode(episode) for episode, _ in self._lines())

    def with_sources(self) -> Iterator[tuple[Episode, Source]]:
        """Each episode beside its source."""
        for episode, line in self._lines():
            source = Source(*json.loads(line))
            yield _episode(episode), source._replace(quotes=[Quote(*q) for q in source.quotes])

    def _lines(self) -> Iterator[list[str]]:
        self._file.seek(0)
        lines = _progress(self._file, desc="inducing", unit=" chains", total=self.episodes)
        return (line.split("\t") for line in lines)


@contextmanager
def read_episodes(paths: Iterable[Path], names: Names = None) -> Iterator[EpisodeFile]:
    """Read the output of `annotate` once. Its episodes last until the block ends."""
    with tempfile.TemporaryFile("w+", encoding="ascii") as file:
        yield EpisodeFile(paths, file, names)


def record_episodes(record: Record, names: Names = None) -> Iterator[tuple[Episode, Source]]:
    """The episodes of one document."""
    happenings = Happenings(record, names)
    title = (record.get("meta") or {}).get("title")
    entities = happenings.protagonists
    descriptions = list(map(_descriptions, entities))
    for number, episode in story_episodes(happenings.story):
        told = [happenings.telling(number, o.event) for o in episode.occurrences]
        occurrences = [
            occurrence._replace(tense=_tense(event, record.get("text") or ""))
            for occurrence, event in zip(episode.occurrences, told, strict=True)
        ]
        source = Source(
            document=record["id"],
            title=title if isinstance(title, str) else None,
            protagonist=entities[number]["name"],
            descriptions=descriptions[number],
            quotes=[_quote(event, record) for event in told],
            details=[_details(e, o.action.role) for e, o in zip(told, occurrences, strict=True)],
        )
        dated = happenings.dated([occurrence.event for occurrence in occurrences])
        yield episode._replace(occurrences=occurrences, dated=dated), source


def _read(path: Path) -> Iterator[Record]:
    try:
        yield from read_annotated([path])
    except InputError as error:
        if not path.is_file() or content_suffix(path) in JSONL_SUFFIXES:
            raise
        raise InputError(
            f"{error} If this is raw text, run `spacy-scripts annotate {path} --output annotated` "
            "and then `spacy-scripts induce annotated`."
        ) from error


def _episode(line: str) -> Episode:
    occurrences, *pairs = json.loads(line)
    return Episode([Occurrence(Action(*a), i, tense) for a, i, tense in occurrences], *pairs)


def _tense(event: Record, text: str) -> Tense:
    if event["modality"] == Modality.HYPOTHETICAL:
        return Tense.LATER
    start, end = event["trigger"]["start"], event["trigger"]["end"]
    words = text[max(start - _TENSE_REACH, 0) : end].lower()
    return Tense.EARLIER if _EARLIER.search(words) else Tense.PLAIN


def _descriptions(entity: Record) -> list[str]:
    found = {noun for mention in entity["mentions"] if (noun := _noun(mention["text"]))}
    head = headword(entity["name"])
    if head[:1].isupper() and head.lower() not in STOP_WORDS and head.lower() not in found:
        found.add(entity["name"])
    return sorted(found)


def _noun(phrase: str) -> str | None:
    """A phrase's head, unless it is a name, a number or a function word."""
    head = headword(re.sub(r"['’]s?$", "", phrase))
    return head if head.isalpha() and head.islower() and head not in STOP_WORDS else None


def _details(event: Record, own_role: str) -> list[str]:
    words = {"subject": "by", "object": "", "attribute": "as", "recipient": "to"}
    return [
        f"{words.get(role, role.replace('_', ' '))} {noun}".lstrip()
        for argument in event["arguments"]
        if (role := argument["role"]) not in (own_role, "time")
        and (noun := _noun(argument["span"]["text"]))
    ]


def _quote(event: Record, record: Record) -> Quote:
    start, end = event["trigger"]["start"], event["trigger"]["end"]
    text, sentences = record.get("text"), record.get("sentences")
    if not text or not sentences:
        subject, object_ = ((event[role] or {}).get("text", "") for role in ("subject", "object"))
        before, verb = f"{subject} ".lstrip(), event["predicate"].replace("_", " ")
        return Quote(f"{before}{verb} {object_}".rstrip(), None, len(before), len(before + verb))
    first, last = sentences[max(bisect_right(sentences, start, key=lambda s: s[0]) - 1, 0)]
    if last - first > 2 * _REACH:  # keep to whole words near the trigger
        if start - first > _REACH:
            first = text.find(" ", start - _REACH, start) + 1 or start
        if last - end > _REACH:
            last = max(text.rfind(" ", end, end + _REACH), end)
    return Quote(text[first:last], first, start - first, end - first)
