"""A component with heads: how they are loaded, trained and saved."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from functools import cache, cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import torch
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model, Optimizer, noop
from torch import nn

from ..data import BUNDLED, DATA, FAST
from ..errors import InputError, PipelineError
from ..linguistics.parse import Parse
from ..models import optimizers
from ..models.forks import guard_fork
from ..models.heads import SUFFIX, Head, build_head, heads_from_bytes, heads_to_bytes
from ..models.wrapper import set_network
from ..weights import Tensors, read_weights
from .layers import LayerPipe
from .saving import LOADING, SavedPipe

EXAMPLE_KEY = "spacy_scripts.example"
"""Where an Example's reference carries the name of a head, and one of that head's examples."""


class Bundled(NamedTuple):
    """A head's file in the package's data under each preset. `None` leaves its job to rules."""

    default: str | None
    fast: str | None = None


class HeadPipe(LayerPipe, SavedPipe):
    """A component whose heads are named in `bundled`. `spacy train` can train them.

    weights: "bundled", "fast", or a file or folder with some heads. The rest are the bundled.
    heads: the architecture of each head that is to be trained afresh.
    """

    bundled: ClassVar[Mapping[str, Bundled]] = {}
    optional_files = True

    def __init__(
        self,
        name: str | None = None,
        *,
        weights: str = BUNDLED,
        heads: Mapping[str, Model] | None = None,
    ) -> None:
        super().__init__(name, weights=weights)
        self._models = dict(heads or {})
        for head in self._models.keys() - self.bundled.keys():
            raise PipelineError(
                f"`{self.name}` has no head {head!r}. Its heads are: {', '.join(self.bundled)}."
            )
        self.model: Model = noop(*self._models.values())
        self._own: dict[str, Head] | None = {} if weights in (BUNDLED, FAST) else None
        self._weight_decay = 0.0

    def head(self, name: str) -> Any:
        """The head of this name, or `None` if the preset has none. It is read on first use."""
        guard_fork()
        if name in self.own_heads:
            return self.own_heads[name]
        file = getattr(self.bundled[name], self.preset)
        with LOADING:
            return file and _read_bundled(file)[name]

    @property
    def own_heads(self) -> dict[str, Head]:
        """The user's heads. They are read only now, as `spacy.load` may supply others first."""
        with LOADING:
            if self._own is None:
                self.read_heads(Path(self.weights))
        return self._own or {}

    def read_heads(self, path: Path) -> None:
        """Take the heads in a file, a folder or a saved pipeline."""
        files = self._files(path) or self._files(path / self.name) or [path]
        usual = next(iter(self._file_names.values()), f"head{SUFFIX}")
        self._unpack([read_weights(file, usual) for file in files], self._parts())

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Annotate each Doc alone, so that its results never depend on its neighbours."""
        return Pipe.pipe(self, stream, batch_size=batch_size)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Build each head in `heads`. Any other that has examples goes on from its weights."""
        examples = self._by_head(get_examples())
        for name in self._models.keys() - examples.keys():
            raise PipelineError(f"`{self.name}` has no examples for its head {name!r}.")
        if not examples:
            return
        if nlp is None:
            raise PipelineError(f"Initialise `{self.name}` with nlp.initialize(), or pass `nlp`.")
        config = nlp.config.interpolate()
        fresh = config["components"][self.name].get("heads", {})
        self._weight_decay = config["training"]["optimizer"].get("L2", 0.0)
        heads = {
            name: build_head(fresh[name], found) if name in fresh else deepcopy(self.head(name))
            for name, found in examples.items()
        }
        self._adopt(self.own_heads | {name: head for name, head in heads.items() if head})

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from the examples that are for our heads. Dropout is a setting of each head."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        for name, batch in self._by_head(examples).items():
            if (head := self.own_heads.get(name)) is None:
                raise PipelineError(
                    f"`{self.name}` cannot train its head {name!r}. Give its architecture in the "
                    "`heads` setting, and start with nlp.initialize()."
                )
            try:
                (loss := head.train().loss(batch)).backward()
            finally:
                head.eval()
            losses[self.name] += loss.item()
        if sgd:
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        """Step AdamW, with the rate and the clipping of spaCy's optimiser."""
        if self._own:
            optimizers.step(self._optimizers, sgd.learn_rate, sgd.grad_clip)

    def get_state(self) -> Tensors:
        """What the optimiser remembers, for a checkpoint."""
        return optimizers.get_state(self._optimizers)

    def set_state(self, state: Tensors) -> None:
        """The reverse of `get_state`."""
        optimizers.set_state(self._optimizers, state)

    @torch.no_grad()
    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """`NAME_score` for each head that has examples."""
        found = self._by_head(examples).items()
        return {f"{name}_score": float(self.head(name).score(held)) for name, held in found}

    @torch.no_grad()
    def calibrate(self, examples: Iterable[Example]) -> None:
        """Let each trained head fit its thresholds to held-out examples."""
        for name, held in self._by_head(examples).items():
            self.own_heads[name].calibrate(held)

    @torch.no_grad()
    def _annotate(self, doc: Doc, asked_by: str, parse: Parse) -> None:
        super()._annotate(doc, asked_by, parse)

    @cached_property
    def _optimizers(self) -> optimizers.Optimizers:
        heads = nn.ModuleList(head for _, head in sorted(self.own_heads.items()))
        return optimizers.adamw(heads, self._weight_decay) if heads else []

    def _adopt(self, heads: dict[str, Head]) -> None:
        for name in self._models.keys() & heads.keys():
            set_network(self._models[name], heads[name])
        self._own = heads
        self.__dict__.pop("_optimizers", None)

    @property
    def _file_names(self) -> dict[str, str]:
        return {name: name + SUFFIX for name in self.bundled}

    def _pack(self, parts: Sequence[str]) -> bytes:
        """The user's heads. The bundled ones are not saved: they follow the package."""
        heads = {name: self.own_heads[name] for name in parts if name in self.own_heads}
        return heads_to_bytes(heads) if heads else b""

    def _unpack(self, files: Sequence[tuple[bytes, str]], parts: Sequence[str]) -> None:
        heads: dict[str, Head] = {}
        for data, origin in files:
            heads |= heads_from_bytes(data, origin, f"`{self.name}`")
            for name in heads.keys() - self.bundled.keys():
                raise InputError(f"{origin}: this is the head {name!r}, which `{self.name}` lacks.")
        self._adopt({name: heads[name] for name in parts if name in heads})

    def _files(self, folder: Path) -> list[Path]:
        return [folder / name for name in self._file_names.values() if (folder / name).exists()]

    def _by_head(self, examples: Iterable[Example]) -> dict[str, list[Any]]:
        found = defaultdict(list)
        for example in examples:
            name, own = example.reference.user_data.get(EXAMPLE_KEY, ("", None))
            if name in self.bundled:
                found[name].append(own)
        return found


@cache
def _read_bundled(file: str) -> dict[str, Head]:
    return heads_from_bytes(*read_weights(DATA / file, file))
