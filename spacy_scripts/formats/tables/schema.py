"""The columns of the flat tables.

Changing one, or what it means, is a new `VERSION`. Adding a column or a table is not: an
older reader passes over it, and `upgrade` gives it to an older folder.
"""

import pyarrow as pa

VERSION = 1

_TYPES = {"": pa.string(), "int": pa.int64(), "float": pa.float64(), "bool": pa.bool_()}


def _schema(columns: str) -> pa.Schema:
    fields = (column.partition(":") for column in columns.split())
    return pa.schema([(name, _TYPES[kind]) for name, _, kind in fields])


_DOCUMENT = "document_id:int document"
_CAUSE = _schema(
    """cause cue effect kind score:float modality cause_event_id:int effect_event_id:int
    cause_start:int cause_end:int effect_start:int effect_end:int sentence
    cause_status reported_by cause_incident_id:int effect_incident_id:int """
    + _DOCUMENT
)

SCHEMAS = {
    "documents": _schema(f"{_DOCUMENT} n_events:int document_date"),
    "events": _schema(
        """event_id:int predicate subject object negated:bool modality reported_by
        subject_text object_text subject_id:int object_id:int trigger start:int end:int
        sentence chapter_number:int chapter_title """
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
"""The tables that every exported folder has."""

TABLES = SCHEMAS | {
    "denied_causes": _CAUSE,
    "incidents": _schema(
        """incident_id:int incident happened:bool salience:float n_mentions:int
        time_text time_value place_text joined_id:int joined_date joined_place
        start:int end:int sentence chapter_number:int chapter_title """
        + _DOCUMENT
    ),
    "mentions": _schema(
        f"incident_id:int lemma trigger event_id:int start:int end:int sentence {_DOCUMENT}"
    ),
    "participants": _schema(f"incident_id:int role name text number:int entity_id:int {_DOCUMENT}"),
    "characters": _schema(
        f"entity_id:int name aliases pronouns n_mentions:int n_quotes:int {_DOCUMENT}"
    ),
    "quotes": _schema(
        """speaker addressee quote cue score:float speaker_id:int addressee_id:int
        start:int end:int chapter_number:int chapter_title """
        + _DOCUMENT
    ),
    "interactions": _schema(
        f"actor target relation weight:int actor_id:int target_id:int {_DOCUMENT}"
    ),
}
"""Every table."""

ADDED_COLUMNS = {
    "documents": ["document_date"],
    "events": ["chapter_number", "chapter_title"],
    "causes": _CAUSE.names[-6:-2],
    "hints": _CAUSE.names[-6:-2],
}
"""The columns that a folder from release 0.1 lacks."""

FIRST_SCHEMAS = {
    name: pa.schema(field for field in schema if field.name not in ADDED_COLUMNS.get(name, ()))
    for name, schema in SCHEMAS.items()
}

VECTORS = pa.schema([("vector", pa.list_(pa.float32()))])
"""The vectors that came with the records: a row for each event, null if it had none."""

NAME_COLUMNS = frozenset(
    """subject object reported_by name head_subject head_object tail_subject tail_object
    joined_place speaker addressee actor target""".split()
)
"""The columns that hold resolved names, and so those that aliases change."""

OWN_COLUMNS = frozenset(
    {name for schema in FIRST_SCHEMAS.values() for name in schema.names} | {"document_date"}
)
"""The names that no carried column has. Any other gives way only in a table that has it too."""
