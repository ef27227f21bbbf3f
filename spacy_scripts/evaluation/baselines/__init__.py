"""Systems to set beside a model, on the same questions."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from ...annotations.story import Story
from ...errors import InputError
from ...reasoning.scorer import Events, Scorer
from ...reasoning.sentences import EventAverage
from ...training.corpus import read_split
from .counting import Bigram, ChainCounts, Frequency, Majority, Ppmi, Random, WordOverlap
from .event_comp import EventComp
from .vectors import SentenceEncoder, SkipGram, SummedVectors


@dataclass(frozen=True)
class Baselines:
    """Builds baselines by name. Those that learn read the training split of `stories`."""

    stories: Path | None
    word_vectors: str
    sentence_encoder: str
    device: str = "cpu"

    def select(self, names: Iterable[str], events: Events) -> dict[str, Callable[[], Scorer]]:
        """A builder for each name; "all" stands for every baseline.

        `events` are those that the baselines will be asked about.
        """
        builders: dict[str, Callable[[], Scorer]] = {
            "random": Random,
            "frequency": lambda: Frequency(self._counts),
            "majority": lambda: Majority(self._training()),
            "overlap": WordOverlap,
            "ppmi": lambda: Ppmi(self._counts),
            "bigram": lambda: Bigram(self._counts),
            "word-vectors": lambda: SummedVectors(self.word_vectors),
            "skip-gram": lambda: self._skip_gram,
            "event-comp": lambda: EventComp(self._skip_gram, self._training(), self.device),
            "minilm": lambda: SentenceEncoder(self.sentence_encoder, events, self.device),
        }
        wanted = list(names)
        if unknown := set(wanted) - {"all", *builders}:
            raise InputError(
                f"Unknown baseline '{min(unknown)}'. Use \"all\" or some of: {', '.join(builders)}."
            )
        chosen = builders if "all" in wanted else wanted
        return {name: partial(_reading, builders[name]) for name in chosen}

    @cached_property
    def _counts(self) -> ChainCounts:
        return ChainCounts(self._training())

    @cached_property
    def _skip_gram(self) -> SkipGram:
        return SkipGram(self._training())

    def _training(self) -> Iterator[Story]:
        if self.stories is None:
            raise InputError("A baseline that learns needs --stories, the output of `extract`.")
        return read_split(self.stories, "train")


def _reading(build: Callable[[], Scorer]) -> Scorer:
    return EventAverage(build())
