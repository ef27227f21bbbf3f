"""The small heads through which the encoder is tuned. They are thrown away afterwards."""

import copy
from collections import defaultdict
from collections.abc import Iterable, Iterator

import torch
from torch import Tensor, nn

from ...models.encoder.network import Encoder
from ...models.hardware import has_bfloat16
from .batches import Batch

_LINK_WIDTH = 128
_DISTANCES = 11
_DROPOUT = 0.15
_SIMILARITY = 4.0
"""The weight of keeping each sentence's vector near the pretrained one."""


class Probes(nn.Module):
    """An encoder with a head for each task in `batches`.

    Its lowest `frozen` layers stay as they are, so their output is computed once for a batch.
    """

    def __init__(self, encoder: Encoder, batches: Iterable[Batch], frozen: int) -> None:
        super().__init__()
        self.encoder, self._tuned = encoder, slice(frozen, None)
        encoder.requires_grad_(False).layers[self._tuned].requires_grad_(True)
        self._pretrained = [copy.deepcopy(encoder).requires_grad_(False)]
        names: dict[str, set[str]] = defaultdict(set)
        arity, linked = {}, set[str]()
        for batch in batches:
            linked.update(batch.links)
            for task, (spans, classes) in batch.classes.items():
                names[task].update(classes)
                arity[task] = spans.shape[1]
        self._rows = {
            t: {name: n for n, name in enumerate(sorted(names[t]))} for t in sorted(names)
        }
        self.classifiers = nn.ModuleDict(
            {t: nn.Linear(arity[t] * encoder.width, len(rows)) for t, rows in self._rows.items()}
        )
        self.linkers = nn.ModuleDict({task: _Linker(encoder.width) for task in sorted(linked)})

    def forward(self, batch: Batch) -> Iterator[tuple[str, Tensor]]:
        """Yield each task's mean loss."""
        device = self.encoder.positions.device
        with torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device)):
            if batch.below is None:
                batch.below = self.encoder(batch.windows, layers=slice(self._tuned.start)).half()
            below = batch.below.float()
            vectors = self.encoder(batch.windows, below=below, layers=self._tuned).float()
            if batch.is_sentences and batch.original is None:
                pretrained = self._pretrained[0].to(device)
                original = pretrained(batch.windows, below=below, layers=self._tuned)
                batch.original = _sentences(original.float(), batch)
        if batch.original is not None:
            cosines = nn.functional.cosine_similarity(_sentences(vectors, batch), batch.original)
            yield "similarity", _SIMILARITY * (1 - cosines.mean())
        totals = nn.functional.pad(vectors.cumsum(0), (0, 0, 1, 0))

        def pool(spans: Tensor) -> Tensor:
            starts, ends = spans[..., 0].to(device), spans[..., 1].to(device) + 1
            means = (totals[ends] - totals[starts]) / (ends - starts)[..., None]
            return nn.functional.dropout(means, _DROPOUT, self.training)

        for task, (spans, classes) in batch.classes.items():
            rows = torch.tensor([self._rows[task].get(name, 0) for name in classes], device=device)
            logits = self.classifiers[task](pool(spans).flatten(1))
            yield task, nn.functional.cross_entropy(logits, rows)
        for task, links in batch.links.items():
            queries, candidates, allowed, right = (tensor.to(device) for tensor in links)
            gaps = (queries[:, :1] - candidates[:, 0]) * (not batch.is_sentences)
            scores = self.linkers[task](pool(queries), pool(candidates), gaps)
            scores = nn.functional.pad(scores.masked_fill(~allowed, -1e4), (0, 1))
            right = torch.cat([right, ~right.any(1, keepdim=True)], 1)
            yield task, (scores.logsumexp(1) - scores.masked_fill(~right, -1e4).logsumexp(1)).mean()


class _Linker(nn.Module):
    """score = query . candidate + the query's preference for the distance between them"""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query, self.candidate = nn.Linear(width, _LINK_WIDTH), nn.Linear(width, _LINK_WIDTH)
        self.candidate.load_state_dict(self.query.state_dict())
        self.distance = nn.Linear(width, 2 * _DISTANCES + 1)

    def forward(self, queries: Tensor, candidates: Tensor, gaps: Tensor) -> Tensor:
        buckets = gaps.sign() * (gaps.abs() + 1).log2().long().clamp(max=_DISTANCES) + _DISTANCES
        products = self.query(queries) @ self.candidate(candidates).T
        return products / 2 + self.distance(queries).gather(1, buckets)


def _sentences(vectors: Tensor, batch: Batch) -> Tensor:
    return torch.stack(
        [part.mean(0) for part in vectors.split([len(w) + 2 for w in batch.windows])]
    )
