"""Score induced scripts on documents that they were not induced from."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import trange

from ...errors import InputError
from ...scoring.intervals import bootstrap
from .episodes import Action, Episode
from .scripts import Induction, Matcher

Corpus = Callable[[], Iterable[tuple[str, Episode]]]
"""Gives every episode beside its document's id, each time that it is called."""

FOLDS = 5

_GUESSERS = ("scripts", "commonest actions", "commonest companions")
_ORDERS = ("scripts", "text order")


def cross_validate(corpus: Corpus) -> dict[str, list[dict[str, Any]]]:
    """Two tables, in which each fifth of the documents meets the scripts of the rest."""
    guesses: dict[str, NDArray[Any]] = defaultdict(lambda: np.zeros(2 + len(_GUESSERS)))
    orders: dict[str, NDArray[Any]] = defaultdict(lambda: np.zeros(1 + len(_ORDERS)))
    hidden = 0
    for fold in trange(FOLDS, desc="evaluating", unit="fold", disable=None, leave=False):
        scorer = _Scorer(_Rest(corpus, fold))
        for document, episode in corpus():
            if _fold(document) == fold:
                actions = {occurrence.action for occurrence in episode.occurrences}
                hidden += len(actions) if len(actions) > 1 else 0
                for hits in scorer.guesses(actions):
                    guesses[document] += (1, *hits)
                for hits in scorer.orders(episode):
                    orders[document] += (1, *hits)
    if not guesses:
        raise InputError("There is too little text to evaluate: no held-out chain meets a script.")
    counts = np.array(list(guesses.values()))
    rows, asked = _rows(_GUESSERS, list(counts[:, :-1])), counts[:, 0].sum()
    for i, row in enumerate(rows[1:], start=2):
        lead = bootstrap(counts[:, [0, 1, i]], lambda c: (c[1] - c[2]) / c[0])
        row["scripts' lead"] = f"{lead.value:.1f} ({lead.low:.1f} to {lead.high:.1f})"
    rows[0]["one script's steps alone, %"] = str(bootstrap(counts, lambda c: c[-1] / c[0]))
    share = f"{asked / hidden:.0%} of {hidden:,} are asked"
    return {
        f"A hidden action is among the guesses ({share})": rows,
        "Two steps are in the order that a connective states": (
            _rows(_ORDERS, list(orders.values()))
        ),
    }


@dataclass(frozen=True)
class _Rest:
    """The episodes outside a fold."""

    corpus: Corpus
    fold: int

    def __iter__(self) -> Iterator[Episode]:
        return (episode for document, episode in self.corpus() if _fold(document) != self.fold)


class _Scorer:
    """Whether the scripts of some episodes, and the baselines, are right about another."""

    def __init__(self, episodes: Iterable[Episode]) -> None:
        self._induction = Induction(episodes)
        self._match = Matcher(self._induction.scripts)

    def guesses(self, actions: set[Action]) -> Iterator[tuple[bool, ...]]:
        """Hide each action in turn. Every system guesses as many as the others' script has.

        The last answer is whether it is one of that script's steps.
        """
        index, together = self._induction.index, self._induction.counts.together
        for hidden in actions:
            rest = sorted(actions - {hidden})
            if found := self._match(rest):
                script = self._induction.scripts[found[0]]
                steps = {action for step in script.steps for action in step}.difference(rest)
                told = [index[action] for action in rest if action in index]
                hits = [hidden in self._induction.guess(rest, len(steps))]
                for counts in (together.diagonal().copy(), together[told].sum(0)):
                    counts[told] = -1
                    best = np.argsort(-counts, kind="stable")[: len(steps)].tolist()
                    hits.append(index.get(hidden) in best)
                yield *hits, hidden in steps

    def orders(self, episode: Episode) -> Iterator[tuple[bool, ...]]:
        """For each stated order of two steps of one script."""
        for positions in episode.stated:
            earlier, later = (episode.occurrences[i].action for i in positions)
            found = self._match((earlier, later))
            if found and len({*found[1].values()}) == 2:
                yield found[1][earlier] < found[1][later], positions[0] < positions[1]


def _fold(document: str) -> int:
    return zlib.crc32(document.encode(errors="replace")) % FOLDS


def _rows(systems: Sequence[str], documents: Sequence[NDArray[Any]]) -> list[dict[str, Any]]:
    """`documents` has each one's number of questions, then each system's right answers."""
    counts = np.array(documents).reshape(-1, 1 + len(systems))
    return [
        {
            "system": system,
            "questions": int(counts[:, 0].sum()),
            "right, %": str(bootstrap(counts[:, [0, i]], lambda c: c[1] / c[0]))
            if documents
            else "",
        }
        for i, system in enumerate(systems, 1)
    ]
