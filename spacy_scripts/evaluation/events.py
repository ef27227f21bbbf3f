"""Run the event extractor over labelled documents, from their raw text, and tabulate."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.labels import Modality
from ..corpus.gold.aligned import join_words, parse_aligned
from ..errors import InputError
from ..formats.conllu import Treebank, read_conllu
from ..formats.litbank_events import read_litbank_events
from ..scoring.intervals import Estimate, bootstrap
from .event_arguments import ArgumentCounts, Slot, count_arguments, event_slots, textacy_slots
from .event_triggers import REALIS_RULES, count_label, count_realis, count_triggers, label_verbs
from .experiments import Tables


def evaluate_arguments(nlp: Language, files: Iterable[Path]) -> Tables:
    """Subjects and objects against CoNLL-U files; textacy's too, where it is installed."""
    treebanks = [treebank for file in files for treebank in _read_treebanks(file)]
    systems: dict[str, Callable[[Doc], Iterator[Slot]]] = {"spacy-scripts": event_slots}
    if find_spec("textacy"):
        systems["textacy"] = textacy_slots
    counts: dict[str, list[ArgumentCounts]] = {name: [] for name in systems}
    texts = ((*tree.text(), [word.form for word in tree.words]) for tree in treebanks)
    for treebank, aligned in zip(treebanks, parse_aligned(nlp, texts), strict=True):
        for name, slots in systems.items():
            counts[name].append(count_arguments(treebank.words, aligned, list(slots(aligned.doc))))
    rows = []
    for name, documents in counts.items():
        gold, found, claims, right, stated_claims, stated_right = np.transpose(documents)
        rows.append(
            {
                "system": name,
                "gold": int(gold.sum()),
                "found": share(found, gold),
                "given": int(claims.sum()),
                "precision": share(right, claims),
                "given in the clause": int(stated_claims.sum()),
                "their precision": share(stated_right, stated_claims),
            }
        )
    return {f"Subjects and objects of verbs ({len(treebanks)} documents)": rows}


def evaluate_triggers(nlp: Language, files: Iterable[Path]) -> Tables:
    """Triggers and modality against LitBank's event files."""
    gold = [[word for words in read_litbank_events(file) for word in words] for file in files]
    forms = [[word.form for word in words] for words in gold]
    parsed = parse_aligned(nlp, ((*join_words([words]), words) for words in forms))
    documents = [label_verbs(words, aligned) for words, aligned in zip(gold, parsed, strict=True)]
    found, triggers = np.transpose([count_triggers(verbs) for verbs in documents])
    return {
        f"Verbal triggers ({len(documents)} documents)": [
            {"gold": int(triggers.sum()), "found": share(found, triggers)}
        ],
        "Verbs whose event really happens": [
            _realis_row(rule, [count_realis(verbs, rule) for verbs in documents])
            for rule in REALIS_RULES
        ],
        "Events by modality": [
            _label_row(label, [count_label(verbs, label) for verbs in documents])
            for label in (*map(str, Modality), "negated")
        ],
    }


def _read_treebanks(file: Path) -> list[Treebank]:
    treebanks = list(read_conllu(file))
    if not any(word.head is not None for treebank in treebanks for word in treebank.words):
        raise InputError(f"{file}: the file has no dependency trees.")
    return treebanks


def _realis_row(rule: str, counts: Sequence[tuple[int, int, int]]) -> dict[str, Any]:
    right, guessed, gold = np.transpose(counts)
    return {
        "rule": rule,
        "verbs": int(guessed.sum()),
        "precision": share(right, guessed),
        "recall": share(right, gold),
        "F1": share(2 * right, guessed + gold),
    }


def _label_row(label: str, counts: Sequence[tuple[int, int]]) -> dict[str, Any]:
    real, events = np.transpose(counts)
    return {"label": label, "events": int(events.sum()), "real in LitBank": share(real, events)}


def share(parts: ArrayLike, wholes: ArrayLike) -> Estimate:
    """The ratio of two sums over documents."""
    return bootstrap(np.column_stack([parts, wholes]), lambda total: total[0] / max(total[1], 1))
