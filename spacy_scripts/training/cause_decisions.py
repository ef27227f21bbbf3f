"""From labelled causes to the decisions that the cause tagger learns from."""

import random
from collections.abc import Iterator, Sequence

from spacy.tokens import Doc

from ..annotations.causes import Status
from ..corpus.gold.causes import LabelledCauses
from ..linguistics.causes.options import (
    ROLES,
    cue_option,
    head_options,
    key_word,
    may_be_cue,
    rule_cues,
)
from ..linguistics.causes.spans import phrase
from ..linguistics.causes.status import find_stance
from ..linguistics.discourse.choices import Decision
from ..linguistics.discourse.clauses import Clauses, is_word
from ..linguistics.discourse.senses import level_two
from ..linguistics.offsets import token_finder
from ..linguistics.parse import Parse
from ..scoring.discourse import GoldRelation

_IMPLYING = frozenset("after against amid following when".split())
"""Words that corpora do not mark as cues, even where they label the link as causal."""
_OWN_EFFECTS = frozenset(
    "affect allow claim damage destroy disrupt ensure help hit hurt injure kill let require "
    "stop wound".split()
)
"""Verbs that are their own effect or only enable one, so that their object is none."""
_LEAST_OVERLAP = 0.5
_SAMPLED = 0.3

Tokens = Sequence[int]


def cause_decisions(doc: Doc, parse: Parse, labelled: LabelledCauses) -> Iterator[Decision]:
    """Whether each word is a cue, and where the cause and the effect of each cue are."""
    clauses, tokens = parse.cached(Clauses), token_finder(doc)
    if labelled.pair:
        first, second = (tokens([span])[-1] for span in labelled.nouns)
        yield from _pair_decisions(clauses, first, second, bool(labelled.links))
        return
    cues: dict[int, tuple[Tokens, Tokens]] = {}
    unsure = set()
    for link in labelled.links:
        cause, effect, signal = map(tokens, link[:3])
        key = key_word(parse, list(signal or _implying(parse, cause)))
        if key is None or not link.proper or parse.lemmas[key] in _OWN_EFFECTS:
            continue
        if cause and effect and not (parse.lower[key] == "by" and parse.child(key, "pcomp")):
            cues[key] = cause, effect
        else:
            unsure.add(key)
    for i in range(len(parse)):
        if i in cues:
            yield _cue_decision(clauses, i, True)
            yield from _head_decisions(clauses, i, *cues[i])
        elif may_be_cue(parse, i) and i not in unsure and not _is_unasserted(clauses, i):
            yield _cue_decision(clauses, i, False)


def connective_cue_decisions(
    parse: Parse, gold: Sequence[GoldRelation], rng: random.Random
) -> Iterator[Decision]:
    """What a treebank of discourse tells of cues, which it does in many genres.

    A connective is a cue if it is causal. Other words seldom are, unless a rule says so,
    and a sample of them serves as negatives.
    """
    clauses, rules = parse.cached(Clauses), parse.cached(rule_cues)
    causal = {
        i
        for relation in gold
        if any(level_two(sense).startswith("contingency.cause") for sense in relation.senses)
        for i in relation.connective
    }
    for i in range(len(parse)):
        if not may_be_cue(parse, i) or i in rules or parse.lower[i] in _IMPLYING:
            continue
        if parse.lower[i] in ("as", "since", "because") or (
            i in causal and parse.lower[i] == "for"
        ):
            yield _cue_decision(clauses, i, i in causal)
        elif i not in causal and rng.random() < _SAMPLED:
            yield _cue_decision(clauses, i, False)


def _pair_decisions(clauses: Clauses, cause: int, effect: int, causal: bool) -> Iterator[Decision]:
    """Only the words on the path between the nouns were judged, and no cue was marked."""
    parse = clauses.parse
    rules = parse.cached(rule_cues)
    up, down = [cause, *clauses.above(cause)], [effect, *clauses.above(effect)]
    if (top := next((i for i in up if i in down), None)) is None:
        return
    path = [*up[1 : up.index(top) + 1], *down[1 : down.index(top)]]
    words = [i for i in path if may_be_cue(parse, i) and i not in (cause, effect)]
    if not causal:
        yield from (_cue_decision(clauses, i, False) for i in words if i not in rules)
        return
    for keys in (
        [i for i in words if i in rules],
        [i for i in words if parse.lower[i] in ("from", "after", "following", "through")],
        [i for i in words if parse.pos[i] in ("VERB", "NOUN")],
        words,
    ):
        if len(keys) == 1 and parse.lemmas[keys[0]] not in _OWN_EFFECTS:
            yield _cue_decision(clauses, keys[0], True)
            yield from _head_decisions(clauses, keys[0], [cause], [effect], whole=False)
        if keys:
            return


def _cue_decision(clauses: Clauses, i: int, is_cue: bool) -> Decision:
    return Decision("cue", [cue_option(clauses, i)], [is_cue])


def _head_decisions(
    clauses: Clauses, cue: int, cause: Tokens, effect: Tokens, whole: bool = True
) -> Iterator[Decision]:
    """A head is right if its phrase is nearest to a `whole` span, or else holds the noun."""
    options = head_options(clauses, cue)
    for role, own, other in zip(ROLES, (cause, effect), (effect, cause), strict=True):
        gold = {i for i in own if is_word(clauses.parse, i)}
        overlaps = []
        for head in options[role]:
            span = range(*phrase(clauses, head, (cue, cue + 1), (other[0], other[-1] + 1)))
            words = {i for i in span if is_word(clauses.parse, i)}
            if whole:
                overlaps.append((head in gold) * 2 * len(gold & words) / len([*gold, *words, 0]))
            else:
                overlaps.append(float(gold <= words and head not in other))
        least = max(0.9 * max(overlaps, default=0), _LEAST_OVERLAP * (1 - 0.5 / max(len(gold), 1)))
        right = [overlap >= least for overlap in overlaps]
        if any(right) and not all(right):
            yield Decision("head", list(options[role].values()), right)


def _implying(parse: Parse, cause: Tokens) -> list[int]:
    """An "after" or the like that opens an unsignalled cause, or stands just before it."""
    edge = range(max(cause[0] - 1, 0), cause[0] + 1) if cause else ()
    return [i for i in edge if parse.lower[i] in _IMPLYING]


def _is_unasserted(clauses: Clauses, i: int) -> bool:
    """Corpora leave out the causes that a text denies or doubts, but we need their cues."""
    rule = clauses.parse.cached(rule_cues).get(i)
    stance = rule and find_stance(clauses, rule)
    return rule is not None and (stance is None or stance.status != Status.STATED)
