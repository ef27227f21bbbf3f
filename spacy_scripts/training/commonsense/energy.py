"""The loss that tunes the encoder's adapters and the energy on pairs of sentences."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from ...annotations.labels import Relation
from ...corpus.gold.commonsense import Pair
from ...models.commonsense.energy import SentenceEnergy
from ...models.encoder.network import Encoder
from ...models.hardware import has_bfloat16
from .pairs import group_of

_PER_HEAD = 5
_DEV_PAIRS = 500
_ORDERED = (Relation.REASON, Relation.RESULT, Relation.COREF_NEXT, Relation.ASYNCHRONOUS)


class PairTask:
    """An energy, with the encoder that has its adapters."""

    def __init__(self, energy: SentenceEnergy, encoder: Encoder) -> None:
        self._energy, self._encoder = energy, encoder

    def loss(self, batch: Sequence[Pair]) -> Tensor:
        """Cross-entropy of each tail among the batch's tails and negatives, and of each head.

        Taking both makes a score no higher for a common tail. A head's reasons are negatives
        for its results, and every pair has to beat its reverse.
        """
        texts = list(dict.fromkeys(t for p in batch for t in (p.head, p.tail, p.negative) if t))
        rows, vectors = {t: i for i, t in enumerate(texts)}, self._energy(self._encode(texts))
        heads, tails = torch.tensor([(rows[p.head], rows[p.tail]) for p in batch]).T
        is_head, is_tail = torch.zeros(2, len(texts), dtype=torch.bool)
        is_head[heads] = True
        is_tail[[rows[text] for p in batch for text in (p.tail, p.negative) if text]] = True
        backwards = torch.tensor([pair.relation is Relation.REASON for pair in batch])
        total = torch.zeros(())
        for relation in dict.fromkeys(pair.relation for pair in batch):
            own = torch.tensor([pair.relation is relation for pair in batch])
            h, t, alike = heads[own], tails[own], backwards == (relation is Relation.REASON)
            scores = self._energy.scores(vectors, vectors, relation)
            allowed = ~torch.eye(len(texts), dtype=torch.bool)
            allowed[heads[alike], tails[alike]] = False
            true = scores[h, t]
            for others, wrong in (
                (scores[h], allowed[h] & is_tail),
                (scores.T[t], allowed.T[t] & is_head),
            ):
                logits = torch.cat([true[:, None], others.masked_fill(~wrong, -torch.inf)], dim=1)
                total = total - logits.log_softmax(1)[:, 0].sum() / 2
            if relation in _ORDERED:
                total = total + F.softplus(scores[t, h] - true).sum()
        return total / len(batch)

    @torch.no_grad()
    def accuracies(self, pairs: Sequence[Pair]) -> dict[str, float]:
        """How often a pair of each group beats another tail, its negative and its reverse."""
        groups, wins = defaultdict(list), defaultdict(list)
        for pair in pairs:
            groups[group_of(pair)].append(pair)
        for group, found in groups.items():
            found = random.Random(0).sample(found, min(_DEV_PAIRS, len(found)))
            texts = list({t for p in found for t in (p.head, p.tail, p.negative) if t})
            vectors = dict(zip(texts, self._energy(self._encoder.embed(texts)), strict=True))
            for relation in {pair.relation for pair in found}:
                some = [pair for pair in found if pair.relation is relation]
                columns = zip(*((p.head, p.tail, p.negative or p.tail) for p in some), strict=True)
                heads, tails, negatives = (torch.stack([vectors[t] for t in c]) for c in columns)
                scores = self._energy.scores(heads, tails, relation)
                true = scores.diagonal()
                hard = true > self._energy.scores(heads, negatives, relation).diagonal()
                wins[f"{group} tail"].append((true[:, None] > scores).float().mean(1))
                wins[f"{group} negative"].append(hard[[bool(p.negative) for p in some]].float())
                if relation in _ORDERED[:2]:
                    reverse = self._energy.scores(tails, heads, relation).diagonal()
                    wins[f"{group} direction"].append((true > reverse).float())
        joined = {name: torch.cat(parts) for name, parts in sorted(wins.items())}
        return {name: float(found.mean()) for name, found in joined.items() if len(found)}

    def _encode(self, texts: Sequence[str]) -> Tensor:
        """`Encoder.embed`, with gradients."""
        encoder, frozen = self._encoder, -len(self._energy.adapters.layers)
        found = [encoder.pieces(text).ids for text in texts]
        order = sorted(range(len(texts)), key=lambda i: len(found[i]))
        windows = [found[i] for i in order]
        with torch.no_grad():
            below = encoder(windows, layers=slice(frozen))
        with torch.autocast(below.device.type, torch.bfloat16, has_bfloat16(below.device)):
            pieces = encoder(windows, below=below, layers=slice(frozen, None))
        lengths = torch.tensor([len(window) + 2 for window in windows])
        means = torch.segment_reduce(pieces.float().cpu(), "mean", lengths=lengths)
        return means[torch.tensor(order).argsort()]


def pair_batches(
    pairs: Sequence[Pair], shares: Mapping[str, float], size: int, rng: random.Random
) -> Iterator[list[Pair]]:
    """Endless batches of about `size` words, each from one group, drawn by the groups' shares.

    A head comes with several of its tails, and so is encoded once for all of them.
    """
    groups: dict[str, dict[str, list[Pair]]] = defaultdict(lambda: defaultdict(list))
    for pair in pairs:
        groups[group_of(pair)][pair.head].append(pair)
    names = [name for name in shares if name in groups]
    waiting: dict[str, list[list[Pair]]] = defaultdict(list)
    while True:
        [name] = rng.choices(names, [shares[name] for name in names])
        queue, batch, texts = waiting[name], [], set[str]()
        if not queue:
            for found in groups[name].values():
                found, parts = rng.sample(found, len(found)), -(-len(found) // _PER_HEAD)
                queue += (found[part::parts] for part in range(parts))
            rng.shuffle(queue)
        while queue and sum(text.count(" ") + 1 for text in texts) < size:
            batch += (found := queue.pop())
            texts.update(t for p in found for t in (p.head, p.tail, p.negative) if t)
        yield batch
