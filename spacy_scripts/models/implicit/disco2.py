"""DISCO2 (Ji and Eisenstein 2015): arguments and their entities, composed over a tree."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ...errors import PipelineError
from ...linguistics.implicit.pairs import Pair
from ...linguistics.implicit.trees import BinaryTree, binarise
from .scorer import Labels, PairScorer
from .surface import SurfaceScorer
from .words import WordTable, WordVectors

_NOMINAL = frozenset({"NOUN", "PROPN", "PRON"})
_MODIFIERS = frozenset({"compound", "nmod", "amod"})
_CHOICES = {"composition": ("tree", "additive"), "entities": ("coreferent", "nouns", "none")}


class Forest(NamedTuple):
    """A pair's two trees, with their nodes in one numbering.

    `words` has each node's word, which for a branch is 0. `branches` has a row for each
    branch: node, left, right, height, depth. `entities` has rows of a node in each tree.
    """

    words: np.ndarray
    branches: np.ndarray
    roots: tuple[int, int]
    entities: np.ndarray
    surface: np.ndarray | None


class LowRankBilinear(nn.Module):
    """m^T A_y n for each label y, where A_y = a_y1 a_y2^T + diag(a_y3)."""

    def __init__(self, width: int, n_labels: int) -> None:
        super().__init__()
        # A_y starts at zero. Were both of its factors zero, neither would get a gradient.
        self.left = nn.Parameter(torch.randn(width, n_labels) / width**0.5)
        self.right = nn.Parameter(torch.zeros(width, n_labels))
        self.diagonal = nn.Parameter(torch.zeros(width, n_labels))

    def forward(self, m: Tensor, n: Tensor) -> Tensor:
        return (m @ self.left) * (n @ self.right) + (m * n) @ self.diagonal


class Disco2(PairScorer):
    """psi(y) = u_0(m)^T A_y u_0(n) + sum_ij d_i(m)^T B_y d_j(n) + beta_y . phi + b_y

    Upward, u_i = tanh(U [u_left; u_right]). Downward, d_0 = u_0 at the root and
    d_i = tanh(V [d_parent; u_sibling]). The sum is over pairs of coreferent mentions.
    """

    def __init__(
        self,
        labels: Labels,
        *,
        width: int,
        n_words: int,
        composition: str,
        entities: str,
        surface: Callable[[Labels], SurfaceScorer] | None,
        l2: float,
    ) -> None:
        super().__init__(Labels(labels.senses, ()))
        for name, value in (("composition", composition), ("entities", entities)):
            if value not in _CHOICES[name]:
                raise PipelineError(f"Unknown {name} {value!r}. Use: {', '.join(_CHOICES[name])}.")
        self.n_words, self.composition, self.entities, self.l2 = n_words, composition, entities, l2
        self.words = WordTable(width)
        bound = (6 / (2 * width)) ** 0.5
        self.up = nn.Parameter(torch.empty(2 * width, width).uniform_(-bound, bound))
        self.down = nn.Parameter(torch.empty(2 * width, width).uniform_(-bound, bound))
        self.of_arguments = LowRankBilinear(width, self.labels.width)
        self.of_entities = LowRankBilinear(width, self.labels.width)
        self.bias = nn.Parameter(torch.zeros(self.labels.width))
        self.surface = surface(self.labels) if surface else None

    def start(self, pairs: Sequence[Pair], vectors: Callable[[], WordVectors]) -> None:
        self.words.start(pairs, vectors(), self.n_words)
        if self.surface:
            self.surface.start(pairs, vectors)

    def describe(self) -> Any:
        return {"words": list(self.words.rows), "surface": self.surface and self.surface.describe()}

    def restore(self, description: Any, state: dict[str, Tensor]) -> None:
        self.words.restore(description["words"])
        if self.surface:
            self.surface.restore(description["surface"], {})

    def read(self, pair: Pair) -> Forest:
        first, second = (binarise(pair.parse, argument) for argument in pair.arguments)
        words: list[int] = []
        branches, starts = [], []
        for tree in (first, second):
            starts.append(len(words))
            branches.append(_levels(tree) + np.array([1, 1, 1, 0, 0]) * len(words))
            words += [*self.words.read(pair.parse, tree.tokens), *[0] * len(tree.branches)]
        nodes = [(first.phrases[i], second.phrases[j] + starts[1]) for i, j in self._aligned(pair)]
        return Forest(
            np.array(words),
            np.concatenate(branches),
            (starts[1] - 1, len(words) - 1),
            np.array(nodes, dtype=np.int64).reshape(-1, 2),
            self.surface.read(pair) if self.surface else None,
        )

    def forward(self, forests: Sequence[Forest]) -> Tensor:
        starts = np.cumsum([0, *(len(forest.words) for forest in forests[:-1])])
        shifted = list(zip(forests, starts, strict=True))
        branches = np.concatenate([f.branches + np.array([1, 1, 1, 0, 0]) * s for f, s in shifted])
        roots = self.ids(np.array([np.add(f.roots, s) for f, s in shifted]))
        up = self.words(self.ids(np.concatenate([forest.words for forest in forests])))
        for node, left, right in self._by_level(branches, 3):
            if self.composition == "additive":
                composed = up[left] + up[right]
            else:
                composed = torch.tanh(torch.cat([up[left], up[right]], 1) @ self.up)
            up = up.index_put_((node,), composed)
        scores = self.of_arguments(up[roots[:, 0]], up[roots[:, 1]]) + self.bias
        entities = self.ids(np.concatenate([f.entities + s for f, s in shifted]))
        if len(entities):
            down = self._downward(up, branches)
            owners = torch.repeat_interleave(self.ids([len(f.entities) for f in forests]))
            found = self.of_entities(down[entities[:, 0]], down[entities[:, 1]])
            scores = scores.index_add(0, owners, found)
        if self.surface:
            scores = scores + self.surface([forest.surface for forest in forests])
        return scores

    def penalty(self) -> Tensor | float:
        own = [self.up, self.down, *self.of_arguments.parameters(), *self.of_entities.parameters()]
        total = self.l2 * sum(weights.square().sum() for weights in own)
        return total + (self.surface.penalty() if self.surface else 0)

    def _downward(self, up: Tensor, branches: np.ndarray) -> Tensor:
        down = up.clone()  # right for the roots; every other node is overwritten
        for node, left, right in self._by_level(branches, 4):
            given = torch.cat([down[node].repeat(2, 1), up[torch.cat([right, left])]], 1)
            down = down.index_put_((torch.cat([left, right]),), torch.tanh(given @ self.down))
        return down

    def _by_level(self, branches: np.ndarray, column: int) -> list[tuple[Tensor, ...]]:
        """The nodes, left children and right children at each level, in rising order."""
        order = np.argsort(branches[:, column], kind="stable")
        sizes = np.unique(branches[:, column], return_counts=True)[1].tolist()
        return [level.unbind(1) for level in self.ids(branches[order, :3]).split(sizes)]

    def _aligned(self, pair: Pair) -> list[tuple[int, int]]:
        if self.entities != "nouns":
            return pair.coreferent() if self.entities == "coreferent" else []
        pos, deps = pair.parse.pos, pair.parse.deps
        first, second = (
            [i for i in argument.tokens if pos[i] in _NOMINAL and deps[i] not in _MODIFIERS]
            for argument in pair.arguments
        )
        return [(i, j) for i in first for j in second]


def _levels(tree: BinaryTree) -> np.ndarray:
    """A row for each branch: node, left, right, height, depth."""
    first = len(tree.tokens)
    heights = [0] * first
    for left, right in tree.branches:
        heights.append(max(heights[left], heights[right]) + 1)
    depths = [0] * len(heights)
    nodes = list(enumerate(tree.branches, start=first))
    for node, (left, right) in reversed(nodes):
        depths[left] = depths[right] = depths[node] + 1
    rows = [(node, *children, heights[node], depths[node]) for node, children in nodes]
    return np.array(rows, dtype=np.int64).reshape(-1, 5)
