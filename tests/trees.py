"""Docs with their parse spelled out, to test a rule and not the parser."""

from spacy.lang.en import English
from spacy.tokens import Doc

VOCAB = English().vocab

_POS = {
    "NNP": "PROPN", "NN": "NOUN", "PRP": "PRON", "WP": "PRON", "WDT": "PRON", "EX": "PRON",
    "VB": "VERB", "MD": "AUX", "JJ": "ADJ", "RB": "ADV", "WRB": "SCONJ", "IN": "ADP", "RP": "ADP",
    "DT": "DET", "CC": "CCONJ", "CD": "NUM", "TO": "PART", "POS": "PART", "UH": "INTJ",
    "_SP": "SPACE",
}  # fmt: skip


def tree(spec):
    """Build a Doc from `word/TAG/dep/head[/lemma]` items; `head` is a token index.

    The lemma defaults to the word in lower case, and `¶` stands for a blank line.
    """
    rows = [item.split("/") for item in spec.split()]
    words = [row[0].replace("¶", "\n\n") for row in rows]
    lemmas = [row[4] if len(row) > 4 else word.lower() for row, word in zip(rows, words)]
    pos = [next((p for tag, p in _POS.items() if row[1].startswith(tag)), "PUNCT") for row in rows]
    for i, row in enumerate(rows):
        if (row[2] in ("aux", "auxpass") and pos[i] == "VERB") or lemmas[i] == "be":
            pos[i] = "AUX"
        elif row[2] == "mark" and pos[i] == "ADP":
            pos[i] = "SCONJ"
    attached = (",", ".", "?", "!", ";", ":", "'s", "n't", "\n\n")
    spaces = [a != "\n\n" and b not in attached for a, b in zip(words, [*words[1:], "."])]
    return Doc(
        VOCAB,
        words=words,
        spaces=spaces,
        tags=[row[1] for row in rows],
        deps=[row[2] for row in rows],
        heads=[int(row[3]) for row in rows],
        lemmas=lemmas,
        pos=pos,
    )
