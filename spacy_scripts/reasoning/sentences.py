"""Plain sentences in place of events."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.entities import span_text
from ..annotations.labels import Relation
from ..annotations.records import EventTuple
from ..errors import PipelineError
from ..linguistics.events import extract_events
from ..linguistics.parse import Parse
from .english.conjugation import base_of, past
from .english.realisation import realise
from .scorer import Scorer

_HOSTS = ("en_core_web_sm", "en_core_web_md", "en_core_web_lg", "en_core_web_trf")
_LOADING = threading.Lock()


class Sentence(NamedTuple):
    """A sentence with its events, of which it has at least one."""

    text: str
    events: Sequence[EventTuple]


Statement = EventTuple | Sentence
"""What a scorer is asked about. A `str` becomes one by `read_sentence`."""


def text_of(statement: Statement) -> str:
    """A statement as a sentence."""
    return statement.text if isinstance(statement, Sentence) else _realise(statement)


def events_of(statement: Statement) -> Sequence[EventTuple]:
    """A statement's events."""
    return statement.events if isinstance(statement, Sentence) else [statement]


def is_sentence(text: str) -> bool:
    """One bare word is not: it is more likely part of a tuple that stands in place of a list."""
    return " " in text.strip() or text.endswith((".", "!", "?"))


@lru_cache(maxsize=1 << 12)
def read_sentence(text: str) -> Sentence:
    """Parse a text, with the smallest English pipeline that is installed."""
    return next(read_sentences([text]))


def read_sentences(texts: Iterable[str], nlp: Language | None = None) -> Iterator[Sentence]:
    """Parse many."""
    for doc in _parse(texts, nlp):
        yield Sentence(doc.text, (*_events(doc),) or (_guess_event(doc),))


def read_story(text: str) -> list[Sentence]:
    """The sentences of a text."""
    [doc] = _parse([text], None)
    return [read_sentence(span.text) for span in doc.sents]


class EventAverage(Scorer[Statement]):
    """Lets a scorer of events take sentences, each of which scores the mean of its events."""

    def __init__(self, scorer: Scorer[EventTuple]) -> None:
        self._scorer = scorer

    def pair_scores(
        self, heads: Sequence[Statement], tails: Sequence[Statement], relation: Relation
    ) -> np.ndarray:
        scores = self._scorer.pair_scores(all_events(heads), all_events(tails), relation)
        return means(means(scores, heads).T, tails).T

    def story_scores(
        self, story: Sequence[Statement], tails: Sequence[Statement], relation: Relation
    ) -> np.ndarray:
        return means(
            self._scorer.story_scores(all_events(story), all_events(tails), relation), tails
        )

    def relation_scores(self, head: Statement, tail: Statement) -> np.ndarray:
        pairs = [(a, b) for a in events_of(head) for b in events_of(tail)]
        return np.asarray(np.mean([self._scorer.relation_scores(*pair) for pair in pairs], axis=0))

    def similarity(self, first: Statement, second: Statement) -> float:
        pairs = [(a, b) for a in events_of(first) for b in events_of(second)]
        return float(np.mean([self._scorer.similarity(*pair) for pair in pairs]))


_realise = lru_cache(maxsize=1 << 14)(realise)


def all_events(statements: Sequence[Statement]) -> list[EventTuple]:
    """The statements' events, end to end."""
    return [event for statement in statements for event in events_of(statement)]


def means(rows: np.ndarray, statements: Sequence[Statement]) -> np.ndarray:
    """A row for each statement, given a row for each of `all_events`."""
    if len(rows) == len(statements):
        return rows
    edges = np.cumsum([len(events_of(statement)) for statement in statements])
    return np.array([part.mean(axis=0) for part in np.split(rows, edges[:-1])])


def _parse(texts: Iterable[str], nlp: Language | None) -> Iterator[Doc]:
    if nlp is None:
        with _LOADING:
            nlp = _host()
    return nlp.pipe(" ".join(text.encode(errors="replace").decode().split()) for text in texts)


def _events(doc: Doc) -> Iterator[EventTuple]:
    for record in extract_events(Parse(doc), ()):
        subject, object_ = (
            None if slot is None else span_text(doc[slice(*record.arguments[slot][1][:2])]).lower()
            for slot in (record.subject, record.object)
        )
        yield record.predicate, subject, object_


def _guess_event(doc: Doc) -> EventTuple:
    """Parsers take "Frank overslept" for a noun phrase. With no past tense, the root will do."""
    for token in doc[1:]:
        if (verb := base_of(token.text)) and past(verb) == token.text != verb:
            return verb, doc[: token.i].text.lower(), None
    return doc[:].root.lemma_.lower(), None, None


@cache
def _host() -> Language:
    for name in filter(spacy.util.is_package, _HOSTS):
        return spacy.load(name, exclude=["ner"])
    raise PipelineError(
        "Reading a sentence takes an English pipeline. Give events in its place, or install "
        "one: python -m spacy download en_core_web_sm"
    )
