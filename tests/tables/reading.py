"""Short ways to look at tables, and records written without a parser."""


def rows(table, columns):
    return [tuple(row.values()) for row in table.select(columns.split()).to_pylist()]


def span(text, part):
    return {"text": part, "start": text.index(part), "end": text.index(part) + len(part)}


def record(subject="Ann", id="a", **meta):
    """The record of "`subject` fell. Bo laughed."."""
    text = f"{subject} fell. Bo laughed."
    events = [
        {
            "predicate": predicate,
            "trigger": span(text, trigger),
            "subject": span(text, who),
            "object": None,
            "negated": False,
            "modality": "asserted",
            "source": None,
            "arguments": [{"role": "subject", "span": span(text, who), "entity": None}],
        }
        for predicate, trigger, who in (("fall", "fell", subject), ("laugh", "laughed", "Bo"))
    ]
    return {
        "id": id,
        "schema_version": 1,
        "events": events,
        "entities": [],
        "chains": [],
        "relations": [{"head": 0, "tail": 1, "relation": "next", "kind": "order", "score": 1.0}],
        "discourse_relations": [],
        "causes": [],
        "text": text,
        "sentences": [[0, text.index(" Bo")], [text.index("Bo"), len(text)]],
        "meta": meta,
    }


def with_implicit(found, sense, score=0.6):
    """The record with an implicit relation from its first sentence to its second."""
    first, second = ([span(found["text"], found["text"][a : b - 1])] for a, b in found["sentences"])
    relation = {"kind": "implicit", "sense": sense, "score": score, "connective": []}
    return found | {"discourse_relations": [relation | {"arg1": first, "arg2": second}]}
