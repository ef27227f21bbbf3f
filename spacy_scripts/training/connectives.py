"""Train the classifier behind `discourse_annotator`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from ..errors import InputError
from ..linguistics.discourse.arguments import arg1_options, arg2_options, is_plain
from ..linguistics.discourse.choices import Chooser, Feature, Option
from ..linguistics.discourse.clauses import Clauses
from ..linguistics.discourse.lexicon import Lexicon, Match
from ..linguistics.discourse.meaning import sense_options
from ..linguistics.discourse.relations import candidates
from ..linguistics.discourse.senses import level_two
from ..linguistics.discourse.usage import is_certain, usage_option
from ..linguistics.parse import Parse
from ..scoring.discourse import GoldRelation, argument_head

_PENALTIES = {"usage": 2.0, "arguments": 3.0, "sense": 6.0}
"""The strength of the L2 penalty for each kind of question, chosen on GUM."""
_MIN_COUNT = 2
_MIN_WEIGHT = 0.05

_Key = tuple[str, Feature]


class Question(NamedTuple):
    """A choice that the annotator has to make, and which of its options are right."""

    kind: str
    options: Sequence[Option]
    right: Sequence[bool]


def train_chooser(
    documents: Iterable[tuple[Parse, Sequence[GoldRelation]]], lexicon: Lexicon
) -> Chooser:
    """Fit the weights to parsed documents and their explicit relations."""
    questions = [
        question
        for parse, gold in documents
        for question in _questions(parse, gold, lexicon)
        if any(question.right) and not all(question.right)
    ]
    weights: dict[_Key, float] = {}
    for kind, penalty in _PENALTIES.items():
        of_kind = [question for question in questions if question.kind == kind]
        if not of_kind:
            raise InputError(
                f"The training files have no examples of connectives' {kind}. Give explicit "
                "relations with their connectives, arguments and senses."
            )
        weights |= _fit(of_kind, penalty)
    return Chooser.from_weights(weights)


def _questions(parse: Parse, gold: Sequence[GoldRelation], lexicon: Lexicon) -> Iterator[Question]:
    clauses = Clauses(parse)
    labels: dict[tuple[int, ...], list[GoldRelation]] = {}
    for label in gold:
        labels.setdefault(label.connective, []).append(label)
    taken: set[int] = set()
    for match, attached in candidates(clauses, lexicon):
        if not taken.isdisjoint(match.tokens):
            continue
        labelled = match.tokens in labels
        if not is_certain(clauses, match, attached):
            options = [usage_option(clauses, match, attached), Option((), ())]
            yield Question("usage", options, [labelled, not labelled])
        if labelled:
            taken.update(match.tokens)
            yield from _relation_questions(clauses, match, attached, labels[match.tokens])


def _relation_questions(
    clauses: Clauses, match: Match, attached: int, labels: Sequence[GoldRelation]
) -> Iterator[Question]:
    arg1 = argument_head(clauses.parse, labels[0].arg1, match.tokens)
    arg2 = argument_head(clauses.parse, labels[0].arg2, match.tokens)
    if arg1 is None or arg2 is None:
        return
    if arg1 == attached:  # Some labels put the connective's own clause first.
        arg1, arg2 = arg2, arg1
    choices = [(arg1_options(clauses, match, arg2), arg1)]
    if not is_plain(clauses, match, attached):
        choices.append((arg2_options(clauses, match, attached), arg2))
    for heads, right in choices:
        yield Question("arguments", list(heads.values()), [head == right for head in heads])
    senses = sense_options(clauses, match, arg1, arg2)
    # The lexicon settles a sense's direction, in which corpora differ.
    labelled = {level_two(sense) for label in labels for sense in label.senses}
    yield Question("sense", list(senses.values()), [level_two(s) in labelled for s in senses])


def _fit(questions: Sequence[Question], penalty: float) -> dict[_Key, float]:
    """Minimise -sum(log P(a right option)) + penalty * |w|^2 / 2."""
    options = [option for question in questions for option in question.options]
    keys = [list(product(option.tables, option.features)) for option in options]
    counts = Counter(key for row in keys for key in row)
    features = [key for key, count in counts.items() if count >= _MIN_COUNT]
    columns = {key: i for i, key in enumerate(features)}
    rows = [[columns[key] for key in row if key in columns] for row in keys]
    indices = [column for row in rows for column in row]
    matrix = csr_matrix(
        (np.ones(len(indices)), indices, np.cumsum([0, *map(len, rows)])),
        shape=(len(options), len(features)),
    )
    priors = np.array([option.prior for option in options])
    right = np.array([is_right for question in questions for is_right in question.right])
    owner = np.repeat(np.arange(len(questions)), [len(q.options) for q in questions])

    def loss(weights: NDArray[Any]) -> tuple[float, NDArray[Any]]:
        odds = np.exp(np.clip(matrix @ weights + priors, -50, 50))
        total, good = np.bincount(owner, odds), np.bincount(owner, odds * right)
        errors = odds / total[owner] - odds * right / good[owner]
        value = np.log(total / good).sum() + penalty * (weights @ weights) / 2
        return value, matrix.T @ errors + penalty * weights

    start = np.zeros(len(features))
    fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x
    rounded = fitted.astype(np.float16).tolist()
    return {f: w for f, w in zip(features, rounded, strict=True) if abs(w) >= _MIN_WEIGHT}
