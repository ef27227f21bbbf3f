"""Contractions that the tokenizer or the tagger misreads."""

from .draft import Draft

_PARTICIPLES = ("VBN", "VBD")


def mend_contractions(draft: Draft) -> None:
    """Tell "had" from "would" in "'d", and put "wont" and "cant" together again."""
    for i in [i for i, word in enumerate(draft.lower) if word in ("'d", "nt")]:
        if draft.lower[i] == "'d":
            _mend_had(draft, i)
        elif i > 1 and draft.lower[i - 1] in ("wo", "ca"):
            _mend_wont(draft, i - 1)


def _mend_had(draft: Draft, word: int) -> None:
    """The form of the next verb decides: "she'd left", but "she'd leave" and "she'd have left"."""
    head = draft.heads[word]
    if draft.deps[word] not in ("aux", "auxpass") or head < word:
        return
    later = (i for i in draft.children[head] if word < i < head and draft.deps[i].startswith("aux"))
    verb = next(later, head)
    if draft.tags[verb] in _PARTICIPLES or draft.lower[verb] != draft.lemmas[verb]:
        draft.retag(word, "AUX", "VBD", "have")
        draft.retag(verb, draft.pos[verb], "VBN")
    elif draft.tags[verb] == "VB":
        draft.retag(word, "AUX", "MD", "would")


def _mend_wont(draft: Draft, first: int) -> None:
    """After "be" or a determiner these are words of their own, which deny nothing."""
    before = first - 1 - (draft.lower[first - 1] in ("not", "n't", "never"))
    is_adjective = draft.lemmas[before] == "be" and draft.lower[first + 2 : first + 3] == ["to"]
    is_noun = draft.lower[before] in ("the", "his", "her", "my", "their", "our", "your", "its")
    if is_adjective:
        verb = draft.heads[first + 2]
        for part in (first, first + 1):
            if not draft.children[part]:
                draft.attach(part, before, "advmod")
                draft.retag(part, "ADV", "RB")
        if draft.heads[verb] == before:
            draft.attach(verb, before, "xcomp")
    elif is_noun and not draft.children[first + 1]:
        draft.attach(first + 1, first, "compound")
        draft.retag(first, "NOUN", "NN")
        draft.retag(first + 1, "NOUN", "NN")
