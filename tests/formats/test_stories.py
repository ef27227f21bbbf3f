import lzma
from pathlib import Path

import pytest

from spacy_scripts import Relation
from spacy_scripts.annotations.story import OBJECT, SUBJECT, Story
from spacy_scripts.errors import InputError
from spacy_scripts.formats.stories import read_stories, write_stories

from ..cli.commands import write_jsonl

VERSION_1 = Path(__file__).parent / "fixtures" / "stories-v1.jsonl"
STORY = Story(
    events=[
        ("arrest", "the police", "the pilot"),
        ("flee", "he", None),
        ("not_confess", "he", None),
    ],
    chains=[[(0, OBJECT), (1, SUBJECT), (2, SUBJECT)]],
    links=[(0, 1, Relation.REASON)],
    headwords=[("police", "pilot"), ("he", None), ("he", None)],
    id="ferry",
    source="news",
    work="gazette",
)


def test_version_1_opens():
    assert list(read_stories(VERSION_1)) == [STORY]


def test_version_1_is_what_is_written(tmp_path):
    write_stories(tmp_path / "a.jsonl.xz", [STORY])
    written = lzma.decompress((tmp_path / "a.jsonl.xz").read_bytes())
    assert written.splitlines() == VERSION_1.read_bytes().splitlines()


def test_events_alone_are_one_chain_and_one_work(tmp_path):
    record = {"events": [["Go Into", "Ann", "the  Bank"], ["arrest", None, "Ann"]], "work": None}
    first, second = read_stories(write_jsonl(tmp_path / "a.jsonl", [record, record]))
    assert first.events == [("go_into", "ann", "the bank"), ("arrest", None, "ann")]
    assert first.chains == [[(0, SUBJECT), (1, OBJECT)]]
    assert (first.work, second.work) == ("a.jsonl:1", "a.jsonl:2")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "newer"),
        ({"events": None}, "'events'"),
        ({"events": [["go", "ann"]]}, "predicate, subject, object"),
        ({"chains": [[[0, "agent"]]]}, "'agent'"),
        ({"chains": [[[-1, "subject"]]]}, "not there"),
        ({"links": [[0, 1, "reason"]]}, "not there"),
        ({"links": [[0, 0, "because"]]}, "'because'"),
        ({"headwords": [["a", None], ["b", None]]}, "as many"),
        ({"headwords": [[1, None]]}, "string or null"),
    ],
)
def test_a_bad_story(change, cause, tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [{"events": [["go", "ann", None]]} | change])
    with pytest.raises(InputError, match=f"a.jsonl, line 1: not a story .*{cause}"):
        list(read_stories(path))
