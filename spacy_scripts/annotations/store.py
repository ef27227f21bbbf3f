"""How a Doc stores annotation layers: plain data, versioned and tied to its tokens."""

import zlib
from enum import Enum
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from spacy.attrs import IDX, ORTH
from spacy.tokens import Doc, Span, Token

from ..errors import AnnotationError

FORMAT_VERSION = 2


class Layer(Enum):
    """A set of annotations, named after the component that sets it."""

    ENTITIES = "entity_chains"
    EVENTS = "event_extractor"
    EXPLICIT = "discourse_annotator"
    VECTORS = "event_embedder"
    IMPLICIT = "implicit_relation_classifier"
    INCIDENTS = "incident_linker"
    CHARACTERS = "characters"  # the second layer of `entity_chains`

    @property
    def key(self) -> str:
        """Where the layer is in `Doc.user_data`."""
        return f"spacy_scripts.{self.value}"


_DEPENDENTS = {
    Layer.ENTITIES: (
        Layer.CHARACTERS,
        Layer.EVENTS,
        Layer.VECTORS,
        Layer.IMPLICIT,
        Layer.INCIDENTS,
    ),
    Layer.EVENTS: (Layer.VECTORS, Layer.IMPLICIT, Layer.INCIDENTS),
    Layer.EXPLICIT: (Layer.IMPLICIT,),
}
# For each Doc whose spans have been read: its fingerprint and its tokens' offsets then.
_CHECKED: WeakKeyDictionary[Doc, tuple[int, np.ndarray]] = WeakKeyDictionary()


def write_layer(doc: Doc, layer: Layer, data: Any) -> None:
    """Set a layer, and drop those that were built on its old contents."""
    for dependent in _DEPENDENTS.get(layer, ()):
        doc.user_data.pop(dependent.key, None)
    doc.user_data[layer.key] = {
        "version": FORMAT_VERSION,
        "tokens": _fingerprint(doc),
        "data": _plain(data),
    }


def has_layer(doc: Doc, layer: Layer) -> bool:
    """Whether the Doc has the layer, and it describes the Doc's present tokens."""
    entry = doc.user_data.get(layer.key)
    return (
        entry is not None
        and entry["version"] <= FORMAT_VERSION
        and entry["tokens"] == _fingerprint(doc)
    )


class Stored:
    """A layer's data, checked against the Doc's tokens once for many views to share.

    The check reads every token. With `within`, it is made once for all of a Doc's spans, so
    that a loop over sentences takes linear time; after that only the span's edges are read.
    """

    __slots__ = ("_doc", "_entry", "_layer", "_offsets", "data")

    def __init__(self, doc: Doc, layer: Layer, within: Span | None = None) -> None:
        entry = _entry(doc, layer)
        checked = None if within is None else _CHECKED.get(doc)
        if checked is None or checked[0] != entry["tokens"]:
            if entry["tokens"] != _fingerprint(doc):
                raise _stale(layer)
            checked = entry["tokens"], doc.to_array(IDX)
        self.data = entry["data"]
        self._doc, self._entry, self._layer, self._offsets = doc, entry, layer, checked[1]
        if within is not None:
            _CHECKED[doc] = checked
            self.span(within.start, within.end)

    @property
    def doc(self) -> Doc:
        """The Doc, unless it was retokenized since this layer was read."""
        if len(self._doc) != len(self._offsets):
            raise _stale(self._layer)
        return self._doc

    def span(self, start: int, end: int) -> Span:
        """These tokens, unless a merge and a split have moved them since."""
        doc, offsets = self.doc, self._offsets
        for edge in (start, end):
            if edge < len(offsets) and doc[edge].idx != offsets.item(edge):
                raise _stale(self._layer)
        return doc[start:end]

    def token(self, i: int) -> Token:
        """This token, unless it has moved."""
        return self.span(i, i + 1)[0]

    def related(self, layer: Layer) -> Any:
        """The data of a layer that this one indexes, or that indexes this one."""
        if self.doc.user_data.get(self._layer.key) is not self._entry:
            raise AnnotationError(
                f"The annotations of `{self._layer.value}` were replaced after this "
                "object was read. Read it from the Doc again."
            )
        return _entry(self._doc, layer)["data"]


def _entry(doc: Doc, layer: Layer) -> dict[str, Any]:
    entry: dict[str, Any] | None = doc.user_data.get(layer.key)
    if entry is None:
        raise AnnotationError(
            f"This Doc has no annotations from `{layer.value}`. Add the component with "
            f'nlp.add_pipe("{layer.value}"), or move it: it goes before any component '
            "that reads its annotations, and the order is entity_chains, event_extractor, "
            "discourse_annotator, event_embedder, implicit_relation_classifier, "
            "incident_linker. Doc.from_docs and Span.as_doc drop annotations, as does a DocBin "
            "without store_user_data=True: run the component again on such a Doc."
        )
    if entry["version"] > FORMAT_VERSION:
        raise AnnotationError(
            f"This Doc's annotations have format {entry['version']}, but this release "
            f"reads up to {FORMAT_VERSION}. Upgrade spacy-scripts."
        )
    return entry


def _stale(layer: Layer) -> AnnotationError:
    return AnnotationError(
        f"This Doc's tokens changed after `{layer.value}` annotated it. Run the component "
        f'again: doc = nlp.get_pipe("{layer.value}")(doc)'
    )


def _fingerprint(doc: Doc) -> int:
    return len(doc) << 32 | zlib.crc32(doc.to_array(ORTH).tobytes())


def _plain(value: Any) -> Any:
    """Records as bare tuples, so that a pickled Doc refers to none of our classes."""
    if isinstance(value, tuple | list):
        return tuple([v if v is None or type(v) is int else _plain(v) for v in value])
    return value.value if isinstance(value, Enum) else value
