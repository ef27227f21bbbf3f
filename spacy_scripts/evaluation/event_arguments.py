"""Score subjects and objects against a Universal Dependencies treebank."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ..annotations.events import Event
from ..corpus.gold.aligned import Aligned
from ..formats.conllu import Word

_ROLES = {
    "nsubj": "subject",
    "nsubj:xsubj": "subject",
    "obl:agent": "subject",
    "nsubj:pass": "object",
    "obj": "object",
}
_STATED = ("nsubj", "nsubj:pass", "obj")
_MAX_DEPTH = 4
_RELATIVE = ("who", "whom", "which", "that")


class Slot(NamedTuple):
    """A system's claim that `words` are the subject or the object of one of `verbs`.

    `stated` is false where the system supplies it from another clause.
    """

    verbs: Collection[int]
    role: str
    words: range
    stated: bool = True


class ArgumentCounts(NamedTuple):
    """How many gold arguments there are and were found; how many claims, and how many right."""

    gold: int
    found: int
    claims: int
    right: int
    stated_claims: int
    stated_right: int


def predicate_verbs(event: Event) -> list[Token]:
    """An event's trigger, and the other verbs of its predicate: "pay" in `refuse_pay`."""
    parts = event.predicate.split("_")
    top = event.trigger
    while top.dep_ == "xcomp" and not _spellings(top.head).isdisjoint(parts[:-1]):
        top = top.head
    verbs = [top]
    for verb in verbs:
        verbs += [
            child
            for child in verb.rights
            if child.dep_ in ("xcomp", "advcl") and not _spellings(child).isdisjoint(parts[1:])
        ]
    return list(dict.fromkeys([event.trigger, *verbs]))


def event_slots(doc: Doc) -> Iterator[Slot]:
    """The subject and the object of each event whose trigger is a verb."""
    for event in doc._.events:
        if event.trigger.pos_ != "VERB":
            continue
        verbs = [verb.i for verb in predicate_verbs(event)]
        for role, span in (("subject", event.subject), ("object", event.object)):
            if span is not None:
                yield Slot(verbs, role, range(span.start, span.end), _is_stated(span, verbs))


def textacy_slots(doc: Doc) -> Iterator[Slot]:
    """The same from textacy's triples, with its passives turned round as ours are."""
    from textacy.extract import subject_verb_object_triples

    for subject, verbs, object_ in subject_verb_object_triples(doc):
        passive = any(word.dep_ == "nsubjpass" for word in subject)
        roles = ("object", "subject") if passive else ("subject", "object")
        for role, words in zip(roles, (subject, object_), strict=True):
            yield Slot(tuple(verb.i for verb in verbs), role, range(words[0].i, words[-1].i + 1))


def count_arguments(
    words: Sequence[Word], aligned: Aligned, slots: Collection[Slot]
) -> ArgumentCounts:
    """Compare one document's slots with its gold tree.

    A gold argument is found if a slot of its verb, in its role, holds its head word. A slot
    is right if it holds a word that the tree, basic or enhanced, gives that verb in that role.
    """
    claimed = defaultdict(list)
    for slot in slots:
        for verb in slot.verbs:
            claimed[verb, slot.role].append(slot.words)
    allowed: dict[tuple[int, str | None], list[int]] = defaultdict(list)
    gold = found = 0
    for i, word in enumerate(words):
        if word.head is None:
            continue
        heads = [aligned.first[j] for j in (i, _antecedent(words, i))]
        for verb, label in ((word.head, word.deprel), *word.enhanced):
            role = _ROLES.get(label, "object" if label.startswith(("obl", "iobj")) else None)
            allowed[aligned.first[verb], role] += heads
        if word.deprel in _STATED and words[word.head].upos == "VERB":
            spans = claimed[aligned.first[word.head], _ROLES[word.deprel]]
            gold += 1
            found += any(head in span for span in spans for head in heads)
    verdicts = [
        any(head in slot.words for verb in slot.verbs for head in allowed[verb, slot.role])
        for slot in slots
    ]
    stated = [right for slot, right in zip(slots, verdicts, strict=True) if slot.stated]
    return ArgumentCounts(gold, found, len(verdicts), sum(verdicts), len(stated), sum(stated))


def _spellings(verb: Token) -> set[str]:
    return {verb.lemma_.lower(), verb.text.lower()}


def _is_stated(span: Span, verbs: Collection[int]) -> bool:
    head = span.root.head
    return head.i in verbs or (span.root.dep_ == "pobj" and head.head.i in verbs)


def _antecedent(words: Sequence[Word], i: int) -> int:
    """The noun that word `i` stands for if it is a relative pronoun, else `i`."""
    if words[i].form.lower() not in _RELATIVE:
        return i
    clause = words[i].head
    for _ in range(_MAX_DEPTH):  # "the book that she tried to make him read"
        if clause is not None and i < clause and words[clause].deprel in ("xcomp", "ccomp"):
            clause = words[clause].head
    if clause is None or clause < i or words[clause].deprel != "acl:relcl":
        return i
    noun = words[clause].head
    return i if noun is None else noun
