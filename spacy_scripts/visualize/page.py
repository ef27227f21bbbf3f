"""The story page: a text with its events, characters, relations and the model's expectations."""

from collections.abc import Iterable
from functools import cache
from html import escape

from spacy.tokens import Doc
from tqdm import tqdm

from ..annotations.labels import Relation
from ..errors import ScriptsError
from ..reasoning.script_model import ScriptModel, load
from .content import Content, Json, Sections
from .html import render_template

_EXPECTED = (Relation.REASON, Relation.RESULT, Relation.COREF_NEXT)
_EVENTS_AT_ONCE = 512
_bundled = cache(load)


class Page(str):
    """A whole HTML file. A notebook shows it in a frame of its own."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 680px; border: 1px solid #8884; border-radius: 8px"
        attributes = f'title="Story" sandbox="allow-scripts" style="{style}"'
        return f'<iframe {attributes} srcdoc="{escape(self)}"></iframe>'

    def __repr__(self) -> str:
        return f"<Page of {len(self):,} characters of HTML>"


class PageBuilder:
    """Takes Docs one at a time, and keeps only what the page shows of them."""

    def __init__(self, model: ScriptModel | None, max_expected: int, progress: bool = False):
        self._model, self._left, self._progress = model, max_expected, progress
        self._documents: list[Json] = []

    def add(self, doc: Doc, sections: Sections) -> None:
        """Add a Doc, whose sections are offered by name."""
        content = Content(doc)
        shown = content.to_json(sections)
        self._documents.append(shown)
        in_chains = [event.i for chain in content.chains for event in chain.events]
        chosen = list(dict.fromkeys([*in_chains, *range(len(content.events))]))[: self._left]
        self._left -= len(chosen)
        hidden = None if self._progress and len(chosen) > _EVENTS_AT_ONCE else True
        with tqdm(total=len(chosen), desc="Predicting", leave=False, disable=hidden) as bar:
            for start in range(0, len(chosen), _EVENTS_AT_ONCE):
                batch = [shown["events"][i] for i in chosen[start : start + _EVENTS_AT_ONCE]]
                _add_expectations(batch, self._model or _bundled())
                bar.update(len(batch))

    def build(self, title: str, note: str = "") -> Page:
        """The page, with a note for its reader if there is one."""
        return Page(render_template("story.html", title=title, note=note, data=self._documents))


def render(
    docs: Doc | Iterable[Doc],
    *,
    title: str = "Story",
    model: ScriptModel | None = None,
    max_expected: int = 5000,
) -> Page:
    """A self-contained page of HTML for a Doc, or several: a `str` that notebooks display.

    model: whose expectations to show, if not the bundled model's.
    max_expected: the most events that get expectations, the main characters' first.
    """
    given = list(docs) if isinstance(docs, Iterable) and not isinstance(docs, Doc) else [docs]
    if not given or not all(isinstance(doc, Doc) for doc in given):
        raise ScriptsError("`render` takes a Doc, or a list of Docs, as in render(nlp(text)).")
    if not isinstance(max_expected, int) or max_expected < 0:
        raise ScriptsError(f"`max_expected` must be 0 or more, but it is {max_expected!r}.")
    builder = PageBuilder(model, max_expected)
    for number, doc in enumerate(given, start=1):
        builder.add(doc, [(0, f"Document {number}" if len(given) > 1 else title)])
    return builder.build(title)


def _add_expectations(events: list[Json], model: ScriptModel) -> None:
    words = [event["words"] for event in events]
    stories = [[(predicate, subject, object_)] for subject, predicate, object_ in words]
    for event, found in zip(events, model.predict_many(stories, _EXPECTED, k=3), strict=True):
        cased = {"i": "I"} | {name.lower(): name for name in event["words"][::2] if name}
        event["expected"] = [
            [(cased.get(s or "", s), p, cased.get(o or "", o)) for (p, s, o), _ in predictions]
            for predictions in found.values()
        ]
