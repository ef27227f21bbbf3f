"""The scripts of annotated documents, with their roles and passages, as plain JSON types."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

from .episodes import Action, Episode, Tense
from .evaluation import cross_validate
from .happenings import Names
from .reading import Quote, Source, read_episodes
from .scripts import MIN_COUNT, Induction, Matcher, Script

FORMAT_VERSION = 1

_PROTAGONISTS_SHOWN, _PARTICIPANTS_SHOWN = 6, 4
_WORDS_COUNTED = 2000
# Any two steps may meet by chance. A script recurs if some chains go further.
_LONG = 3
_FRAGMENT = 50  # characters, below which a sentence says too little to be an example

_Ranked = list[tuple[tuple[int, ...], dict[str, Any]]]


def find_scripts(
    paths: Iterable[Path], *, top: int, min_chains: int, passages: int, names: Names = None
) -> dict[str, Any]:
    """The `top` scripts that at least `min_chains` chains follow, each with some `passages`."""
    with read_episodes(paths, names) as episodes:
        scripts = Induction(episodes, min(MIN_COUNT, min_chains)).scripts
        tallies, match = [_Tally(script, passages) for script in scripts], Matcher(scripts)
        for episode, source in episodes.with_sources():
            found = match(occurrence.action for occurrence in episode.occurrences)
            if found and len({*found[1].values()}) > 1:
                tallies[found[0]].add(episode, source, found[1])
    recurring = [tally for tally in tallies if tally.chains >= min_chains and tally.long_chains]
    recurring.sort(key=lambda tally: -tally.chains * tally.script.cohesion**2)
    return {
        "version": FORMAT_VERSION,
        "documents": episodes.documents,
        "chains": episodes.episodes,
        "found": len(recurring),
        "scripts": [tally.describe() for tally in recurring[:top]],
    }


def evaluate_scripts(paths: Iterable[Path], names: Names = None) -> dict[str, list[dict[str, Any]]]:
    """Tables of how well the scripts hold for documents that are left out."""
    with read_episodes(paths, names) as episodes:
        return cross_validate(lambda: ((s.document, e) for e, s in episodes.with_sources()))


class _Words(Counter[str]):
    """The commonest of any number of words, in bounded memory."""

    def add(self, words: Iterable[str]) -> None:
        self.update(set(words))
        if len(self) > _WORDS_COUNTED:
            for word, _ in self._ranked()[_WORDS_COUNTED // 2 :]:
                del self[word]

    def recurring(self, limit: int | None, least: int = 2) -> list[dict[str, Any]]:
        return [{"text": w, "chains": n} for w, n in self._ranked()[:limit] if n >= least]

    def _ranked(self) -> list[tuple[str, int]]:
        return sorted(self.items(), key=lambda item: (-item[1], item[0]))


class _Tally:
    """What the chains that follow one script say of it."""

    def __init__(self, script: Script, passages: int) -> None:
        self.script = script
        self.chains = self.long_chains = self._documents = 0
        self._last_document: str | None = None
        self._protagonists = _Words()
        self._told = [0 for _ in script.steps]
        self._predicates = [_Words() for _ in script.steps]
        self._details = [_Words() for _ in script.steps]
        self._optional: Counter[Action] = Counter()
        self._limit = passages
        self._examples: list[_Ranked] = [[] for _ in script.steps]
        self._passages: _Ranked = []

    def add(self, episode: Episode, source: Source, places: Mapping[Action, int]) -> None:
        """Count a chain, given the step of each action that is in the script."""
        told: dict[int, list[int]] = {}
        for i, occurrence in enumerate(episode.occurrences):
            if occurrence.action in places:
                told.setdefault(places[occurrence.action], []).append(i)
        self.chains += 1
        self.long_chains += len(told) >= _LONG
        self._documents += source.document != self._last_document
        self._last_document = source.document
        self._protagonists.add(source.descriptions)
        for step, positions in told.items():
            self._told[step] += 1
            self._predicates[step].add(episode.occurrences[i].action.predicate for i in positions)
            self._details[step].add(detail for i in positions for detail in source.details[i])
            first = episode.occurrences[positions[0]]
            self._offer_example(step, source, source.quotes[positions[0]], first.tense)
        self._optional.update({o.action for o in episode.occurrences} & {*self.script.optional})
        self._offer(source, {step: source.quotes[at[0]] for step, at in told.items()})

    def describe(self) -> dict[str, Any]:
        """The script, without any step that none of its chains has."""
        kept = [step for step, count in enumerate(self._told) if count]
        passages = [passage for _, passage in self._passages]
        quoted = [*passages, *(passage for found in self._examples for _, passage in found)]
        for mark in (m for p in quoted for s in p["sentences"] for m in s["marks"]):
            mark["step"] = kept.index(mark["step"])
        agreement = self.script.agreement
        return {
            "chains": self.chains,
            "documents": self._documents,
            "cohesion": round(self.script.cohesion, 2),
            "order_agreement": None if agreement is None else round(agreement, 2),
            "protagonists": self._protagonists.recurring(_PROTAGONISTS_SHOWN),
            "steps": [self._step(step) for step in kept],
            "arrows": [
                {"from": kept.index(first), "to": kept.index(second), "chains": chains}
                | {"agreement": round(share, 2)}
                for first, second, chains, share in self.script.arrows
                if first in kept and second in kept
            ],
            "optional": [
                {"text": str(action), "chains": self._optional[action]}
                for action in sorted(self.script.optional, key=lambda a: -self._optional[a])
            ],
            "passages": passages,
        }

    def _step(self, step: int) -> dict[str, Any]:
        predicates = self._predicates[step].recurring(limit=None, least=1)
        leader = self.script.steps[step][0]
        own = {action.predicate for action in self.script.steps[step] if action.role == leader.role}
        predicates.sort(key=lambda predicate: predicate["text"] not in own)  # verbs before nouns
        action = (
            Action(predicates[0]["text"], leader.role) if predicates[0]["text"] in own else leader
        )
        return {
            "label": str(action),
            "role": action.role,
            "chains": self._told[step],
            "predicates": predicates,
            "participants": self._details[step].recurring(_PARTICIPANTS_SHOWN),
            "passages": [passage for _, passage in self._examples[step]],
        }

    def _offer(self, source: Source, quotes: Mapping[int, Quote]) -> None:
        """Keep the passages with the most steps, then the best order, then the fewest words.

        A document has one passage for a protagonist, and each sentence is quoted once.
        """
        reversals = sum(first > second for first, second in combinations(quotes, 2))
        self._keep(self._passages, (-len(quotes), reversals), source, quotes)

    def _offer_example(self, step: int, source: Source, quote: Quote, tense: int) -> None:
        """Keep for a step the shortest whole sentences in which it has happened."""
        cost = (tense == Tense.LATER, len(quote.text) < _FRAGMENT)
        self._keep(self._examples[step], cost, source, {step: quote})

    def _keep(
        self, kept: _Ranked, cost: tuple[int, ...], source: Source, quotes: Mapping[int, Quote]
    ) -> None:
        sentences = _sentences(quotes)
        passage = {
            "document": source.document,
            "title": source.title,
            "protagonist": source.protagonist,
            "sentences": sentences,
        }
        length = sum(len(sentence["text"]) for sentence in sentences)
        ranked = sorted([*kept, ((*cost, length), passage)], key=lambda item: item[0])
        kept.clear()
        for item in ranked:
            if not any(_repeats(item[1], other) for _, other in kept):
                kept.append(item)
        del kept[self._limit :]


def _sentences(quotes: Mapping[int, Quote]) -> Sequence[dict[str, Any]]:
    """Each quoted sentence once, with a mark on each step's trigger."""
    marks: dict[tuple[str, int | None], list[dict[str, int]]] = {}
    for step, quote in quotes.items():
        mark = {"step": step, "start": quote.trigger_start, "end": quote.trigger_end}
        marks.setdefault((quote.text, quote.start), []).append(mark)
    return [{"text": text, "start": start, "marks": at} for (text, start), at in marks.items()]


def _repeats(ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> bool:
    if all(ours[key] == theirs[key] for key in ("document", "protagonist")):
        return True
    return any(a["text"] == b["text"] for a in ours["sentences"] for b in theirs["sentences"])
