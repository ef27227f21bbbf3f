"""Read labelled causes: the Causal News Corpus, BECAUSE, SemEval-2010 and marked-up lines."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ...decoding import read_text
from ...errors import InputError
from ...formats.relations import Characters
from .answers import Row, read_set

SETS = ("causal_news", "because", "semeval2010")

# The corpora also label aims, conditions and concessions, which are no causes to us.
_OTHER_SIGNAL = re.compile(
    r"\b(if|unless|until|till|despite|although|though|even as|so that|order to|bid|attempt|part|"
    r"support|favou?r|(demand|protest|seek|condemn|alleg|accus|urg|call|ask|oppos|say|try|want|"
    r"resent|denounc|decry)\w*)\b|^(was |would be )?to\b"
)
_MARKS = {"{": "cause", "[": "effect", "<": "cue"}
_MARKED = re.compile(r"\{[^{}]+\}|\[[^\[\]]+\]|<[^<>]+>")


class Link(NamedTuple):
    """A labelled cause. It is not `proper` if it is an aim, a condition or a prevention."""

    cause: Characters
    effect: Characters
    cue: Characters
    proper: bool = True


class LabelledCauses(NamedTuple):
    """A text and its links. With a `pair` of nouns, nothing else in the text was judged."""

    text: str
    links: Sequence[Link]
    pair: Characters = ()

    @property
    def nouns(self) -> Characters:
        """The pair, with the cause first if there is one."""
        return [*self.links[0].cause, *self.links[0].effect] if self.links else self.pair


def read_causes(folder: Path, name: str, split: str) -> list[LabelledCauses]:
    """One split of one of the `SETS`."""
    read = dict(zip(SETS, (_causal_news, _because, _semeval), strict=True))[name]
    try:
        return [read(row) for row in read_set(folder, name, split)]
    except (KeyError, TypeError) as error:
        raise InputError(f"{folder / name}: a row is not in that set's format ({error}).") from None


def read_marked(path: Path) -> Iterator[LabelledCauses]:
    """Lines such as `{Fog} <caused> [the delay].` One with no marks has no cause."""
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        parts: dict[str, list[tuple[int, int]]] = {part: [] for part in _MARKS.values()}
        for n, mark in enumerate(_MARKED.finditer(line)):
            parts[_MARKS[mark[0][0]]].append((mark.start() - 2 * n, mark.end() - 2 * n - 2))
        if any(parts.values()) and not all(parts.values()):
            raise InputError(f"{path}, line {number}: mark a {{cause}}, a <cue> and an [effect].")
        if line.strip() and not line.startswith("#"):
            links = [Link(parts["cause"], parts["effect"], parts["cue"])] if parts["cue"] else []
            yield LabelledCauses(_MARKED.sub(lambda mark: mark[0][1:-1], line), links)


def _causal_news(row: Row) -> LabelledCauses:
    links = [
        Link(
            _spans([link["cause"]]),
            _spans([link["effect"]]),
            _spans(link["signals"]),
            not any(_OTHER_SIGNAL.search(signal["text"].lower()) for signal in link["signals"]),
        )
        for link in row["relations"]
    ]
    return LabelledCauses(row["text"], links)


def _because(row: Row) -> LabelledCauses:
    links = [
        Link(
            _spans(link["cause"]),
            _spans(link["effect"]),
            _spans(link["signal"]),
            link["degree"] == "Facilitate"
            and link["type"] != "Purpose"
            and not any(
                _OTHER_SIGNAL.search(signal["text"].lower()) for signal in link["signal"][:1]
            ),
        )
        for link in row["relations"]
    ]
    return LabelledCauses(row["text"], links)


def _semeval(row: Row) -> LabelledCauses:
    links = [Link(_spans([row["cause"]]), _spans([row["effect"]]), ())] if row["is_causal"] else []
    return LabelledCauses(row["text"], links, _spans([row["e1"], row["e2"]]))


def _spans(spans: Iterable[Row]) -> Characters:
    return sorted((span["start"], span["end"]) for span in spans)
