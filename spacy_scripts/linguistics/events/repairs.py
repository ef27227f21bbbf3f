"""Undo the commonest mistakes of the tagger and the parser, before events are read."""

from spacy.lang.en.stop_words import STOP_WORDS

from ..parse import Parse
from .attribution import REPORTING
from .blocks import separate_blocks
from .clauses import FEELINGS, PRESENTING
from .contractions import mend_contractions
from .draft import Draft
from .inflection import base_form, is_past
from .times import is_time

_NOUNS = ("NOUN", "PROPN")
_CLAUSES = frozenset({"ROOT", "conj", "relcl", "advcl", "ccomp"})
_SUSPECT = _CLAUSES | {"nsubj", "nsubjpass", "dobj", "acomp", "oprd", "prt"}
_GO = frozenset({"go", "goes", "going", "gone", "went"})
_PREFIXES = frozenset({"anti", "co", "de", "ex", "no", "non", "pre", "pro", "re", "un"})
_OPENERS = STOP_WORDS | frozenset(
    "soon later earlier instead forth away twice thereupon long far straight overall".split()
)


def repair(parse: Parse) -> Parse:
    """A corrected copy of the parse, in which no arc crosses a blank line or a bullet."""
    draft = Draft(parse)
    separate_blocks(draft)
    mend_contractions(draft)
    deps, pos, lower = draft.deps, draft.pos, draft.lower
    for i in [i for i, word in enumerate(lower[1:-1], 1) if word == "-"]:
        if lower[i - 1] in _PREFIXES:
            _join_prefix(draft, i)
    for i in [i for i, dep in enumerate(deps) if dep in _SUSPECT and pos[i] != "PRON"]:
        dep, has_agent = deps[i], lower[i + 1 : i + 2] == ["by"]
        if pos[i] == "VERB":
            if dep in ("acomp", "oprd") and lower[i] in FEELINGS and not has_agent:
                draft.retag(i, "ADJ", "JJ", lower[i])
            elif dep == "nsubj" and draft.tags[i] != "VBG" and draft.words[i].istitle():
                draft.retag(i, "PROPN", "NNP")
        elif dep in _CLAUSES and pos[i] != "AUX" and _is_mistagged_verb(draft, i):
            _make_verb(draft, i)
        elif dep == "acomp" and has_agent and is_past(lower[i]):
            draft.retag(i, "VERB", "VBN", base_form(lower[i]))  # "was thrilled by the news"
        elif dep == "ROOT" and pos[i] in _NOUNS:
            _promote_participle(draft, i)
        elif dep in ("ccomp", "prt", "oprd") and pos[i] != "AUX":
            _open_small_clause(draft, i)
    for i in [i for i, dep in enumerate(deps) if dep == "advmod" and draft.words[i].istitle()]:
        _mend_name(draft, i)
    for i in [i for i, word in enumerate(lower[:-1]) if word in _GO]:
        _mend_outing(draft, i)
    return draft


def _is_mistagged_verb(draft: Draft, word: int) -> bool:
    """Whether a word has a verb's dependents, or ends "The pipe burst." as a noun."""
    form = draft.words[word]
    if not (draft.children[word] and form.isalpha() and form.islower()):
        return False
    if draft.deps[word] == "conj" and draft.pos[draft.heads[word]] not in ("VERB", "AUX"):
        return False
    if draft.pos[word] in ("ADJ", "ADV") and (not is_past(form) or form in FEELINGS):
        return False
    if draft.child(word, "dobj") is not None:
        return draft.child(word, "det", "poss") is None
    if draft.tags[word] == "NNS" and draft.deps[word] == "ROOT":  # "She sings."
        subject = draft.child(word, "nsubj")
        return subject is not None and draft.lower[subject] in ("he", "she", "it")
    if not is_past(form) or draft.pos[word] not in (*_NOUNS, "ADJ"):
        return False
    if draft.child(word, "nsubj") is not None:
        return draft.deps[word] == "ROOT" or draft.pos[word] != "ADJ"
    follows_noun = draft.heads[word - 1] == word and draft.pos[word - 1] in _NOUNS
    return follows_noun and _is_fragment(draft, word)


def _is_fragment(draft: Draft, root: int) -> bool:
    """Whether a noun heads what is written as a sentence, and not as a headline or a caption."""
    first, last = draft.children[root][0], draft.children[root][-1]
    is_definite = first < root and draft.lower[first] not in ("a", "an")
    return draft.deps[root] == "ROOT" and is_definite and draft.lower[last] in (".", "!")


def _make_verb(draft: Draft, word: int) -> None:
    partner = draft.child(word, "conj")
    if partner is not None and draft.tags[partner] == draft.tags[word] == "NNS":
        draft.retag(partner, "VERB", "VBZ")
    form = draft.lower[word]
    if is_past(form):
        draft.retag(word, "VERB", "VBD", base_form(form))
    elif form.endswith("ing") and len(form) > 5:
        draft.retag(word, "VERB", "VBG", base_form(form))
    else:
        draft.retag(word, "VERB", "VBZ" if draft.tags[word] == "NNS" else "VBP")
    if draft.deps[word - 1] in ("compound", "nmod") and draft.heads[word - 1] == word:
        for modifier in [i for i in draft.children[word] if i < word - 1]:
            if draft.deps[modifier] in ("det", "poss", "amod", "compound", "nummod", "nmod"):
                draft.attach(modifier, word - 1, draft.deps[modifier])
        draft.attach(word - 1, word, "nsubj")


def _promote_participle(draft: Draft, noun: int) -> None:
    """Read "The raft floated away." as a sentence, not as "the raft that was floated away"."""
    verb = noun + 1
    if draft.child(noun, "acl") != verb or not is_past(draft.lower[verb]):
        return
    if _is_fragment(draft, noun) and draft.child(verb, "agent", "nsubj") is None:
        draft.attach(verb, verb, "ROOT")
        for later in [i for i in draft.children[noun] if i > verb]:
            draft.attach(later, verb, draft.deps[later])
        draft.attach(noun, verb, "nsubj")
        draft.retag(verb, "VERB", "VBD")


def _mend_name(draft: Draft, name: int) -> None:
    """Make a rare name, which the tagger took for an adverb, the subject or a part of it."""
    verb, word = draft.heads[name], draft.lower[name]
    if verb <= name or word in _OPENERS or word.endswith("ly") or draft.lower[name + 1] == ",":
        return
    if draft.tags[verb] not in ("VBD", "VBN", "VBZ") or draft.deps[verb] != "ROOT":
        return
    if is_time(draft, name) or draft.lemmas[verb] in PRESENTING:
        return
    subject = draft.child(verb, "nsubj", "nsubjpass", "expl", "csubj")
    if subject is None:
        draft.attach(name, verb, "nsubj")
        if draft.tags[verb] == "VBN" and draft.child(verb, "aux", "auxpass", "agent") is None:
            draft.retag(verb, "VERB", "VBD")
    elif subject == name - 2 and draft.lower[name - 1] == "and":
        draft.attach(name, subject, "conj")
    elif subject == name + 2 and draft.lower[name + 1] == "and":
        draft.attach(name, verb, draft.deps[subject])
        draft.attach(subject, name, "conj")
    else:
        return
    draft.retag(name, "PROPN", "NNP")


def _open_small_clause(draft: Draft, word: int) -> None:
    """Give the verb its object in "let the cat out" and "made her the captain"."""
    verb, subject = draft.heads[word], draft.child(word, "nsubj")
    if subject is None or not verb < subject < word or draft.pos[verb] != "VERB":
        return
    if draft.child(verb, "dobj") is not None or draft.child(word, "mark", "aux") is not None:
        return
    if draft.pos[word] == "ADP":
        draft.attach(word, verb, "prt" if draft.child(word, "pobj") is None else "prep")
    elif draft.pos[word] == "ADV":
        draft.attach(word, verb, "advmod")
    elif draft.pos[word] == "ADJ" or draft.lemmas[verb] not in REPORTING:
        draft.attach(word, verb, "oprd")
    else:
        return
    draft.attach(subject, verb, "dobj")


def _mend_outing(draft: Draft, go: int) -> None:
    """The parser gives the gerund of "went skating" any label, and often a noun's tag."""
    gerund, word = go + 1, draft.lower[go + 1]
    if not word.endswith("ing") or word.endswith("thing"):
        return
    if draft.heads[go] == gerund and draft.deps[go] == "aux":
        head = draft.heads[gerund]
        draft.attach(go, go if head == gerund else head, draft.deps[gerund])
        for earlier in [i for i in draft.children[gerund] if i < go]:
            draft.attach(earlier, go, draft.deps[earlier])
        draft.attach(gerund, go, "xcomp")
        draft.retag(go, "VERB", draft.tags[go], "go")
    if draft.heads[gerund] != go:
        return
    if draft.pos[gerund] == "NOUN" and not is_time(draft, gerund):
        draft.retag(gerund, "VERB", "VBG", base_form(word))
    if draft.tags[gerund] == "VBG":
        draft.attach(gerund, go, "xcomp")


def _join_prefix(draft: Draft, hyphen: int) -> None:
    """The tokenizer splits "no-one" and "re-elected", and the parser scatters the parts."""
    parts = (prefix, _, word) = hyphen - 1, hyphen, hyphen + 1
    if draft.spaces[prefix] or draft.spaces[hyphen] or not draft.words[word].isalpha():
        return
    outer = [part for part in parts if draft.heads[part] == part or draft.heads[part] not in parts]
    if len({draft.heads[part] for part in outer}) != 1:
        return
    head, dep = draft.heads[outer[-1]], draft.deps[outer[-1]]
    draft.attach(word, word if head in parts else head, dep)
    for part in (prefix, hyphen):
        for child in [i for i in draft.children[part] if i not in parts]:
            draft.attach(child, word, draft.deps[child])
        draft.attach(part, word, "compound")
        draft.retag(part, "X", "AFX")
    draft.lemmas[word] = f"{draft.lower[prefix]}-{draft.lemmas[word]}"
