"""The two tracks of CoNLL-2016, held to what the task's validator and scorer ask."""

import json

import pytest
from spacy.tokens import Doc

from spacy_scripts.annotations.records import DiscourseRecord
from spacy_scripts.annotations.store import Layer, write_layer
from spacy_scripts.errors import InputError
from spacy_scripts.formats.conll2016 import (
    TaskText,
    read_given_relations,
    read_task_texts,
    relation_rows,
)

from ..cli.commands import read_jsonl, run
from ..trees import VOCAB

TEXT = "Sales fell two weeks after the plant shut. It shut in order to be cleaned. Nobody minded."


def part(words):
    """A span of `TEXT` as the task's files have it, with a token for each word."""
    start = TEXT.index(words)
    first = len(TEXT[:start].split())
    return {
        "RawText": words,
        "CharacterSpanList": [[start, start + len(words)]] if words else [],
        "TokenList": [[0, 0, first + n, 0, 0] for n in range(len(words.split()))],
    }


def write_task(folder, relations):
    (folder / "raw").mkdir()
    (folder / "raw" / "doc").write_text(TEXT)
    rows = [
        {"DocID": "doc", "ID": 70 + n, "Type": "", "Sense": []}
        | dict(zip(("Arg1", "Connective", "Arg2"), map(part, parts)))
        for n, parts in enumerate(relations)
    ]
    (folder / "relations-no-senses.json").write_text("".join(json.dumps(r) + "\n" for r in rows))
    return rows


@pytest.mark.parametrize(
    ("words", "kept"),
    [
        ('" It rained , hard . "', "It rained , hard"),
        ("Prices rose 5 % .", "Prices rose 5 %"),
        ("She left ( at last ) .", "She left ( at last )"),
        ("( She left . )", "She left"),
    ],
)
def test_arguments_lose_the_punctuation_at_their_edges(words, kept):
    doc = Doc(VOCAB, words=["Well", *words.split()])
    write_layer(doc, Layer.EXPLICIT, ([], []))
    relation = DiscourseRecord([(0, 1)], [(1, len(doc))], 0, 2, (), "Expansion.Manner", 1.0)
    write_layer(doc, Layer.IMPLICIT, [relation])
    (row,) = relation_rows(doc, TaskText("doc", doc.text, None), True)
    assert row["Arg2"]["RawText"] == kept
    assert [doc[i].text for i in row["Arg2"]["TokenList"]] == kept.split()
    assert row["Sense"] == ["Expansion.Restatement"]


def test_the_sense_only_track_keeps_ids_and_tokens(tmp_path):
    relations = [
        ("Sales fell", "two weeks after", "the plant shut"),
        ("It shut in order to be cleaned", "", "Nobody minded"),
        ("It shut", "in order", "to be cleaned"),
    ]
    write_task(tmp_path, relations)
    run("conll2016", tmp_path, "--senses-only", "--preset", "fast", "-o", tmp_path / "output.json")
    after, implicit, purpose = rows = read_jsonl(tmp_path / "output.json")
    assert [row["ID"] for row in rows] == [70, 71, 72]
    assert [row["Type"] for row in rows] == ["Explicit", "Implicit", "Explicit"]
    assert after["Sense"] == ["Temporal.Asynchronous.Succession"]
    assert after["Connective"]["TokenList"] == [2, 3, 4]
    assert purpose["Sense"] == ["Contingency.Cause.Result"]
    assert implicit["Arg2"]["TokenList"] == [15, 16] and len(implicit["Sense"]) == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"DocID": "other"}, "no text 'other'"),
        ({"Arg1": part("")}, "an argument has no words"),
        ({"Arg1": part("Sales") | {"TokenList": [0]}}, "five numbers for each token"),
    ],
)
def test_a_bad_given_relation_is_named(tmp_path, change, message):
    (row,) = write_task(tmp_path, [("Sales fell", "", "Nobody minded")])
    (tmp_path / "relations-no-senses.json").write_text(json.dumps(row | change))
    with pytest.raises(InputError, match=f"line 1: .*{message}"):
        read_given_relations(tmp_path, read_task_texts(tmp_path))
