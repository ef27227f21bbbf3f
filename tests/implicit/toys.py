"""A labelled corpus that any architecture can learn, in each of the three formats."""

import json
from itertools import product

from spacy_scripts.linguistics.implicit.pairs import Argument, Pair, Reading
from spacy_scripts.linguistics.parse import Parse
from spacy_scripts.pipeline.encoding import token_vectors
from spacy_scripts.pipeline.implicit_relation_classifier import READS
from spacy_scripts.pipeline.layers import fill_layers

REASON, LATER = "Contingency.Cause.Reason", "Temporal.Asynchronous.Precedence"
NAMES = ["Anna", "Mary", "Sarah", "Emma"]
DEEDS = ["left", "shouted", "stopped"]
ENDINGS = {
    "She was hungry.": (REASON, "because"),
    "She was tired.": (REASON, "because"),
    "She opened the door.": (LATER, "then"),
    "She closed the window.": (LATER, "then"),
}
UNRELATED = "Prices vary by region."


def story(name):
    """A text, and its relations: Arg1's span, Arg2's, the sense and the connective."""
    text, relations = "", []
    for deed, (ending, labels) in product(DEEDS, ENDINGS.items()):
        first = len(text), len(text) + len(f"{name} {deed}.")
        relations.append((first, (first[1] + 1, first[1] + 1 + len(ending)), *labels))
        text += f"{name} {deed}. {ending} {UNRELATED}\n\n"
    return text, relations


def write_pdtb(folder, names=NAMES):
    for name in names:
        text, relations = story(name)
        lines = []
        for first, second, sense, connective in relations:
            fields = {0: "Implicit", 7: connective, 8: sense}
            fields |= {14: "{}..{}".format(*first), 20: "{}..{}".format(*second)}
            lines.append("|".join(fields.get(i, "") for i in range(34)))
        for kind, content in (("raw", text), ("gold", "\n".join(lines))):
            (folder / kind).mkdir(parents=True, exist_ok=True)
            (folder / kind / name).write_text(content)
    return folder


def write_conll2016(folder, names=NAMES):
    """The same relations, with labels of its own: "Motive", and the type EntRel."""
    (folder / "raw").mkdir(parents=True)
    rows = []
    for name in names:
        text, relations = story(name)
        (folder / "raw" / name).write_text(text)
        for first, second, sense, connective in relations:
            type_, label = ("Implicit", "Motive") if sense == REASON else ("EntRel", "EntRel")
            rows.append(
                {"DocID": name, "Type": type_, "Sense": [label]}
                | {"Arg1": {"CharacterSpanList": [first]}, "Arg2": {"CharacterSpanList": [second]}}
                | {"Connective": {"CharacterSpanList": [], "RawText": connective}}
            )
    (folder / "relations.json").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder


def write_disrpt(folder, names=NAMES):
    columns = "doc unit1_toks unit2_toks s1_toks s2_toks unit1_sent unit2_sent rel_type orig_label"
    rows = [columns.split()]
    for name in names:
        text, relations = story(name)
        count = 0
        for *spans, sense, _ in relations:
            sentences = [text[start:end].replace(".", " .") for start, end in spans]
            ranges = []
            for sentence in sentences:
                ranges.append(f"{count + 1}-{count + len(sentence.split())}")
                count += len(sentence.split())
            rows.append([name, *ranges, *ranges, *sentences, "implicit", sense.lower()])
    folder.mkdir()
    (folder / "toy.rels").write_text("".join("\t".join(row) + "\n" for row in rows))
    return folder


def reading(doc):
    fill_layers(doc, READS, "test")
    return Reading(doc, Parse(doc), token_vectors)


def sentence_pair(doc):
    """The pair of a Doc's two sentences."""
    found = reading(doc)
    first, second = (Argument.of(found.parse, range(s.start, s.end)) for s in doc.sents)
    return Pair.of(found, first, second)
