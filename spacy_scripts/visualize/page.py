"""The story page: who did what in a text, why, and what might come next."""

from collections.abc import Iterable, Sequence
from html import escape

from spacy.tokens import Doc

from ..annotations.store import Layer, has_layer, write_layer
from ..errors import ScriptsError
from ..formats.annotated import to_record
from ..reasoning.script_model import ScriptModel
from .content import Content, Json, Record, Sections
from .expectations import add_expectations
from .html import render_template

_ASKED_FOR = (Layer.EVENTS, Layer.EXPLICIT, Layer.INCIDENTS)


class Page(str):
    """A whole HTML file. A notebook shows it in a frame of its own."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 680px; border: 1px solid #8884; border-radius: 8px"
        attributes = f'title="Story" sandbox="allow-scripts allow-downloads" style="{style}"'
        return f'<iframe {attributes} srcdoc="{escape(self)}"></iframe>'

    def __repr__(self) -> str:
        return f"<Page of {len(self):,} characters of HTML>"


class PageBuilder:
    """Takes documents one at a time, and keeps what the page needs of them."""

    def __init__(self, model: ScriptModel | None, max_expected: int | None, progress: bool = False):
        self._model, self._max_expected, self._progress = model, max_expected, progress
        self._documents: list[Json] = []
        self._reports: list[Record] = []

    def add(self, doc: Doc, title: str, sections: Sections = ()) -> None:
        """Add a Doc, with whichever layers it has."""
        missing = [layer.value for layer in _ASKED_FOR if not has_layer(doc, layer)]
        self.add_record(to_record(_exportable(doc), title, {}), title, sections, missing)

    def add_record(
        self, record: Record, title: str, sections: Sections = (), missing: Sequence[str] = ()
    ) -> None:
        """Add a record of `annotate`. `missing` names the components that did not run."""
        self._documents.append(Content(record).to_json(title, sections) | {"missing": missing})
        self._reports.append({**record, "relations": [], "discourse_relations": None})

    def build(self, title: str, note: str = "") -> Page:
        """The page, with a note for its reader if there is one."""
        add_expectations(self._documents, self._model, self._max_expected, self._progress)
        if sum(bool(document["incidents"]) for document in self._documents) > 1:
            self._join_reports()
        return Page(render_template("story.html", title=title, note=note, data=self._documents))

    def _join_reports(self) -> None:
        """Give one `group` to the reports of an incident in several documents."""
        from ..analysis.tables.event_tables import EventTables

        incidents = [incident for shown in self._documents for incident in shown["incidents"]]
        groups = EventTables(self._reports)["incidents"]["joined_id"].to_pylist()
        for number, group in enumerate(groups):
            if group != number:
                incidents[number]["group"] = incidents[group]["group"] = group


def render(
    docs: Doc | Iterable[Doc],
    *,
    title: str = "Story",
    model: ScriptModel | None = None,
    max_expected: int | None = None,
) -> Page:
    """A self-contained page of HTML for a Doc, or several: a `str` that notebooks display.

    model: whose predictions to show, if not the bundled model's.
    max_expected: the most events that get predictions, the main characters' first. By default
        the key events get them.
    """
    given = list(docs) if isinstance(docs, Iterable) and not isinstance(docs, Doc) else [docs]
    if not given or not all(isinstance(doc, Doc) for doc in given):
        raise ScriptsError("`render` takes a Doc, or a list of Docs, as in render(nlp(text)).")
    if max_expected is not None and (not isinstance(max_expected, int) or max_expected < 0):
        raise ScriptsError(f"`max_expected` must be 0 or more, but it is {max_expected!r}.")
    builder = PageBuilder(model, max_expected)
    for number, doc in enumerate(given, start=1):
        builder.add(doc, f"Document {number}" if len(given) > 1 else title)
    return builder.build(title)


def _exportable(doc: Doc) -> Doc:
    """The Doc, or a copy without stale layers, and with empty ones for those a record needs."""
    stale = [layer for layer in Layer if layer.key in doc.user_data and not has_layer(doc, layer)]
    if not stale and has_layer(doc, Layer.EVENTS) and doc.has_annotation("SENT_START"):
        return doc
    doc = doc.copy()
    for layer in stale:
        del doc.user_data[layer.key]
    for layer in (Layer.ENTITIES, Layer.EVENTS):
        if not has_layer(doc, layer):
            write_layer(doc, layer, [])
    if not doc.has_annotation("SENT_START"):
        doc[-1].is_sent_start = False
    return doc
