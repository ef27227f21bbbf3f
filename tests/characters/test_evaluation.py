import json

import pytest

from spacy_scripts.cli.common import Presets
from spacy_scripts.cli.evaluate_characters import characters
from spacy_scripts.errors import InputError
from spacy_scripts.scoring.characters import (
    CHARACTERS,
    FIRST_PERSON,
    SECOND_PERSON,
    SPEAKERS,
    TAGS,
    Answers,
    Cast,
    score_novel,
)

TEXT = 'Mr. Grey met Mrs. Grey.\n\n"I thank you," he said to Mrs. Grey.'


def span(text, after=0):
    start = TEXT.index(text, after)
    return start, start + len(text)


NOVEL = {
    "id": "Grey",
    "text": TEXT,
    "characters": [
        {"name": "Tom Grey", "aliases": ["Mr. Grey"], "category": "major"},
        {"name": "Mrs. Grey", "aliases": [], "category": "intermediate"},
    ],
    "quotations": [
        {
            "spans": [dict(zip(("start", "end"), span("I thank you,")))],
            "speaker": "Tom Grey",
            "addressees": ["Mrs. Grey"],
            "type": "anaphoric",
            "referring_expression": "he said",
        }
    ],
}


def test_a_name_identifies_one_character_or_none():
    cast = Cast({"Tom": ["Tom Grey", "Mr. Grey"], "Ada": ["Mrs. Grey", "The Widow"]})
    names = ["Mr Grey", "Tom", "the widow", "Grey", "Master Tom", ""]
    assert list(map(cast.identify, names)) == ["Tom", "Tom", "Ada", None, None, None]


def test_a_link_counts_only_under_the_right_name():
    his = [span("Mr. Grey"), span("I"), span("he")]
    hers = [span("Mrs. Grey"), span("you"), span("Mrs. Grey", 30)]
    mentions = [(*m, k) for k, chain in enumerate((his, hers)) for m in chain]
    answers = Answers(mentions, ["the man", "Mrs. Grey"], [(*span("I thank you,"), 0)])
    assert score_novel(NOVEL, answers) == {
        CHARACTERS: [(0, 1), (1, 1)],
        SPEAKERS: [(0, 1)],
        FIRST_PERSON: [(0, 1)],
        SECOND_PERSON: [(1, 1)],
        TAGS: [(0, 1)],
    }


def test_the_command_scores_a_novel_and_keeps_its_parse(tmp_path):
    novels, output = tmp_path / "novels.jsonl", tmp_path / "scores.json"
    novels.write_text(json.dumps(NOVEL) + "\n")
    characters(novels, preset=Presets.fast, cache=tmp_path / "parses", output=output)
    [row] = json.loads(output.read_text())["Each novel"]
    assert [row[measure] for measure in (CHARACTERS, SPEAKERS, SECOND_PERSON)] == [100] * 3
    assert len(list((tmp_path / "parses").iterdir())) == 1


def test_a_novel_without_labels_is_refused(tmp_path):
    (tmp_path / "novels.jsonl").write_text('{"id": "x", "text": "Hush."}\n')
    with pytest.raises(InputError, match=r"novels\.jsonl, line 1: the field 'characters'"):
        characters(tmp_path / "novels.jsonl")
