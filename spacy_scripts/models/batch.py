"""The one path from events to tensors, for training and for inference."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from ..annotations.records import EventTuple
from .vocabulary import UNKNOWN, Vocabulary, argument_words, predicate_words

Key = TypeVar("Key")


@dataclass(frozen=True)
class EventBatch:
    """N events, in which each distinct word, predicate and argument stands once.

    words: the U distinct words. The first is padding.
    word_ids (U,), predicate_ids (P,): ids in the vocabulary.
    predicate_words (P, L), argument_words (A, L): indices into `words`, padded with 0.
    predicate (N,): each event's row of `predicate_words`.
    subject, object (N,): each event's rows of `argument_words`.
    """

    events: Sequence[EventTuple]
    words: Sequence[str]
    word_ids: Tensor
    predicate_ids: Tensor
    predicate_words: Tensor
    argument_words: Tensor
    predicate: Tensor
    subject: Tensor
    object: Tensor


def make_batch(
    events: Sequence[EventTuple], vocabulary: Vocabulary, device: torch.device
) -> EventBatch:
    """Index at least one event."""
    predicates: dict[str, int] = {}
    arguments: dict[str | None, int] = {}
    words = {" ": 0}
    predicate = _index([event[0] for event in events], predicates)
    subject = _index([event[1] for event in events], arguments)
    object_ = _index([event[2] for event in events], arguments)
    in_predicates = pad([_index(predicate_words(p), words) for p in predicates])
    in_arguments = pad([_index(argument_words(a), words) for a in arguments])
    arrays = (
        [vocabulary.word_ids.get(word, UNKNOWN) for word in words],
        [vocabulary.predicate_ids.get(p, UNKNOWN) for p in predicates],
        in_predicates,
        in_arguments,
        predicate,
        subject,
        object_,
    )
    tensors = (torch.from_numpy(np.asarray(a, dtype=np.int64)).to(device) for a in arrays)
    return EventBatch(events, list(words), *tensors)


def pad(rows: Sequence[Sequence[int]], padding: int = 0) -> np.ndarray:
    """Rows of different lengths as one array."""
    lengths = np.array([len(row) for row in rows], dtype=np.int64)
    table = np.full((len(rows), lengths.max(initial=1)), padding, dtype=np.int64)
    table[np.arange(table.shape[1]) < lengths[:, None]] = list(chain.from_iterable(rows))
    return table


def _index(keys: Sequence[Key], known: dict[Key, int]) -> list[int]:
    return [known.setdefault(key, len(known)) for key in keys]
