"""What the encoder learns about who is who: coreference, names of pronouns, and speakers."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ...corpus.gold.aligned import parse_aligned
from ...corpus.gold.coreference import Labelled, gold_chains, running_text
from ...corpus.gold.files import CONLL, find_litbank
from ...corpus.gold.pronouns import read_pronouns
from ...formats.conll_coref import read_conll_coref
from ...formats.litbank_events import read_litbank_events
from ...formats.text import read_jsonl
from ...linguistics.coreference.mentions import Mention, find_mentions
from ...linguistics.coreference.sources import mention_key
from ...linguistics.coreference.words import PRONOUNS
from ...linguistics.parse import Parse
from .batches import Labels, Links, Span

_THIRD_PERSON = ("he", "she", "it", "they")


def token_span(doc: Doc, i: int) -> Span:
    """The characters of a token."""
    return doc[i].idx, doc[i].idx + len(doc[i])


def coreference_labels(document: Labelled) -> Labels:
    """Antecedents, a name or noun for each pronoun, and the pronoun of each name or noun."""
    mentions, spans, entities = _mentions(document)
    labels = Labels(document.doc.text)
    marked = entities >= 0
    same = (entities[:, None] == entities) & marked
    known = marked if document.partial else np.ones_like(marked)
    earlier = np.tri(len(mentions), k=-1, dtype=bool)
    labels.links["antecedent"] = _links(spans, known, earlier, same)
    is_pronoun = np.array([mention.kind in PRONOUNS for mention in mentions], dtype=bool)
    named = is_pronoun & (same & ~is_pronoun).any(1)
    labels.links["name"] = _links(spans, named, np.ones_like(same) & ~is_pronoun, same)
    pronouns: dict[int, Counter[str]] = {entity: Counter() for entity in entities}
    for mention, entity in zip(mentions, entities, strict=True):
        if entity >= 0 and mention.kind in _THIRD_PERSON:
            pronouns[entity][mention.kind] += 1
    for mention, span, entity in zip(mentions, spans, entities, strict=True):
        task = "is a person or place" if document.partial else "corefers"
        labels.classes[task].append(((span,), str(entity >= 0)))
        if mention.kind not in PRONOUNS and pronouns[entity]:
            labels.classes["pronoun"].append(((span,), pronouns[entity].most_common(1)[0][0]))
    return labels


def litbank(nlp: Language, gold: Path, answers: Path, split: str) -> Iterator[Labels]:
    """Coreference, the events that really happen, and the speakers of quotations."""
    rows = read_jsonl(answers / "litbank_quotations" / "all.jsonl.xz")
    quoted = {row["id"]: row for _, row in rows}
    for file in find_litbank(gold / "litbank" / "coref", CONLL, split):
        [document] = read_conll_coref(file)
        _, offsets, words = text = running_text(file, document)
        [aligned] = parse_aligned(nlp, [text])
        labelled = Labelled(aligned.doc, gold_chains(document, aligned), partial=True)
        labels = coreference_labels(labelled)
        word_spans = [(at, at + len(word)) for at, word in zip(offsets, words, strict=True)]
        events = read_litbank_events(file.parent.with_name("events") / f"{file.stem}.tsv")
        for span, word in zip(word_spans, (w for line in events for w in line), strict=True):
            labels.classes["happened"].append(((span,), str(word.is_event)))
        row = quoted[file.stem]
        if quotes := row["quotations"]:
            _, spans, entities = _mentions(labelled)
            chain_of = {number: n for n, number in enumerate(document.numbers)}
            speakers = np.array([chain_of.get(q["speaker"].split("-")[-1], -2) for q in quotes])
            marks = [word_spans[row["text"].count(" ", 0, quote["start"])] for quote in quotes]
            right = speakers[:, None] == entities
            labels.links["speaker"] = Links(marks, spans, np.ones_like(right), right)
        yield labels


def pronouns(nlp: Language, answers: Path, name: str, split: str) -> Iterator[Labels]:
    """The name or noun that a pronoun of GAP or WinoBias stands for."""
    for doc, pronoun, right, wrong, _ in read_pronouns(nlp, answers, name, split):
        heads = [*right, *wrong]
        is_right = np.arange(len(heads))[None] < len(right)
        spans = [token_span(doc, head) for head in heads]
        link = Links([token_span(doc, pronoun)], spans, np.ones_like(is_right), is_right)
        yield Labels(doc.text, links={"name": link})


def _mentions(document: Labelled) -> tuple[list[Mention], list[Span], np.ndarray]:
    """Our mentions, their heads, and the entity of each: -1 if it is not marked."""
    mentions = [m for m in find_mentions(Parse(document.doc)) if m.kind != "coordination"]
    entity_of = {key: n for n, chain in enumerate(document.chains) for key in chain}
    entities = np.array([entity_of.get(mention_key(mention), -1) for mention in mentions])
    return mentions, [token_span(document.doc, mention.head) for mention in mentions], entities


def _links(spans: list[Span], asked: np.ndarray, allowed: np.ndarray, right: np.ndarray) -> Links:
    return Links([spans[i] for i in np.flatnonzero(asked)], spans, allowed[asked], right[asked])
