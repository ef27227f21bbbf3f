"""Scorers around a frozen transformer, which is fetched by name and never saved."""

import zlib
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Self

import torch
from torch import Tensor

from ...errors import PipelineError
from ...linguistics.implicit.pairs import Pair
from ..pretrained import load_pretrained
from .scorer import Labels, PairScorer
from .words import WordVectors

_ROW = 200


class PretrainedScorer(PairScorer):
    """A subclass makes its own parts in `build`. `loading` is for `load_pretrained`."""

    loading: ClassVar[dict[str, Any]] = {}
    transformer: Any
    tokenizer: Any

    def __init__(self, labels: Labels, name: str) -> None:
        super().__init__(labels)
        self.name = name

    def build(self) -> None:
        """Make the parts that are trained."""
        raise NotImplementedError

    def start(self, pairs: Sequence[Pair], vectors: Callable[[], WordVectors]) -> None:
        self._fetch()
        self.build()

    def describe(self) -> Any:
        table = self.transformer.get_input_embeddings().weight[:256]
        return {"encoder": zlib.crc32(table.detach().cpu().numpy().tobytes())}

    def restore(self, description: Any, state: dict[str, Tensor]) -> None:
        self._fetch()
        self.build()
        if description["encoder"] != self.describe()["encoder"]:
            raise PipelineError(
                f"The transformer '{self.name}' is not the one that this classifier was "
                "trained with. Restore that one, or train again."
            )

    def borrowed(self) -> set[str]:
        trained = {name for name, p in self.transformer.named_parameters() if p.requires_grad}
        return {f"transformer.{name}" for name in self.transformer.state_dict().keys() - trained}

    def train(self, mode: bool = True) -> Self:
        """The transformer stays without dropout, which would cost a fifth of a CPU's time."""
        super().train(mode)
        self.transformer.eval()
        return self

    def pieces(self, text: str) -> list[int]:
        """The text's word pieces. A user's "<mask>" is text like any other."""
        settings = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        return list(self.tokenizer(text, **settings)["input_ids"])

    def states(self, sequences: Sequence[Sequence[int]]) -> list[Tensor]:
        """The transformer's first output for each sequence: `(n_pieces, width)`.

        Sequences share rows, with a mask that keeps them apart, so that little is padding.
        """
        rows = _pack([len(ids) for ids in sequences])
        first = getattr(self.transformer.base_model.embeddings, "padding_idx", -1) + 1
        cells = [
            [(id_, first + at, i) for i in row for at, id_ in enumerate(sequences[i])]
            for row in rows
        ]
        width, padding = max(map(len, cells)), (self.tokenizer.pad_token_id, first, -1)
        table = self.ids([row + [padding] * (width - len(row)) for row in cells])
        ids, positions, owners = table.unbind(2)
        apart = owners[:, None, :, None] != owners[:, None, None, :]
        mask = apart * torch.finfo(torch.float16).min
        hidden = self.transformer(input_ids=ids, position_ids=positions, attention_mask=mask)[0]
        order = [i for row in rows for i in row]
        found = hidden[owners >= 0].split([len(sequences[i]) for i in order])
        return [found[at] for at in sorted(range(len(order)), key=order.__getitem__)]

    def _fetch(self) -> None:
        self.transformer, self.tokenizer = load_pretrained(self.name, **self.loading)
        self.transformer.requires_grad_(False).eval()


def _pack(lengths: Sequence[int]) -> list[list[int]]:
    """Share the sequences among rows of about equal length, the longest first."""
    count = -(-sum(lengths) // max(_ROW, *lengths))
    rows: list[list[int]] = [[] for _ in range(count)]
    sizes = [0] * count
    for i in sorted(range(len(lengths)), key=lambda i: -lengths[i]):
        emptiest = sizes.index(min(sizes))
        rows[emptiest].append(i)
        sizes[emptiest] += lengths[i]
    return rows
