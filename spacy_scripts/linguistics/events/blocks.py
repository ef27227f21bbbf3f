"""Part the paragraphs and list items that the parser has run together."""

from itertools import groupby

from .draft import Draft

_BULLETS = frozenset("-*•‣◦▪·–")
_MODIFIERS = frozenset({"det", "amod", "compound", "nummod", "poss", "nmod"})
_NOMINAL = frozenset({"NOUN", "PROPN", "PRON", "NUM", "ADJ"})


def separate_blocks(draft: Draft) -> None:
    """Cut each arc that crosses a blank line or a bullet, and rejoin what that leaves loose."""
    blocks = draft.blocks
    bullets = {
        i
        for i, word in enumerate(draft.words)
        if word in _BULLETS and (i == 0 or blocks[i - 1] != blocks[i] or word == "•")
    }
    for bullet in bullets:
        draft.retag(bullet, "PUNCT", "NFP")
    loose = [
        i
        for i, head in enumerate(draft.heads)
        if blocks[i] != blocks[head] or head in bullets or i in bullets
    ]
    labels = {i: draft.deps[i] for i in loose}
    draft.detach(loose)
    starts = [*draft.sentence_starts, len(draft)]
    words = (i for i in loose if draft.pos[i] not in ("PUNCT", "SPACE"))
    for (sentence, block), group in groupby(words, lambda i: (draft.sentences[i], blocks[i])):
        pieces = list(group)
        verb = _main_verb(draft, pieces[0], starts[sentence], starts[sentence + 1], block)
        if verb is not None:
            _rejoin(draft, verb, [i for i in pieces if i != verb], labels)


def _main_verb(draft: Draft, word: int, start: int, end: int, block: int) -> int | None:
    """The first verb without a head, in the part of a sentence that `word` stands in."""
    while word > start and draft.blocks[word - 1] == block:
        word -= 1
    for i in range(word, end):
        if draft.blocks[i] != block:
            break
        if draft.heads[i] == i and draft.pos[i] in ("VERB", "AUX"):
            return i
    return None


def _rejoin(draft: Draft, verb: int, pieces: list[int], labels: dict[int, str]) -> None:
    nouns: list[int] = []
    for word in reversed(pieces):
        follows = nouns and nouns[-1] - word <= 3 and (word < verb) == (nouns[-1] < verb)
        if follows and labels[word] in _MODIFIERS:
            draft.attach(word, nouns[-1], labels[word])
        elif draft.pos[word] in _NOMINAL:
            nouns.append(word)
        elif labels[word] == "prep" and word > verb:
            draft.attach(word, verb, "prep")
    before = [noun for noun in nouns if noun < verb]
    if before and draft.child(verb, "nsubj", "nsubjpass") is None:
        draft.attach(before[0], verb, "nsubj")
    if len(before) < len(nouns):
        _attach_object(draft, verb, nouns[-len(before) - 1])


def _root(draft: Draft, word: int) -> int:
    while draft.heads[word] != word:
        word = draft.heads[word]
    return word


def _attach_object(draft: Draft, verb: int, noun: int) -> None:
    previous = min([noun, *draft.children[noun]]) - 1
    if draft.deps[previous] in ("prep", "agent") and not draft.children[previous]:
        if _root(draft, previous) == verb:
            draft.attach(noun, previous, "pobj")
    elif previous == verb and draft.child(verb, "dobj", "attr") is None:
        is_state = draft.pos[noun] == "ADJ" and not draft.children[noun]
        draft.attach(noun, verb, "acomp" if is_state else "dobj")
