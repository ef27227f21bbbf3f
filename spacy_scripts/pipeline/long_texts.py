"""Annotate texts of any length, past spaCy's limit too."""

from collections.abc import Iterator

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.store import Layer

# The parser's memory grows with the length of a text.
_MAX_CHARACTERS = 100_000
_BREAKS = ("\n\n", ".\n", ". ", "\n", " ")


def annotate_text(nlp: Language, text: str) -> Doc:
    """`nlp(text)`, but a long text is parsed in parts and joined for our components."""
    if len(text) <= _MAX_CHARACTERS:
        return nlp(text)
    factories = {layer.value for layer in Layer}
    ours = [name for name in nlp.pipe_names if nlp.get_pipe_meta(name).factory in factories]
    parts = nlp.pipe(cut_text(text, _MAX_CHARACTERS), batch_size=1, disable=ours)
    doc = Doc.from_docs(
        list(parts),
        ensure_whitespace=False,
        exclude=["tensor", "user_data"],  # type: ignore[call-arg]  # spaCy's stub lacks it
    )
    for name in ours:
        doc = nlp.get_pipe(name)(doc)
    return doc


def cut_text(text: str, limit: int) -> Iterator[str]:
    """Yield parts of at most `limit` characters that join back into `text`.

    A part ends with a paragraph if it can, else with a sentence, else with a word.
    """
    start = 0
    while len(text) - start > limit:
        end = start + limit
        for mark in _BREAKS:
            found = text.rfind(mark, start + limit // 2, start + limit)
            if found >= 0:
                end = found + len(mark)
                break
        yield text[start:end]
        start = end
    yield text[start:]
