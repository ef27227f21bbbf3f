"""Baselines that embed each event and compare by cosine, whatever the relation."""

import sys
import tempfile
from abc import abstractmethod
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from thinc.api import to_numpy

from ...annotations.labels import Relation
from ...annotations.records import EventTuple
from ...annotations.story import Story
from ...corpus.shards import available_cores
from ...errors import PipelineError
from ...models.transformer import PooledTransformer
from ...models.vocabulary import event_words, headword
from ...pipeline.host import load_word_vectors
from ...reasoning.scorer import Events, Scorer, cosines
from ..precomputed import EventTable
from .roles import guess_slots, typed_predicate

_SKIP_GRAM_WIDTH = 100


class _Cosine(Scorer):
    def pair_scores(self, heads: Events, tails: Events, relation: Relation) -> np.ndarray:
        vectors = self._embed(heads, [*heads, *tails])
        return cosines(vectors[: len(heads)], vectors[len(heads) :])

    @abstractmethod
    def _embed(self, story: Events, events: Events) -> np.ndarray: ...


class SummedVectors(_Cosine):
    """The sum of an event's word vectors, from a spaCy pipeline that has them."""

    def __init__(self, pipeline: str) -> None:
        self._vocab = load_word_vectors(pipeline)

    def _embed(self, story: Events, events: Events) -> np.ndarray:
        get = self._vocab.get_vector
        return np.array([sum(to_numpy(get(word)) for word in event_words(e)) for e in events])


class SentenceEncoder(_Cosine):
    """A pretrained sentence encoder's vector for "subject predicate object"."""

    def __init__(self, name: str, events: Events, device: str) -> None:
        transformer = PooledTransformer()
        transformer.fetch(name)
        self._table = EventTable(transformer.to(device).eval(), events)

    def _embed(self, story: Events, events: Events) -> np.ndarray:
        return np.asarray(self._table[events])


class SkipGram(_Cosine):
    """Word2vec over chains of typed predicates and headwords (Granroth-Wilding and Clark 2016).

    The last row of `vectors` is zero, and stands for anything unknown.
    """

    def __init__(self, stories: Iterable[Story]) -> None:
        if find_spec("gensim") is None:
            raise PipelineError("The skip-gram baselines need gensim: pip install gensim")
        from gensim.models import Word2Vec

        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "chains.txt"
            with path.open("w", encoding="utf-8", errors="replace") as file:
                for story in stories:
                    for chain in story.content_chains():
                        tokens = (t for i, slot in chain for t in _tokens(story.events[i], slot))
                        file.write(" ".join(filter(None, tokens)) + "\n")
            model = Word2Vec(
                vector_size=_SKIP_GRAM_WIDTH,
                sg=1,
                window=8,
                sample=1e-4,
                workers=available_cores(),
            )
            model.build_vocab(corpus_file=str(path))
            if len(model.wv):
                model.train(corpus_file=str(path), total_words=model.corpus_total_words, epochs=3)
            else:
                print("The corpus is too small for skip-gram vectors.", file=sys.stderr)
        self._rows: dict[str, int] = model.wv.key_to_index
        self.vectors = np.pad(model.wv.vectors, ((0, 1), (0, 0)))

    def rows(self, event: EventTuple, slot: int) -> list[int]:
        """The rows of the event's typed predicate, subject and object."""
        return [self._rows.get(token, len(self._rows)) for token in _tokens(event, slot)]

    def guess_rows(self, story: Events, events: Events) -> np.ndarray:
        """(N, 3): `rows` for events of a question."""
        return np.array(list(map(self.rows, events, guess_slots(story, events))))

    def _embed(self, story: Events, events: Events) -> np.ndarray:
        return np.asarray(self.vectors[self.guess_rows(story, events)].sum(axis=1))


def _tokens(event: EventTuple, slot: int) -> list[str]:
    return [typed_predicate(event, slot), *(headword(a) if a else "" for a in event[1:])]
