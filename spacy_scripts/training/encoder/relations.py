"""What the encoder learns about events and how they relate: triggers, senses and causes."""

import random
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ...corpus.gold.answers import Row, read_set
from ...corpus.gold.coreference import read_labelled
from ...corpus.gold.files import CONLL, find_gold
from ...formats.pdtb import read_pdtb
from ...formats.relations import Characters, LabelledText
from .batches import Labels, Links, Span
from .entities import coreference_labels, token_span

_WORD = re.compile(r"\w+")
_UNSTATED = ("Implicit", "EntRel", "NoRel")
_PAIRS = 32
"""Pairs of sentences that are read together, as each other's negatives."""
_CAUSE_FIRST = {"xEffect": True, "xWant": True, "oEffect": True, "xIntent": False, "xNeed": False}


def gum(nlp: Language, gold: Path, split: str) -> Iterator[Labels]:
    """OntoGUM's coreference and GDTB's relations, which label the same texts."""
    folder = gold / "gum" / split
    files = find_gold([folder / "coref" / "conll"], CONLL)
    for file, document in zip(files, read_labelled(nlp, files, partial=False), strict=True):
        labels = coreference_labels(document)
        [relations] = read_pdtb(folder / "gdtb" / "pdtb" / "gold" / file.stem)
        _add_relations(labels, document.doc, relations)
        yield labels


def _add_relations(labels: Labels, doc: Doc, text: LabelledText) -> None:
    senses: dict[Span, str] = {}
    arguments = []
    for kind, names, arg1, arg2, connective, _ in text.relations:
        sense = ".".join(names[0].lower().split(".")[:3]) if names else kind
        if kind == "Explicit" and connective and arg1:
            senses |= {w: sense for span in connective for w in _words(labels.text, span)}
            arguments.append((connective[0], _head(doc, arg1)))
        elif kind in _UNSTATED and arg1 and arg2:
            pair = (arg1[0][0], arg1[-1][1]), (arg2[0][0], arg2[-1][1])
            labels.classes["implicit sense"].append((pair, sense))
    words = _words(labels.text)
    labels.classes["connective"] = [((word,), senses.get(word, "")) for word in words]
    labels.links["first argument"] = _pointers(arguments, words)


def causes(nlp: Language, answers: Path, name: str, split: str) -> Iterator[Labels]:
    """The cues, causes and effects of the Causal News Corpus or BECAUSE."""
    rows = read_set(answers, name, split)
    for doc, row in zip(nlp.pipe((row["text"] for row in rows), batch_size=8), rows, strict=True):
        labels, words = Labels(doc.text), _words(doc.text)
        covered: dict[str, set[Span]] = {"cause": set(), "effect": set(), "cue": set()}
        pairs = []
        for relation in row["relations"]:
            relation["cue"] = relation.get("signals") or relation.get("signal") or []
            parts = {part: _spans(relation[part]) for part in covered}
            for part, spans in parts.items():
                covered[part].update(word for span in spans for word in _words(doc.text, span))
            if parts["cause"] and parts["effect"]:
                pairs.append(
                    (_head(doc, parts["cause"]), _head(doc, parts["effect"]), parts["cue"])
                )
        for part, inside in covered.items():
            labels.classes[part] = [((word,), str(word in inside)) for word in words]
        labels.links = {
            "cause of": _pointers([(effect, cause) for cause, effect, _ in pairs], words),
            "cue's cause": _pointers([(cue[0], cause) for cause, _, cue in pairs if cue], words),
            "cue's effect": _pointers([(cue[0], effect) for _, effect, cue in pairs if cue], words),
        }
        yield labels


def noun_pairs(answers: Path, split: str) -> Iterator[Labels]:
    """SemEval-2010's causal pairs of nouns, and a third of its others."""
    for n, row in enumerate(read_set(answers, "semeval2010", split)):
        if row["is_causal"] or n % 3 == 0:
            labels = Labels(row["text"])
            labels.classes["nouns"] = [(tuple(_spans([row["e1"], row["e2"]])), row["relation"])]
            if row["is_causal"]:
                effect, cause = _spans([row["effect"], row["cause"]])
                labels.links["cause of"] = _pointers([(effect, cause)], _words(row["text"]))
            yield labels


def triggers(answers: Path, split: str) -> Iterator[Labels]:
    """EventStoryLine's triggers, and those among them that tell of one happening."""
    for row in read_set(answers, "eventstoryline", split):
        if not (events := row["events"]):
            continue
        marked = [row["sentences"][n] for n in sorted({event["sentence"] for event in events})]
        labels, spans = Labels(row["text"][: marked[-1][1]]), _spans(events)
        inside = {word for span in spans for word in _words(labels.text, span)}
        words = (word for sentence in marked for word in _words(labels.text, sentence))
        labels.classes["trigger"] = [((word,), str(word in inside)) for word in words]
        checked = row["coreference_checked_sentences"]
        linked = [event for event in events if event["in_ecb"] and event["sentence"] in checked]
        chain_of = {id_: chain[0] for chain in row["coreference"] for id_ in chain}
        chains = np.array([chain_of.get(event["id"], event["id"]) for event in linked])
        others, spans = ~np.eye(len(linked), dtype=bool), _spans(linked)
        labels.links["same event"] = Links(spans, spans, others, chains[:, None] == chains)
        yield labels


def commonsense(folder: Path, name: str, split: str, limit: int) -> Iterator[Labels]:
    """Causes and their effects in e-CARE or ATOMIC, as sentences that are read apart."""
    pairs = list(filter(None, map(_cause_and_effect, read_set(folder, name, split))))
    pairs = random.Random(0).sample(pairs, min(limit, len(pairs)))
    for at in range(0, len(pairs), _PAIRS):
        text, parts = "", []
        for sentence in (sentence for pair in pairs[at : at + _PAIRS] for sentence in pair):
            parts.append((len(text), len(text) + len(sentence)))
            text += sentence + "\n"
        n = np.arange(len(parts))
        is_cause, others = n % 2 == 0, n[:, None] != n
        # An effect is offered its own cause as a result, and must refuse it.
        right = (n[:, None] // 2 == n // 2) & others
        links = {
            "result": Links(parts, parts, others, right & is_cause[:, None]),
            "reason": Links(parts, parts, others, right & ~is_cause[:, None]),
        }
        yield Labels(text, links=links, parts=parts)


def _cause_and_effect(row: Row) -> tuple[str, str] | None:
    if "premise" in row:
        pair, in_order = (row["premise"], row["choices"][row["answer_index"]]), row["ask_for"]
        return pair if in_order == "effect" else pair[::-1]
    if (in_order := _CAUSE_FIRST.get(row["relation"])) is None or not row["inference"].strip():
        return None
    pair = row["event"], row["inference"]
    return pair if in_order else pair[::-1]


def _spans(spans: Row | Iterable[Row]) -> list[Span]:
    return [
        (span["start"], span["end"]) for span in ([spans] if isinstance(spans, dict) else spans)
    ]


def _words(text: str, span: Sequence[int] = ()) -> list[Span]:
    return [word.span() for word in _WORD.finditer(text, *span)]


def _head(doc: Doc, spans: Characters) -> Span:
    """The head of the longest piece."""
    start, end = max(spans, key=lambda span: span[1] - span[0])
    span = doc.char_span(start, end, alignment_mode="expand")
    return token_span(doc, span.root.i) if span else (start, end)


def _pointers(pairs: list[tuple[Span, Span]], words: list[Span]) -> Links:
    """From the first span of each pair to the words that overlap its second."""
    starts, ends = np.array(words).reshape(-1, 2).T
    targets = np.array([target for _, target in pairs]).reshape(-1, 2)
    right = (starts < targets[:, 1:]) & (ends > targets[:, :1])
    return Links([query for query, _ in pairs], words, np.ones_like(right), right)
