"""Turn text as people have it into the prose that a parser was trained on."""

from .edits import Cleaned
from .gutenberg import drop_licence
from .hyphens import join_broken_words
from .layout import unwrap
from .typography import drop_citations, drop_emphasis, drop_html, part_glued_words, plain_characters


def clean_text(text: str) -> str:
    """The text as the commands annotate it, for use as `nlp(clean_text(text))`.

    Lines are unwrapped, with a blank line between paragraphs. Broken words are joined and glued
    ones parted. Emphasis, HTML tags, citation marks and Project Gutenberg's licence are dropped.
    """
    return clean(text).text


def clean(text: str, keep_layout: bool = False) -> Cleaned:
    """`clean_text`, with each character's origin. With `keep_layout`, lines stay as they are."""
    cleaned = Cleaned.of(text)
    # Emphasis nests. The layout is read from the lines before any are joined.
    for step in (
        drop_licence,
        drop_html,
        plain_characters,
        drop_citations,
        drop_emphasis,
        drop_emphasis,
        *(() if keep_layout else (unwrap,)),
        join_broken_words,
        part_glued_words,
    ):
        cleaned = cleaned.edited(step(cleaned.text))
    return cleaned
