"""Cut long texts where a reader would."""

from collections.abc import Iterator

_BREAKS = ("\n\n", ".\n", ". ", "\n", " ")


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
