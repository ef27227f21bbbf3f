"""Turn-taking, as a hidden Markov model whose state is who speaks and to whom."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


class Moves(NamedTuple):
    """How likely each change of state is, from one turn to the next.

    answer: speaker and addressee swap. go_on: neither changes.
    pass_on: the addressee speaks to someone else. turn_to: the speaker does.
    cut_in: someone else speaks to the speaker. join_in: or to the addressee.
    start_over: both are new.
    """

    answer: float
    go_on: float
    pass_on: float
    turn_to: float
    cut_in: float
    join_in: float
    start_over: float


def decode(speaks: Array, hears: Array, presence: Array, moves: list[Moves]) -> Array:
    """The probability of each speaker and addressee, `(turns, people, people)`.

    `speaks` and `hears` are the likelihood of each turn's evidence, and `presence` is the
    distribution that a new participant is drawn from; all are `(turns, people)`. Person 0 is
    nobody known. `moves[t]` leads into turn `t`. This is the forward-backward algorithm.
    """
    others = 1 - np.eye(speaks.shape[1])
    others[0, 0] = 1
    evidence = speaks[:, :, None] * hears[:, None, :] * others
    forward = np.empty_like(evidence)
    state = np.outer(presence[0], presence[0])
    for t, (new, move) in enumerate(zip(presence, moves, strict=True)):
        if t:
            speaker, addressee = state.sum(axis=1), state.sum(axis=0)
            stays = move.pass_on * addressee + move.turn_to * speaker + move.start_over * new
            hearer = move.cut_in * speaker + move.join_in * addressee
            state = move.answer * state.T + move.go_on * state
            state += stays[:, None] * new + new[:, None] * hearer
        state = state * evidence[t]
        forward[t] = state = state / state.sum()
    future = np.ones_like(state)
    for t in range(len(moves) - 1, 0, -1):
        new, move, ahead = presence[t], moves[t], future * evidence[t]
        speaker, addressee = ahead @ new, new @ ahead
        was_speaker = move.turn_to * speaker + move.cut_in * addressee
        was_addressee = move.pass_on * speaker + move.join_in * addressee
        future = move.answer * ahead.T + move.go_on * ahead + move.start_over * (new @ speaker)
        future += was_speaker[:, None] + was_addressee
        future /= future.sum()
        forward[t - 1] *= future
    posterior: Array = forward / forward.sum(axis=(1, 2), keepdims=True)
    return posterior
