"""Records that are spelled out, so that the page is tested and not the models."""

import re

from spacy_scripts.visualize.page import PageBuilder


class Story:
    """Annotates a text by hand. Words are found by their text: "she#1" is the second "she"."""

    def __init__(self, text, title="Story", date=None, chapters=()):
        self.title, self._owners = title, {}
        starts = [text.index(chapter) for chapter in chapters]
        layers = "events entities chains relations discourse_relations causes denied_causes"
        self.record = {name: [] for name in f"{layers} characters quotes incidents".split()} | {
            "id": title,
            "schema_version": 1,
            "text": text,
            "date": date,
            "sentences": [m.span() for m in re.finditer(r"\S[^.\n]*[.\n]?”?", text)],
            "chapters": [{"title": t, "start": at} for t, at in zip(chapters, starts)],
        }

    def span(self, words):
        if words is None:
            return None
        words, _, number = words.partition("#")
        found = list(re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", self.record["text"]))
        start, end = found[int(number or 0)].span()
        return {"text": words, "start": start, "end": end}

    def person(self, name, *mentions, aliases=()):
        id = len(self.record["entities"])
        spans = sorted(map(self.span, mentions), key=lambda span: span["start"])
        self._owners |= {span["start"]: id for span in spans}
        self.record["entities"].append({"id": id, "name": name, "mentions": spans})
        self.record["chains"].append({"protagonist": id, "name": name, "events": [], "roles": []})
        character = {"name": name, "aliases": list(aliases), "pronouns": [], "entity": id}
        self.record["characters"].append(character)
        return id

    def event(self, subject, trigger, predicate, object=None, modality="asserted"):
        id, slots = len(self.record["events"]), {"subject": subject, "object": object}
        spans = {role: self.span(words) for role, words in slots.items()}
        arguments = [
            {"role": role, "span": span, "entity": self._owners.get(span["start"])}
            for role, span in spans.items()
            if span
        ]
        for argument in arguments:
            if argument["entity"] is not None:
                chain = self.record["chains"][argument["entity"]]
                chain["events"].append(id)
                chain["roles"].append(argument["role"])
        words = [predicate, *(span and span["text"].lower() for span in spans.values())]
        self.record["events"].append(
            {"id": id, "predicate": predicate, "trigger": self.span(trigger), **spans}
            | {"negated": False, "modality": modality, "source": None, "arguments": arguments}
            | {"tuple": words, "resolved": words}
        )

    def quote(self, words, speaker, addressee=None, cue=None, score=0.9):
        found = {"speaker": speaker, "addressee": addressee, "cue": self.span(cue), "score": score}
        self.record["quotes"].append({"spans": [self.span(words)], **found})

    def incident(self, name, *mentions, time=None, day=None, place=None, salience=1.0):
        spans, id = list(map(self.span, mentions)), len(self.record["incidents"])
        events = [event["id"] for event in self.record["events"] if event["trigger"] in spans]
        self.record["incidents"].append(
            {"id": id, "name": name, "mentions": spans, "events": events, "participants": []}
            | {"lemmas": [name.split()[-1]] * len(spans), "happened": True, "salience": salience}
            | {"time": time and {"span": self.span(time), "value": day}, "place": self.span(place)}
            | {"causes": [], "effects": []}
        )
        return id

    def cause(self, effect, cue, cause, status="stated", source=None, incident=None):
        spans = {"effect": effect, "cue": cue, "cause": cause, "source": source}
        self.record["denied_causes" if status == "denied" else "causes"].append(
            {name: self.span(words) for name, words in spans.items()}
            | {"status": status, "score": 0.9, "effect_incident": incident, "cause_incident": None}
        )

    def relation(self, first, sense, second, connective=None, score=0.9):
        self.record["discourse_relations"].append(
            {"kind": "explicit" if connective else "implicit", "sense": sense, "score": score}
            | {"connective": [self.span(connective)] if connective else []}
            | {"arg1": [self.span(first)], "arg2": [self.span(second)]}
        )


def page_of(*stories, model=None):
    builder = PageBuilder(model, None if model else 0)
    for story in stories:
        builder.add_record(story.record, story.title)
    return builder.build("Story")


def mill():
    """A short story with two chapters, three people and a kettle."""
    story = Story(
        "I. The mill\n\n"
        "Ada Finch lit the stove. The kettle boiled. Ada wept because she missed the ferry.\n\n"
        "“Bring the lantern,” said Ada. “It is broken.” The miller mended the wheel.\n"
        "The café\nwas cold. Noor shivered.\n\n"
        "II. The storm\n\n"
        "Ada rescued Tom. Tom fled. The rope was rotten. He thanked Ada.",
        chapters=["I. The mill", "II. The storm"],
    )
    tom = story.person("Tom", "The miller", "Tom", "Tom#1", "He", aliases=["the miller"])
    named = ("Ada#1", "Ada#2", "Ada#3", "Ada#4")
    ada = story.person("Ada", "Ada Finch", "she", *named, aliases=["Ada Finch"])
    story.person("Noor", "Noor")
    story.event("Ada Finch", "lit", "light", "the stove")
    story.event("The kettle", "boiled", "boil")
    story.event("Ada#1", "wept", "weep")
    story.event("she", "missed", "miss", "the ferry")
    story.event("The miller", "mended", "mend", "the wheel")
    story.event("Noor", "shivered", "shiver")
    story.event("Ada#3", "rescued", "rescue", "Tom")
    story.event("Tom#1", "fled", "flee")
    story.event("He", "thanked", "thank", "Ada#4")
    story.quote("Bring the lantern,", ada, tom, "said")
    story.quote("It is broken.", tom, ada, score=0.6)
    story.cause("Ada wept", "because", "she missed the ferry")
    story.relation("Ada wept", "Contingency.Cause.Reason", "she missed the ferry", "because")
    story.relation("lit the stove", "Contingency.Cause.Result", "The kettle boiled", score=0.7)
    story.relation("mended the wheel", "Comparison.Contrast", "Noor shivered", score=0.3)
    story.relation("Tom fled", "Contingency.Cause.Reason", "The rope was rotten", score=0.6)
    return story


def news():
    """Two reports of a crash, and between them one of an earlier fire."""
    first = Story(
        "A Norvik Air plane crashed in Tromsø on Monday. Police think that ice led to the crash. "
        "The airline said that the accident was not caused by fatigue.",
        "Plane down in Tromsø",
        "2021-03-09",
    )
    first.event("A Norvik Air plane", "crashed", "crash")
    when = {"time": "Monday", "day": "2021-03-08", "place": "Tromsø"}
    crash = first.incident("plane crash", "crashed", "crash", "accident", **when)
    first.cause("the crash", "led to", "ice", "suspected", "Police", crash)
    first.cause("the accident", "caused by", "fatigue", "denied", "The airline", crash)
    fire = Story("A fire gutted a barn in Kent.", "Barn burns", "2020-11-02")
    fire.incident("barn fire", "fire", place="Kent")
    last = Story("The crash in Tromsø was due to a stall.", "Crash explained", "2021-03-12")
    crash = last.incident("plane crash", "crash", place="Tromsø")
    last.cause("The crash", "due to", "a stall", incident=crash)
    return first, fire, last


def long_walk(paragraphs=150):
    """One chapter, many screens long, with a relation in each paragraph."""
    story = Story("\n\n".join(f"Ada walked{n} because she woke{n}." for n in range(paragraphs)))
    story.person("Ada", *(f"Ada#{n}" for n in range(paragraphs)))
    for n in range(paragraphs):
        story.event(f"Ada#{n}", f"walked{n}", "walk")
        story.cause(f"walked{n}", f"because#{n}", f"woke{n}")
    return story
