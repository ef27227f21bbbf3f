import json
import lzma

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
    THIRD_PERSON,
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


def save(folder, name, row):
    (folder / name).parent.mkdir()
    (folder / name).write_bytes(lzma.compress(json.dumps(row).encode()))


def test_the_command_scores_a_novel_and_keeps_its_parse(tmp_path):
    words = "Tom left . He ran . “ Ann saw him , ” said Mary .".split()
    marks = {"Tom": "(1)", "He": "(1)", "him": "(1)", "Ann": "(2)", "Mary": "(3)"}
    lines = [f"story 0 {i} {word} - {marks.get(word, '-')}\n" for i, word in enumerate(words)]
    (tmp_path / "story.conll").write_text("".join(lines), "utf-8")
    text = " ".join(words)
    quotations = [{"start": text.index("“"), "end": text.index("”") + 1}]
    excerpt = {"id": "story", "text": text, "quotations": quotations}
    save(tmp_path, "litbank_quotations/all.jsonl.xz", excerpt)
    save(tmp_path, "pdnc/eval.jsonl.xz", NOVEL)
    output, cache = tmp_path / "scores.json", tmp_path / "parses"
    characters(tmp_path, tmp_path / "story.conll", preset=Presets.fast, cache=cache, output=output)
    tables = json.loads(output.read_text())
    [third] = [row for row in tables["Characters and speakers"] if row["measure"] == THIRD_PERSON]
    assert (third["count"], third["spacy-scripts"][0]) == (1, 100)
    [row] = tables["Each novel"]
    assert [row[measure] for measure in (CHARACTERS, SPEAKERS, SECOND_PERSON)] == [100] * 3
    assert len(list((tmp_path / "parses").iterdir())) == 1


def test_a_novel_without_labels_is_refused(tmp_path):
    save(tmp_path, "pdnc/eval.jsonl.xz", {"id": "x", "text": "Hush."})
    with pytest.raises(InputError, match=r"eval\.jsonl\.xz, line 1: the field 'characters'"):
        characters(tmp_path)
