"""Put questions to systems, and lay the results out as tables."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from tqdm import tqdm

from ..models.checkpoint import read_network
from ..models.language import LanguageModel
from ..reasoning.commonsense import scorer_of
from ..reasoning.language import LanguageScorer
from ..reasoning.scorer import Scorer
from ..reasoning.sentences import EventAverage, Statement, all_events
from ..scoring.answers import Answer, accuracy, answer_all
from ..scoring.questions import Question
from .precomputed import PrecomputedScorer

Tables = dict[str, list[dict[str, Any]]]

_TABLES = {
    "mcnc": "Narrative cloze",
    "mcns": "Narrative sequence and explanation",
    "mcne": "Narrative sequence and explanation",
    "next": "Next event given a relation",
    "relation": "Relation prediction and triplet classification",
    "unbalanced": "Relation prediction, unbalanced",
    "triplet": "Relation prediction and triplet classification",
}
_OTHER = "Other questions"
_BY_SOURCE = ("mcnc_paper", "mcnc_strict", "mcnc_authors", "ecare")


def load_scorer(
    weights: str, events: Sequence[Statement], device: str, language_model: str | None = None
) -> Scorer[Statement]:
    """A trained model as a system to ask about `events`."""
    network = read_network(weights)
    if network.commonsense:
        scorer = scorer_of(network)
    else:
        scorer = EventAverage(PrecomputedScorer(network, all_events(events), device))
    return LanguageScorer(scorer, LanguageModel(language_model)) if language_model else scorer


def run_systems(
    systems: Mapping[str, Callable[[], Scorer]], questions: Sequence[Question]
) -> dict[str, list[Answer]]:
    """Each system's answers. Only one system is built and held at a time."""
    answers = {}
    for name, build in systems.items():
        with tqdm(total=len(questions), desc=name, unit="question", leave=False) as progress:
            answers[name] = list(answer_all(build(), questions, progress.update))
    return answers


def tabulate(answers: Mapping[str, Sequence[Answer]]) -> Tables:
    """A row for each system: percentages with 95% intervals, under a row of counts."""
    cells: dict[str, dict[str, dict[str, list[Answer]]]] = defaultdict(
        lambda: defaultdict(lambda: defaultdict(list))
    )
    for system, found in answers.items():
        for answer in found:
            title = _TABLES.get(answer.measure.partition("_")[0], _OTHER)
            cells[title][system][answer.measure].append(answer)
            if answer.measure in _BY_SOURCE and answer.question.source:
                by_source = cells[f"{answer.measure} by source"]
                by_source[system][answer.question.source].append(answer)
    tables: Tables = {}
    for title, systems in cells.items():
        counts = {name: len(a) for columns in systems.values() for name, a in columns.items()}
        tables[title] = [{"system": "questions", **counts}] + [
            {"system": system, **{column: str(accuracy(a)) for column, a in columns.items()}}
            for system, columns in systems.items()
        ]
    return tables
