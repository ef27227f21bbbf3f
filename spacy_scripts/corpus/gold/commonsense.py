"""Commonsense sets as pairs of sentences in the past tense, whose people are John and Tom."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ...annotations.labels import Relation
from ...decoding import read_lines
from ...errors import InputError
from ...formats.text import filled_lines, read_jsonl
from ...reasoning.english.conjugation import base_of, past
from ...reasoning.english.realisation import as_sentence
from ...reasoning.english.roles import FIRST, OWNED, SECOND, Roles
from .answers import read_set, split_of

REASON, RESULT, NEXT = Relation.REASON, Relation.RESULT, Relation.COREF_NEXT


class Pair(NamedTuple):
    """A relation links `head` to `tail`, and not to `negative`. `source` is the kind of pair."""

    head: str
    tail: str
    relation: Relation
    source: str
    negative: str | None = None


# ATOMIC's relations: ours, the source, whom the inference is about, and its verb if it lacks one.
_ATOMIC = {
    "xIntent": (REASON, "intent", FIRST, "wanted to"),
    "xAttr": (REASON, "attribute", FIRST, "was"),
    "xNeed": (REASON, "need", FIRST, ""),
    "isAfter": (REASON, "need", FIRST, ""),
    "xEffect": (RESULT, "effect", FIRST, ""),
    "oEffect": (RESULT, "effect", SECOND, ""),
    "xReact": (RESULT, "reaction", FIRST, "felt"),
    "oReact": (RESULT, "reaction", SECOND, "felt"),
    "xWant": (NEXT, "wish", FIRST, ""),
    "oWant": (NEXT, "wish", SECOND, ""),
    "isBefore": (NEXT, "wish", FIRST, ""),
}
_EVENT2MIND = {"x_intents": "xIntent", "x_emotions": "xReact", "other_emotions": "oReact"}
_SPELLINGS = [
    (re.compile(pattern), right)
    for pattern, right in (
        (r"\b(person ?x|x|john)\b", FIRST),
        (r"\b(person ?y|y|tom)\b", SECOND),
        (r"\b(person ?z|z)\b|_+", "something"),
        (r"\b(the|an?|his|her|every) something", r"\1 thing"),
        (r" ?n't\b", " not"),
        (r" 's\b", "'s"),
        (r"\b(his ?/ ?her|his or her|their)\b", "his"),
        (r"\bher(?=" + OWNED.pattern + ")", "his"),
        (r"\b(them ?sel\w+|her ?self|him self|oneself)\b", "himself"),
    )
]
_WRITTEN_PER_DEV = 25
_ADVERB = re.compile(r"\w+ly|always|never|just|also|still|often|soon|then|now|ever")


def read_atomic(folder: Path, split: str) -> Iterator[Pair]:
    """ATOMIC, Event2Mind and ATOMIC 2020, which share their events and so their split."""
    rows = [
        (r["event"], r["relation"], [r["inference"]]) for r in read_set(folder, "atomic", split)
    ]
    more = [
        (row["event"], relation, row[field])
        for file in sorted((folder / "event2mind").glob("*.jsonl*"))
        for _, row in read_jsonl(file)
        for field, relation in _EVENT2MIND.items()
    ]
    for file in sorted((folder / "atomic2020").glob("*.jsonl*")):
        more += [(row["head"], row["relation"], row["tails"]) for _, row in read_jsonl(file)]
    for event, relation, inferences in more:
        event = event.replace("PersonX", FIRST).replace("PersonY", SECOND).replace("___", "")
        if split_of(event) == split and relation in _ATOMIC:
            rows.append((event, relation, inferences))
    for event, name, inferences in rows:
        relation, source, subject, verb = _ATOMIC[name]
        head = _clause(re.sub(r" (?= |$)", " _", event), FIRST, "", True)
        if head and subject in head:
            for inference in inferences:
                tail = _clause(inference, subject, verb, SECOND in head)
                if tail and tail != head and not (relation is NEXT and " was " in tail):
                    yield Pair(head, tail, relation, source)


def read_ecare(folder: Path, split: str) -> Iterator[Pair]:
    """e-CARE's training set, of which a tenth of the premises are dev."""
    for row in read_set(folder, "ecare", "train"):
        if split_of(row["premise"]) == split:
            roles, answer = Roles([row["premise"]]), row["answer_index"]
            right, wrong = (roles.mark(row["choices"][i]) for i in (answer, 1 - answer))
            relation = REASON if row["ask_for"] == "cause" else RESULT
            yield Pair(roles.story[0], right, relation, "ecare", wrong)


def read_written(path: Path, split: str) -> Iterator[Pair]:
    """Lines of "event | reasons | results | next steps", each list parted by semicolons."""
    for number, line in filled_lines(read_lines(path)):
        if not line.startswith("#"):
            head, *lists = (part.strip() for part in line.split("|"))
            if len(lists) != 3:
                raise InputError(f"{path}, line {number}: expected an event and three lists.")
            if split_of(head, among=_WRITTEN_PER_DEV) != split:
                continue
            for relation, tails in zip((REASON, RESULT, NEXT), lists, strict=True):
                for tail in filter(None, map(str.strip, tails.split(";"))):
                    yield Pair(as_sentence(head), as_sentence(tail), relation, "written")


@cache
def _clause(phrase: str, subject: str, verb: str, has_second: bool) -> str | None:
    """A crowd worker's phrase as a sentence, or `None` if it has no verb where one should be."""
    text = phrase.lower().strip(" .!")
    for pattern, right in _SPELLINGS:
        text = pattern.sub(right, text)
    words = text.split()
    if words and words[0] in (FIRST, SECOND, "he", "she", "they"):
        named = words.pop(0)
        subject = named if named in (FIRST, SECOND) else subject
    elif words and words[0].endswith("ed") and not verb:
        return None  # "Punched" may be active or passive.
    words = words[words[:1] == ["to"] :]
    if verb in ("was", "felt"):
        words = words[bool(words) and base_of(words[0]) in ("be", "feel") :]
        words = [verb, *words] if 0 < len(words) < 4 else []
    else:
        words = _with_verb(words, verb)
    other = SECOND if subject == FIRST else FIRST
    text = " ".join([subject, *words]).replace(f"{subject}'s", "his")
    if has_second:
        text = re.sub(r"\b(him|her|them)\b", other, text)
    return as_sentence(text) if words and (has_second or SECOND not in text) else None


def _with_verb(words: list[str], governor: str) -> list[str]:
    """The words with their verb in the past tense, or after `governor`."""
    if len(words) > 2 and base_of(words[0]) == "do" and words[1] == "not":
        words = words[1:]
    start = int(len(words) > 1 and not base_of(words[0]) and bool(_ADVERB.fullmatch(words[0])))
    negated = words[:1] == ["not"]
    adverbs, words = words[:start], words[start + negated :]
    if not words or not (base := base_of(words[0])):
        return []
    if governor and base != "want":
        return ["did not want to" if negated else governor, *adverbs, base, *words[1:]]
    if negated:
        return ["was not" if base == "be" else f"did not {base}", *words[1:]]
    return [*adverbs, past(base), *words[1:]]
