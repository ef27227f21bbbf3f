"""Sets that label one pronoun in each text: GAP and WinoBias."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ...linguistics.coreference.mentions import find_mentions
from ...linguistics.offsets import token_finder
from ...linguistics.parse import Parse
from .answers import Row, read_set


class LabelledPronoun(NamedTuple):
    """A pronoun's token, and the heads of the mentions that it does and does not stand for."""

    doc: Doc
    pronoun: int
    right: list[int]
    wrong: list[int]
    row: Row


def read_pronouns(nlp: Language, folder: Path, name: str, split: str) -> Iterator[LabelledPronoun]:
    """Run `nlp` on a set. A name that is said again, whole or in part, has the same label."""
    rows = read_set(folder, name, split)
    for doc, row in zip(nlp.pipe((row["text"] for row in rows), batch_size=32), rows, strict=True):
        tokens = token_finder(doc)
        mentions = [m for m in find_mentions(Parse(doc)) if m.kind in ("name", "noun")]
        pronoun = row.get("pronoun") or row["pronouns"][0]
        heads: dict[bool, set[int]] = {True: set(), False: set()}
        for candidate in row.get("candidates") or [row["antecedent"] | {"corefers": True}]:
            inside = tokens([(candidate["start"], candidate["end"])])
            words = {doc[i].lower_ for i in inside}
            again = (m.head for m in mentions if m.name and words.issuperset(m.name))
            heads[candidate["corefers"]] |= {doc[inside[0] : inside[-1] + 1].root.i, *again}
        if "candidates" not in row:
            heads[False] = {mention.head for mention in mentions}
        right, wrong = sorted(heads[True]), sorted(heads[False] - heads[True])
        yield LabelledPronoun(
            doc, tokens([(pronoun["start"], pronoun["end"])])[0], right, wrong, row
        )
