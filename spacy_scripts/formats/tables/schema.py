"""The columns of the flat tables. Changing one, or what it means, is a new `VERSION`."""

import pyarrow as pa

VERSION = 1

_TYPES = {"": pa.string(), "int": pa.int64(), "float": pa.float64(), "bool": pa.bool_()}


def _schema(columns: str) -> pa.Schema:
    fields = (column.partition(":") for column in columns.split())
    return pa.schema([(name, _TYPES[kind]) for name, _, kind in fields])


_DOCUMENT = "document_id:int document"
_CAUSE = _schema(
    """cause cue effect kind score:float modality cause_event_id:int effect_event_id:int
    cause_start:int cause_end:int effect_start:int effect_end:int sentence """
    + _DOCUMENT
)

SCHEMAS = {
    "documents": _schema(f"{_DOCUMENT} n_events:int"),
    "events": _schema(
        """event_id:int predicate subject object negated:bool modality reported_by
        subject_text object_text subject_id:int object_id:int trigger start:int end:int
        sentence """
        + _DOCUMENT
    ),
    "entities": _schema(
        f"entity_id:int name n_mentions:int n_events:int start:int end:int sentence {_DOCUMENT}"
    ),
    "arguments": _schema(f"event_id:int predicate role name text entity_id:int {_DOCUMENT}"),
    "relations": _schema(
        """head_id:int tail_id:int relation kind score:float
        head_predicate head_subject head_object head_modality
        tail_predicate tail_subject tail_object tail_modality
        head_sentence tail_sentence """
        + _DOCUMENT
    ),
    "causes": _CAUSE,
    "hints": _CAUSE,
}

VECTORS = pa.schema([("vector", pa.list_(pa.float32()))])
"""The vectors that came with the records: a row for each event, null if it had none."""

NAME_COLUMNS = frozenset(
    "subject object reported_by name head_subject head_object tail_subject tail_object".split()
)
"""The columns that hold resolved names, and so those that aliases change."""

OWN_COLUMNS = frozenset(name for schema in SCHEMAS.values() for name in schema.names)
