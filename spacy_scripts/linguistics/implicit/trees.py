"""An argument's dependency tree as a binary tree."""

from typing import NamedTuple

from ..parse import Parse, depths
from .pairs import Argument


class BinaryTree(NamedTuple):
    """Nodes are numbered: first the leaves, one for each token, then the branches.

    `branches` has the left and right child of each, after those of its children, so the
    last node is the root. `phrases` gives each token the highest node that it heads.
    """

    tokens: list[int]
    branches: list[tuple[int, int]]
    phrases: dict[int, int]


def binarise(parse: Parse, argument: Argument) -> BinaryTree:
    """Join each head to its right dependents and then to its left ones, nearest first.

    So a verb takes its objects before its subject, as in a constituency tree. Pieces whose
    head is outside the argument are joined from left to right.
    """
    tokens = list(argument.tokens)
    phrases = {token: leaf for leaf, token in enumerate(tokens)}
    branches: list[tuple[int, int]] = []

    def join(left: int, right: int) -> int:
        branches.append((left, right))
        return len(tokens) + len(branches) - 1

    for head in sorted(tokens, key=parse.cached(depths).__getitem__, reverse=True):
        children = [child for child in parse.children[head] if child in phrases]
        for child in (child for child in children if child > head):
            phrases[head] = join(phrases[head], phrases[child])
        for child in (child for child in reversed(children) if child < head):
            phrases[head] = join(phrases[child], phrases[head])
    root, *others = (
        phrases[i] for i in tokens if parse.heads[i] == i or parse.heads[i] not in phrases
    )
    for other in others:
        root = join(root, other)
    return BinaryTree(tokens, branches, phrases)
