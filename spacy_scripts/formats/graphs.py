"""The event graph as GraphML and as triples, a batch at a time, and the network of characters.

NetworkX's own writers need the whole graph in memory, and let characters through that
XML forbids.
"""

from collections.abc import Iterable
from typing import Any, TextIO

import pyarrow as pa
import pyarrow.compute as pc

EDGE_COLUMNS = ["relation", "kind", "score"]

_TYPES = {pa.bool_(): "boolean", pa.int64(): "long", pa.float64(): "double"}
_FORBIDDEN = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{FFFE}\x{FFFF}]"
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;"}


def event_labels(table: pa.Table, prefix: str = "") -> pa.Array:
    """Each row's event, as in "(arrest, police, -)"."""
    parts = (table[prefix + name].fill_null("-") for name in ("predicate", "subject", "object"))
    return _join("(", pc.binary_join_element_wise(*parts, ", "), ")")


def triples(relations: pa.Table) -> pa.Table:
    """Head, relation and tail. An event has the same label in every document."""
    head, tail = (pc.utf8_lower(event_labels(relations, end)) for end in ("head_", "tail_"))
    return pa.table({"head": head, "relation": relations["relation"], "tail": tail})


def write_triples(file: TextIO, relations: Iterable[pa.Table]) -> None:
    """Tab-separated lines with no header and no quoting, as PyKEEN reads them."""
    for batch in relations:
        cells = (pc.replace_substring_regex(c, r"[\x00-\x1f]", " ") for c in triples(batch).columns)
        file.writelines(_join(pc.binary_join_element_wise(*cells, "\t"), "\n").to_pylist())


def write_graphml(
    file: TextIO, schema: pa.Schema, events: Iterable[pa.Table], relations: Iterable[pa.Table]
) -> None:
    """A node for each event, with the columns of `schema`, and an edge for each relation."""
    keys = {name: f"n{i}" for i, name in enumerate(schema.names)}
    declared = [("label", "node", "label", "string")]
    for name, field in zip(_escaped(pa.array(schema.names)).to_pylist(), schema, strict=True):
        declared.append((keys[field.name], "node", name, _TYPES.get(field.type, "string")))
    declared += [(n, "edge", n, "double" if n == "score" else "string") for n in EDGE_COLUMNS]
    _open_graph(file, declared)
    for batch in events:
        data = [_data(key, batch[name]) for name, key in keys.items()]
        start = '<node id="', _escaped(batch["event_id"]), '">'
        label = _data("label", event_labels(batch))
        file.writelines(_join(*start, label, *data, "</node>\n").to_pylist())
    for batch in relations:
        head, tail = _escaped(batch["head_id"]), _escaped(batch["tail_id"])
        data = [_data(name, batch[name]) for name in EDGE_COLUMNS]
        edges = _join('<edge source="', head, '" target="', tail, '">', *data, "</edge>\n")
        file.writelines(edges.to_pylist())
    file.write("</graph>\n</graphml>\n")


def write_network(file: TextIO, nodes: pa.Table, edges: pa.Table) -> None:
    """A node for each `name`, and an edge from each `actor` to its `target`."""
    counts = [name for name in nodes.column_names if name != "name"]
    declared = [("label", "node", "label", "string"), *((n, "node", n, "long") for n in counts)]
    declared += [("relation", "edge", "relation", "string"), ("weight", "edge", "weight", "long")]
    _open_graph(file, declared)
    data = [_data("label", nodes["name"]), *(_data(name, nodes[name]) for name in counts)]
    file.writelines(
        _join('<node id="', _escaped(nodes["name"]), '">', *data, "</node>\n").to_pylist()
    )
    actor, target = _escaped(edges["actor"]), _escaped(edges["target"])
    data = [_data(name, edges[name]) for name in ("relation", "weight")]
    rows = _join('<edge source="', actor, '" target="', target, '">', *data, "</edge>\n")
    file.writelines(rows.to_pylist())
    file.write("</graph>\n</graphml>\n")


def _open_graph(file: TextIO, declared: Iterable[tuple[str, str, str, str]]) -> None:
    file.write('<?xml version="1.0" encoding="UTF-8"?>\n')
    file.write('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
    for key, owner, name, kind in declared:
        file.write(f'<key id="{key}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n')
    file.write('<graph edgedefault="directed">\n')


def _data(key: str, values: pa.Array) -> pa.Array:
    return _join(f'<data key="{key}">', _escaped(values), "</data>").fill_null("")


def _escaped(values: pa.Array) -> pa.Array:
    if values.type != pa.string():
        return values.cast(pa.string())
    for character, escape in _ESCAPES.items():
        values = pc.replace_substring(values, character, escape)
    return pc.replace_substring_regex(values, _FORBIDDEN, "\ufffd")


def _join(*parts: Any) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")
