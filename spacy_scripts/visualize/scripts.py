"""Induced scripts as text to read, and as a page."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from . import branches
from .html import render_template

Data = Mapping[str, Any]

_WIDTH = 100
_TERMS = (
    "A script is a set of steps that often befall one person or thing, X. A chain is what one "
    "text tells of one such X, and each number counts chains."
)


def list_scripts(result: Data) -> str:
    """Each script under its steps' names, with a table of the steps, and its passages."""
    scripts = ("\n".join(_lines(n, script)) for n, script in enumerate(result["scripts"], 1))
    text = "\n\n".join(
        [summary(result), *[_wrap(_TERMS, "", "")] * bool(result["scripts"]), *scripts]
    )
    # A terminal would obey control characters.
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


def render_scripts(result: Data) -> str:
    """A page that needs no other file."""
    return render_template(
        "scripts.html",
        result=result,
        summary=summary,
        facts=_facts,
        synonyms=_synonyms,
        pieces=_pieces,
        branches=branches,
        outline=_outline,
        terms=_TERMS,
    )


def summary(result: Data) -> str:
    """How much was found in how much, or what to do if it was nothing."""
    corpus = f"{_count(result['chains'], 'chain')} of {_count(result['documents'], 'document')}"
    if not result["scripts"]:
        return (
            f"No script recurs in the {corpus}: that is too little, or too varied. Give more "
            "text (a few hundred articles on one subject will do), or a lower --min-chains."
        )
    shown = len(result["scripts"])
    part = f" These are the strongest {shown}." if shown < result["found"] else ""
    return f"{_count(result['found'], 'script')} in the {corpus}.{part}"


def _lines(number: int, script: Data) -> Iterator[str]:
    steps = script["steps"]
    yield f"{number}. {_outline(script, ' > ')}"
    for path in branches.paths(script)[1:]:
        yield f"   branch: {' > '.join(steps[step]['label'] for step in path)}"
    if script["arrows"] and (others := branches.unplaced(script)):
        yield f"   in no known order: {', '.join(steps[step]['label'] for step in others)}"
    yield f"   {_facts(script)}"
    if cast := _counted(script["protagonists"]):
        yield _wrap(f"X: {cast}", "   ", "      ")
    yield ""
    labels = [" / ".join([step["label"], *_synonyms(step)[:2]]) for step in steps]
    width = max(map(len, labels))
    for label, step in zip(labels, steps, strict=True):
        yield f"   {step['chains']:>6,}  {label:{width}}  {_counted(step['participants'])}".rstrip()
    for passage in script["passages"]:
        yield ""
        yield _wrap(f"{passage['protagonist']}, in {passage['document']}:", "   ", "   ")
        for sentence in passage["sentences"]:
            pieces = (text if step is None else f"[{text}]" for text, step in _pieces(sentence))
            yield _wrap("".join(pieces), "     - ", "       ")


def _outline(script: Data, arrow: str) -> str:
    """The main path, or all the steps if they have no order."""
    labels = [step["label"] for step in script["steps"]]
    if paths := branches.paths(script):
        return arrow.join(labels[step] for step in paths[0])
    return f"{', '.join(labels)} (in no known order)"


def _wrap(text: str, first: str, rest: str) -> str:
    words = " ".join(text.split())
    return textwrap.fill(words, _WIDTH, initial_indent=first, subsequent_indent=rest)


def _facts(script: Data) -> str:
    chains, documents = _count(script["chains"], "chain"), _count(script["documents"], "document")
    return f"{chains} in {documents} have two or more of these steps"


def _synonyms(step: Data) -> list[str]:
    """The step's other predicates, but for those that only add a word to the first."""
    first, *others = (predicate["text"].replace("_", " ") for predicate in step["predicates"])
    return [other for other in others if not other.startswith(f"{first} ")]


def _counted(words: Sequence[Data]) -> str:
    return ", ".join(f"{word['text']} ({word['chains']:,})" for word in words)


def _pieces(sentence: Data) -> Iterator[tuple[str, int | None]]:
    """A sentence's text in pieces, each with the index of the step that it names, if any."""
    text, done = sentence["text"], 0
    for mark in sorted(sentence["marks"], key=lambda mark: mark["start"]):
        if mark["start"] >= done:
            yield text[done : mark["start"]], None
            yield text[mark["start"] : mark["end"]], mark["step"]
            done = mark["end"]
    yield text[done:], None


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
