"""How good `predict` is: by the verbs that people wrote, by judgements, and by its speed."""

import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language

from ..annotations.labels import Relation
from ..annotations.story import LIGHT_PREDICATES
from ..corpus.gold.answers import Row, read_set
from ..errors import InputError
from ..formats.judgements import read_judgements
from ..reasoning.results import PLAUSIBLE
from ..reasoning.script_model import ScriptModel
from ..reasoning.sentences import Sentence, read_sentences
from ..scoring.intervals import bootstrap
from .experiments import Tables
from .inference_speed import sample_texts

_VERBS = 10
_JUDGED = 5
_COUNTED = 1500
_BANDS = (0.0, PLAUSIBLE, 0.6, 0.8, 1.01)
_TIMED = 30
_WORDS = 500


def verb_recall(model: ScriptModel, folder: Path, nlp: Language, size: int) -> Tables:
    """How often the verb of e-CARE's right answer is the verb of one of ten predictions.

    Premises that its training set has are left out, and so are answers with a light verb.
    """
    rows = [row for row in read_set(folder, "ecare", "test") if not row["premise_in_train"]]
    asked = list(_verbs(random.Random(0).sample(rows, min(size, len(rows))), nlp))
    counts = Counter(verb for _, verb in _verbs(read_set(folder, "ecare", "train")[:_COUNTED], nlp))
    frequent = {verb for verb, _ in counts.most_common(_VERBS)}
    premises = list(read_sentences((row["premise"] for row, _ in asked), nlp))
    hits = []
    for premise, (row, verb) in zip(premises, asked, strict=True):
        relation = Relation.REASON if row["ask_for"] == "cause" else Relation.RESULT
        hits.append(verb in {_verb(p.event[0]) for p in model.predict([premise], relation, _VERBS)})
    systems = {"model": hits, "the ten most frequent verbs": [v in frequent for _, v in asked]}
    return {
        f"The right verb among ten, on {len(asked):,} premises of e-CARE": [
            {"system": name, "recall": _share([[hit] for hit in found])}
            for name, found in systems.items()
        ],
        "Speed": [_speed(model, premises[:_TIMED], nlp)],
    }


def judged_predictions(model: ScriptModel, path: Path, nlp: Language) -> Tables:
    """The share of the top five that a file judges plausible, and the ones that it lacks."""
    verdicts: dict[tuple[str, Relation], dict[str, bool]] = defaultdict(dict)
    for story, relation, sentence, plausible in read_judgements(path):
        verdicts[story, relation][sentence] = plausible
    if not verdicts:
        raise InputError(f"{path}: the file has no judgements.")
    judged, unjudged = [], []
    stories = read_sentences((story for story, _ in verdicts), nlp)
    for told, ((story, relation), known) in zip(stories, verdicts.items(), strict=True):
        found = model.predict([told], relation, _JUDGED)
        judged.append([(p.confidence, known[p.sentence]) for p in found if p.sentence in known])
        unjudged += [
            {"story": story, "relation": relation.value, "prediction": p.sentence}
            for p in found
            if p.sentence not in known
        ]
    rows = [_band("any", judged)]
    for low, high in pairwise(_BANDS):
        within = [[j for j in some if j[0] is not None and low <= j[0] < high] for some in judged]
        rows.append(_band(f"{low:.1f}-{high:.1f}", within))
    tables = {f"The top five for {len(verdicts):,} stories": [r for r in rows if r["predictions"]]}
    return tables | ({"Not judged, and so not counted": unjudged} if unjudged else {})


def _band(name: str, judged: Sequence[Sequence[tuple[float | None, bool]]]) -> dict[str, Any]:
    confidences = [100 * c for some in judged for c, _ in some if c is not None]
    verdicts = [[verdict for _, verdict in some] for some in judged if some]
    return {
        "confidence": name,
        "predictions": sum(map(len, verdicts)),
        "mean confidence": float(np.mean(confidences)) if confidences else None,
        "plausible": _share(verdicts) if verdicts else None,
    }


def _share(groups: Sequence[Sequence[bool]]) -> str:
    return str(bootstrap([(sum(g), len(g)) for g in groups], lambda total: total[0] / total[1]))


def _verbs(rows: Sequence[Row], nlp: Language) -> Iterator[tuple[Row, str]]:
    answers = read_sentences((row["choices"][row["answer_index"]] for row in rows), nlp)
    for row, answer in zip(rows, answers, strict=True):
        if (verb := _verb(answer.events[0][0])) not in LIGHT_PREDICATES:
            yield row, verb


def _verb(predicate: str) -> str:
    return predicate.removeprefix("not_").partition("_")[0]


def _speed(model: ScriptModel, stories: Sequence[Sentence], nlp: Language) -> dict[str, float]:
    """CPU time. Each story is new to the model, which has to parse and encode it."""
    text = " ".join(" ".join(sample_texts([], _WORDS)).split()[:_WORDS])
    model.predict([stories[0].text])
    start = time.process_time()
    for story in stories:
        model.predict([f"Later, {story.text}"])
    middle = time.process_time()
    for _ in range(3):
        nlp(text)
    return {
        "milliseconds to predict": 1000 * (middle - start) / len(stories),
        f"to parse {_WORDS} words": 1000 * (time.process_time() - middle) / 3,
    }
