"""Annotated records with planted scripts. A step is spelt "arrest/object"."""

import random

from spacy_scripts.analysis.induction.episodes import Action

TRIAL = ["arrest/object", "charge/object", "plead/subject", "convict/object", "sentence/object"]
HARVEST = ["plant/object", "water/object", "harvest/object", "sell/object"]
# Words that no model knows: only the corpus can group and order them.
NONSENSE = ["zorp/subject", "blick/object", "frell/subject", "quang/subject"]
NOISE = [
    f"{verb}/subject"
    for verb in (
        "walk sing paint swim read cook travel vote laugh build dance wait borrow climb visit "
        "cough knit teach park whistle invest pray sneeze juggle bake resign fish sail type ski"
    ).split()
]


def action(step):
    return Action(*step.split("/"))


def _span(text, start):
    return {"text": text, "start": start, "end": start + len(text)}


def record(id, steps, name="the man", links=(), later=(), auxiliaries=()):
    """One chain, a sentence for each step. `later` has the positions of hypothetical ones."""
    text, events, sentences = "", [], []
    for i, (predicate, role) in enumerate(map(action, steps)):
        slots = {"subject": name, "object": "a form"}
        if role == "object":
            slots = {"subject": "officials", "object": name}
        start, spans = len(text), {}
        words = {"subject": slots["subject"], "auxiliary": dict(auxiliaries).get(i, "then")}
        for part, word in (words | {"trigger": predicate, "object": slots["object"]}).items():
            spans[part] = _span(word, len(text))
            text += f"{word} "
        text += f"in {id}.\n"
        sentences.append([start, len(text) - 1])
        events.append(
            {
                "id": i,
                "predicate": predicate,
                **{part: spans[part] for part in ("trigger", *slots)},
                "modality": "hypothetical" if i in later else "asserted",
                "arguments": [{"role": slot, "span": spans[slot]} for slot in slots],
                "tuple": [predicate, *slots.values()],
            }
        )
    roles = [action(step).role for step in steps]
    return {
        "id": id,
        "schema_version": 1,
        "text": text,
        "sentences": sentences,
        "meta": {"title": f"The case of {name}"},
        "events": events,
        "entities": [{"id": 0, "name": name, "mentions": [_span(name, 0)]}],
        "chains": [
            {"protagonist": 0, "name": name, "events": [*range(len(steps))], "roles": roles}
        ],
        "relations": [
            {"head": head, "tail": tail, "relation": relation, "kind": "explicit", "score": 1.0}
            for head, tail, relation in links
        ],
    }


def with_incidents(one, groups, nouns=(), dates=()):
    """An incident for each group of events, and for each noun, which the protagonist owns."""
    times = [{"value": day} for day in dates] or [None] * len(groups)
    owner = {"role": "of", "span": _span("his", 0), "entity": 0}
    incidents = [{"events": events, "time": time} for events, time in zip(groups, times)]
    incidents += [
        {"events": [], "time": None, "happened": True, "participants": [owner]}
        | {"lemmas": [noun], "mentions": [_span(noun, 0)]}
        for noun in nouns
    ]
    return one | {"incidents": incidents}


def planted(scripts, each=40, name="the man"):
    """Documents that tell a script's steps but one, and then something unrelated."""
    rng = random.Random(0)
    records = []
    for _ in range(each):
        for script in scripts:
            steps = list(script)
            del steps[rng.randrange(len(steps))]
            links = [(0, 1, "asynchronous")]
            records.append(record(f"doc{len(records)}", [*steps, rng.choice(NOISE)], name, links))
    return records
