"""One process's batches, in an order that a resumed training can find its place in."""

import random
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count, islice

from spacy.language import Language
from spacy.training import Example
from thinc.api import fix_random_seed

from ..errors import InputError
from .corpus import StoryCorpus
from .team import Team


def reseed(*place: int) -> None:
    """Make all chance from here on depend only on `place`, so no random state need be saved."""
    fix_random_seed(zlib.crc32(repr(place).encode()))


@dataclass
class Batches:
    """This process's share of the corpus, epoch after epoch.

    As in spaCy, `max_epochs` is -1 to stream without end; any other holds the corpus in memory.
    `epoch` and `taken` say how far it has come. Set them to start from there.
    """

    nlp: Language
    corpus: Callable[[Language], Iterable[Example]]
    batcher: Callable[[Iterable[Example]], Iterable[list[Example]]]
    max_epochs: int
    seed: int
    team: Team
    epoch: int = 0
    taken: int = 0

    def __iter__(self) -> Iterator[list[Example]]:
        reseed(self.seed)
        held = list(self._share()) if self.max_epochs >= 0 else None
        epochs = range(self.epoch, self.max_epochs) if self.max_epochs > 0 else count(self.epoch)
        for self.epoch in epochs:
            reseed(self.seed, self.epoch)
            examples = self._share() if held is None else random.sample(held, len(held))
            for batch in islice(self.batcher(examples), self.taken, None):
                self.taken += 1
                yield batch
            if not self.taken:
                if self.team.leads:
                    raise InputError("The training corpus is empty.")
                yield []  # the corpus has fewer stories than there are processes
            self.taken = 0

    def _share(self) -> Iterable[Example]:
        if isinstance(self.corpus, StoryCorpus):
            return self.corpus(self.nlp, self.team.rank, self.team.size)
        return islice(self.corpus(self.nlp), self.team.rank, None, self.team.size)
