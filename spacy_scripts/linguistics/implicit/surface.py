"""Surface features of a pair of arguments, as strings."""

from collections.abc import Iterator

from ..discourse.clauses import Clauses, is_word
from ..parse import Parse
from .pairs import Argument, Pair

CONTENT = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "NUM"})

_SUBJECTS = ("nsubj", "nsubjpass", "expl", "csubj")
_MAX_WORDS = 60


def layout_features(pair: Pair) -> list[str]:
    """How the arguments are built and where they stand. Most of these are common."""
    parse, clauses = pair.parse, pair.parse.cached(Clauses)
    first, second = (_outline(clauses, argument) for argument in pair.arguments)
    features = [f"1 {name}={value}" for name, value in first.items()]
    features += [f"2 {name}={value}" for name, value in second.items()]
    features += [
        f"{name}={first[name]}>{second[name]}"
        for name in ("tense", "subject", "length", "negated", "numbers", "names", "place", "end")
    ]
    features += [f"same {name}" for name in first if first[name] == second[name]]
    lemmas = [
        {parse.lemmas[i] for i in argument.tokens if parse.pos[i] in CONTENT}
        for argument in pair.arguments
    ]
    entity_at, heads = pair.reading.entity_at, (pair.arg1.head, pair.arg2.head)
    subjects = [parse.child(head, *_SUBJECTS) for head in heads]
    entities = [None if i is None else entity_at.get(i) for i in subjects]
    roles = {f"shared {parse.deps[i]}>{parse.deps[j]}" for i, j in pair.coreferent()}
    features += [
        *sorted(roles),
        f"lemmas shared={min(len(lemmas[0] & lemmas[1]), 3)}",
        f"one subject={entities[0] is not None and entities[0] == entities[1]} {second['tense']}",
        f"attached={parse.heads[heads[1]] == heads[0]} {second['dep']} {second['tense']}",
        f"inverted={heads[1] < heads[0]}",
        f"joint={first['end']} {second['start']}",
    ]
    side = "clause" if pair.boundary == "clause" else "sentence"
    return [pair.boundary, *(f"{side} {feature}" for feature in features)]


def word_features(pair: Pair) -> list[str]:
    """Each argument's words and dependency rules, after Lin, Kan and Ng (2009)."""
    parse = pair.parse
    features = set()
    for side, argument in enumerate(pair.arguments, start=1):
        for i in argument.tokens[:_MAX_WORDS]:
            features.add(f"{side} word={parse.lemmas[i]}")
            if parse.children[i]:
                below = " ".join(parse.deps[child] for child in parse.children[i][:6])
                features.add(f"{side} rule={parse.tags[i]}: {below}")
    return sorted(features)


def word_pairs(pair: Pair) -> list[str]:
    """Each lemma of Arg1 with each lemma of Arg2."""
    parse = pair.parse
    first, second = (
        sorted({parse.lemmas[i] for i in argument.tokens[:_MAX_WORDS] if is_word(parse, i)})
        for argument in pair.arguments
    )
    return [f"pair={a} {b}" for a in first for b in second]


def _outline(clauses: Clauses, argument: Argument) -> dict[str, object]:
    parse, (tokens, head) = clauses.parse, argument
    shape = clauses.shape(head)
    words = [i for i in tokens if is_word(parse, i)] or tokens
    subject = parse.child(head, *_SUBJECTS)
    pos = [parse.pos[i] for i in words]
    return {
        "verb": parse.lemmas[head],
        "tag": parse.tags[head],
        "dep": parse.deps[head],
        "tense": shape.tense,
        "negated": shape.negated,
        "subject": "" if subject is None else _closed(parse, subject),
        "auxiliaries": " ".join(_below(parse, head, ("aux", "auxpass"))),
        "complement": next(_below(parse, head, ("dobj", "attr", "acomp", "ccomp", "xcomp")), ""),
        "start": _closed(parse, words[0]),
        "first": parse.lower[words[0]],
        "first two": " ".join(parse.lower[i] for i in words[:2]),
        "first tags": " ".join(parse.tags[i] for i in words[:2]),
        "last": parse.lower[words[-1]],
        "end": "" if is_word(parse, tokens[-1]) else parse.lower[tokens[-1]],
        "length": len(words).bit_length(),
        "numbers": min(pos.count("NUM"), 2),
        "names": min(pos.count("PROPN"), 2),
        "place": _place(parse, tokens[0], tokens[-1]),
    }


def _closed(parse: Parse, i: int) -> str:
    """A function word itself, or another word's tag."""
    return parse.tags[i] if parse.pos[i] in CONTENT else parse.lower[i]


def _below(parse: Parse, head: int, deps: tuple[str, ...]) -> Iterator[str]:
    for child in parse.children[head]:
        if (dep := parse.deps[child]) in deps:
            yield parse.lower[child] if dep.startswith("aux") else dep


def _place(parse: Parse, first: int, last: int) -> str:
    """What the argument starts and ends: a paragraph, a sentence or neither."""
    edges = []
    for inside, step in ((first, -1), (last, 1)):
        outside = inside + step
        if 0 <= outside < len(parse) and parse.words[outside].isspace():
            outside += step
        if not 0 <= outside < len(parse) or parse.blocks[outside] != parse.blocks[inside]:
            edges.append("paragraph")
        else:
            edges.append("sentence" if parse.sentences[outside] != parse.sentences[inside] else "-")
    return " ".join(edges)
