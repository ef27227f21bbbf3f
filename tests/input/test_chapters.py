import pytest

from spacy_scripts.linguistics.chapters import find_chapters

from .test_cleaning import BOOK

PROSE = "Ann sold the farm, and\nshe left the valley."


def titles(*blocks):
    return [c.title for c in find_chapters("\n\n".join(b or PROSE for b in blocks))]


@pytest.mark.parametrize(
    "headings",
    [
        ["CHAPTER I.", "CHAPTER II. The Pool", "Epilogue"],
        ["Chapter Twenty-One", "Chapter the Last: Home"],
        ["I", "II.", "III"],
        ["1. The Storm", "2. The Calm"],
        ["STAVE ONE", "STAVE TWO"],
        ["Letter 1", "Letter 2", "Chapter 1"],
        ["PART ONE", "PART TWO"],
    ],
)
def test_headings_of_each_style(headings):
    assert titles(*(block for heading in headings for block in (heading, ""))) == headings


def test_a_name_on_its_own_line_and_a_volume_join_the_title():
    found = titles(
        "VOLUME I", "CHAPTER I.\nWho Stole the Tarts?", "", "VOLUME II", "CHAPTER I", "HOME", ""
    )
    assert found == ["VOLUME I, CHAPTER I. Who Stole the Tarts?", "VOLUME II, CHAPTER I HOME"]


def test_the_contents_are_no_chapters():
    contents = "CHAPTER I. Low Tide\nCHAPTER II. The Pool\nCHAPTER III. Home"
    found = titles(contents, "", "CHAPTER I", "", "CHAPTER II", "", "CHAPTER III", "")
    assert found == ["CHAPTER I", "CHAPTER II", "CHAPTER III"]


@pytest.mark.parametrize(
    "block",
    [
        "Chapter 3 tells how he left.",
        "He wrote\nChapter 3\xa0in May.",
        "1. Ann left.\n\n2. Bo ran.",
        "1914",
        "Part of it fell",
    ],
)
def test_prose_and_lists_are_no_headings(block):
    assert titles("", block, "", block, "") == []


def test_chapters_end_where_the_next_or_the_licence_starts():
    text = BOOK.replace("The ferry", "CHAPTER I\n\nAnn left.\n\nCHAPTER II\n\nThe ferry")
    assert [text[c.start : c.end].split() for c in find_chapters(text)] == [
        "CHAPTER I Ann left.".split(),
        "CHAPTER II The ferryman raised the sail.".split(),
    ]
