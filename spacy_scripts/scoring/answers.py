"""Have a system answer questions, and sum up how it did."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..annotations.labels import DISCOURSE_RELATIONS, Relation
from ..errors import InputError
from ..reasoning.paths import greedy, transition_scores, viterbi
from ..reasoning.scorer import Scorer
from .cloze import AUTHORS
from .intervals import Estimate, bootstrap
from .links import UNBALANCED
from .questions import (
    ChoiceQuestion,
    OrderQuestion,
    Question,
    RatingQuestion,
    SequenceQuestion,
    SimilarityQuestion,
    TripletQuestion,
)

COPA = "copa"
THRESHOLD_TASK = "triplet_dev"
"""Triplets of this task are not scored: they set the thresholds for the others."""

_CONVERSE = {Relation.REASON: Relation.RESULT, Relation.RESULT: Relation.REASON}


class Answer(NamedTuple):
    """A system's prediction, and the credit between 0 and 1 that a `measure` gives it.

    Ratings are scored only as a set, and their credit is 0.
    """

    question: Question
    measure: str
    prediction: Any
    credit: float


def mark(question: Question, prediction: Any, measure: str | None = None) -> list[Answer]:
    """A prediction's credit by `measure`, or by all that suit it. `ValueError` if none does."""
    task, credits = question.task, {}
    match question, prediction:
        case ChoiceQuestion(), int() if (
            0 <= prediction < len({*question.groups} or question.candidates)
        ):
            credits = {task: float(prediction == question.answer)}
        case SimilarityQuestion() | OrderQuestion(), 0 | 1:
            credits = {task: float(prediction == 0)}
        case RatingQuestion(), int() | float():
            credits = {task: 0.0}
        case TripletQuestion(), bool():
            credits = {task: float(prediction == question.true)}
        case TripletQuestion(), list() if sorted(map(str, prediction)) == sorted(
            DISCOURSE_RELATIONS
        ):
            rank = prediction.index(question.relation) + 1
            kind = UNBALANCED if task == UNBALANCED else "relation"
            found = {"accuracy": rank == 1, "mrr": 1 / rank, "recall_at_4": rank <= 4}
            credits = {f"{kind}_{name}": float(credit) for name, credit in found.items()}
        case SequenceQuestion(), list() if len(prediction) == len(question.answers) - 1:
            right = np.equal(prediction, question.answers[:-1])
            credits = {measure or "mcns_viterbi" + _protocol(question): float(right.mean())}
    if not credits or (measure and measure not in credits):
        raise ValueError(f"{prediction!r} is no {measure or task} prediction for that question")
    return [Answer(question, m, prediction, c) for m, c in credits.items() if measure in (None, m)]


def answer_all(
    scorer: Scorer, questions: Sequence[Question], progress: Callable[[], Any] = lambda: None
) -> Iterator[Answer]:
    """Answer each question by every measure of its kind."""
    triplets = [question for question in questions if isinstance(question, TripletQuestion)]
    thresholds = fit_thresholds(scorer, [q for q in triplets if q.task == THRESHOLD_TASK])
    if not thresholds and not all(question.true for question in triplets):
        raise InputError(
            f'To classify triplets, give some the task "{THRESHOLD_TASK}": they set thresholds.'
        )
    for question in questions:
        match question:
            case ChoiceQuestion():
                yield answer_choice(scorer, question)
            case SequenceQuestion():
                yield from answer_sequence(scorer, question)
            case SimilarityQuestion():
                yield answer_similarity(scorer, question)
            case OrderQuestion():
                yield answer_order(scorer, question)
            case RatingQuestion():
                yield from mark(question, scorer.similarity(*question.pair))
            case TripletQuestion() if question.task != THRESHOLD_TASK:
                if question.true:
                    yield from answer_relation(scorer, question)
                if thresholds and question.task != UNBALANCED:
                    yield answer_triplet(scorer, question, thresholds)
        progress()


def answer_choice(scorer: Scorer, question: ChoiceQuestion) -> Answer:
    """Pick the candidate, or the group of them, with the highest score.

    COPA asks about causes, not about word order, so there a reason also counts as the
    converse result, and a result as the converse reason.
    """
    context, candidates, relation = question.context, question.candidates, question.relation
    scores = scorer.story_scores(context, candidates, relation)
    if question.task == COPA and relation in _CONVERSE:
        scores = scores + scorer.pair_scores(candidates, context, _CONVERSE[relation]).mean(axis=1)
    if question.groups:
        scores = np.bincount(question.groups, scores) / np.bincount(question.groups)
    return mark(question, _best(scores, question))[0]


def answer_sequence(scorer: Scorer, question: SequenceQuestion) -> Iterator[Answer]:
    """MCNS by Viterbi, greedy and skyline inference, and MCNE by Viterbi."""
    choices, answers = question.choices, question.answers
    transitions = transition_scores(scorer, [[question.start], *choices])
    gold = [question.start, *(step[i] for step, i in zip(choices, answers, strict=True))]
    skyline = [
        _best(scorer.story_scores(gold[: i + 1], step, Relation.COREF_NEXT), question)
        for i, step in enumerate(choices[:-1])
    ]
    paths = {
        "mcns_viterbi": viterbi(transitions),
        "mcns_greedy": greedy(transitions),
        "mcns_skyline": skyline,
        "mcne_viterbi": viterbi([*transitions[:-1], transitions[-1][:, [answers[-1]]]]),
    }
    for measure, path in paths.items():
        yield from mark(question, path[: len(choices) - 1], measure + _protocol(question))


def answer_similarity(scorer: Scorer, question: SimilarityQuestion) -> Answer:
    """Pick the closer pair: 0 is the similar one."""
    scores = [scorer.similarity(*pair) for pair in (question.similar, question.dissimilar)]
    return mark(question, _best(np.array(scores), question))[0]


def answer_order(scorer: Scorer, question: OrderQuestion) -> Answer:
    """Pick the likelier order: 0 is the question's."""
    pair = question.events()
    scores = [scorer.pair_scores([a], [b], question.relation)[0, 0] for a, b in (pair, pair[::-1])]
    return mark(question, _best(np.array(scores), question))[0]


def answer_relation(scorer: Scorer, question: TripletQuestion) -> Iterator[Answer]:
    """Rank the nine discourse relations for a true triplet's two events."""
    scores = scorer.relation_scores(question.head, question.tail)
    yield from mark(question, [DISCOURSE_RELATIONS[i] for i in np.argsort(-scores, kind="stable")])


def fit_thresholds(scorer: Scorer, questions: Sequence[TripletQuestion]) -> dict[Relation, float]:
    """For each relation, the score that best separates its true triplets from the false."""
    scored = defaultdict(list)
    for question in questions:
        score = _triplet_score(scorer, question, question.relation)
        scored[question.relation].append((score, question.true))
    thresholds = {}
    for relation, items in scored.items():
        scores, true = map(np.array, zip(*items, strict=True))
        options = np.unique(scores)
        right = ((scores > options[:, None]) == true).sum(axis=1)
        thresholds[relation] = float(options[right.argmax()])
    return thresholds


def answer_triplet(
    scorer: Scorer, question: TripletQuestion, thresholds: Mapping[Relation, float]
) -> Answer:
    """Call a triplet true if its score is above its relation's threshold."""
    score = _triplet_score(scorer, question, question.relation)
    return mark(question, score > thresholds.get(question.relation, 0.0))[0]


def accuracy(answers: Sequence[Answer]) -> Estimate:
    """The mean credit. Its interval resamples whole works, where questions name them."""
    if isinstance(answers[0].question, RatingQuestion):
        return _rank_correlation(answers)
    works: dict[str | int, list[float]] = defaultdict(list)
    for i, answer in enumerate(answers):
        works[answer.question.work or i].append(answer.credit)
    counts = [(sum(credits), len(credits)) for credits in works.values()]
    return bootstrap(counts, lambda total: total[0] / total[1])


def _rank_correlation(answers: Sequence[Answer]) -> Estimate:
    """Spearman's, times 100. The resamples keep the ranks of the whole set."""
    from scipy.stats import rankdata  # slow, and spaCy imports this module for every pipeline

    x = rankdata([answer.prediction for answer in answers])
    y = rankdata([a.question.rating for a in answers if isinstance(a.question, RatingQuestion)])

    def correlation(sums: np.ndarray) -> float:
        x, y, xx, yy, xy = sums[1:] / sums[0]
        return float((xy - x * y) / np.sqrt(max((xx - x * x) * (yy - y * y), 1e-9)))

    return bootstrap(np.stack([np.ones_like(x), x, y, x * x, y * y, x * y], axis=1), correlation)


def _protocol(question: Question) -> str:
    return AUTHORS if question.task.endswith(AUTHORS) else ""


def _triplet_score(scorer: Scorer, question: TripletQuestion, relation: Relation) -> float:
    return float(scorer.pair_scores([question.head], [question.tail], relation)[0, 0])


def _best(scores: np.ndarray, question: Question) -> int:
    """The highest score's index. A tie is a seeded guess, whatever the candidates' order."""
    tied = np.flatnonzero(~(scores < scores.max()))
    return int(tied[zlib.crc32(question.id.encode()) % len(tied)])
