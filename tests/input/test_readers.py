import datetime
import gzip
import io
import lzma
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_scripts.errors import InputError
from spacy_scripts.formats.documents import find_files, is_collection, read_inputs
from spacy_scripts.formats.readers.markdown import blank_markup

TEXTS = ['Zoë left, and said "no".', "Bo stayed;\nCy ran."]
CSV = 'id,outlet,text\n1,Post,"Zoë left, and said ""no""."\n2,Café,"Bo stayed;\nCy ran."\n'
SEMICOLONS = 'ID;outlet;TEXT\n1;Post;"Zoë left, and said ""no""."\n2;Café;"Bo stayed;\nCy ran."\n'
TSV = 'id\toutlet\t Text \n1\tPost\tZoë left, and said "no".\n2\tCafé\t"Bo stayed;\nCy ran."\n'
SGML = """<DOC id="ABC_ENG_19990203.0001" type="story" >
<HEADLINE>
Ferry runs aground
</HEADLINE>
<DATELINE>
OSLO
</DATELINE>
<TEXT>
<P>
A ferry of Holm &amp; Sons
ran aground.
</P>
<P>
Nobody was hurt.
</P>
</TEXT>
</DOC>
<DOC id="ABC_ENG_19990203.0002" type="advis" >
<TEXT>
Editors: a photo follows.
</TEXT>
</DOC>
<DOC id="ABC_ENG_19990203.0003" type="story" >
<TEXT>
"""


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, content):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(name)


def read(*paths, **options):
    """The documents, and the messages about the rest."""
    errors = []
    documents = list(read_inputs(map(Path, paths), on_error=errors.append, **options))
    return documents, [str(error) for error in errors]


def texts(*paths, **options):
    return [document.text for document in read_inputs(map(Path, paths), **options)]


TABLES = {
    "plain.csv": CSV,
    "semicolons.csv": SEMICOLONS,
    "hint.csv": "sep=;\n" + SEMICOLONS,
    "title.csv": "Articles, March\nText\n,,\n" + CSV,
    "blank-rows.csv": "\n" + CSV.replace("\n2,", "\n,,\n\n2,") + ",,\n",
    "joined.csv": CSV.replace("\n2,", "\n\ufeffid,outlet,text\n2,"),
    "windows.csv": SEMICOLONS.replace("\n", "\r\n").encode("cp1252"),
    "marked.CSV.xz": lzma.compress(CSV.encode("utf-8-sig")),
    "excel.tsv": TSV.encode("utf-16"),
    "tabs.csv": TSV,
}


@pytest.mark.parametrize("name", TABLES)
def test_however_a_table_is_saved_it_has_the_same_documents(name):
    documents, errors = read(save(name, TABLES[name]))
    assert not errors
    assert [(d.id, d.text, d.meta) for d in documents] == [
        ("1", TEXTS[0], {"outlet": "Post", "file": name}),
        ("2", TEXTS[1], {"outlet": "Café", "file": name}),
    ]


def test_quotes_and_commas_that_need_no_quoting():
    assert texts(save("a.tsv", 'n\ttext\n1\t"Go," he said.\n')) == ['"Go," he said.']
    assert texts(save("a.csv", 'text\nAnn left, sadly.\n"Bo, too."\n')) == [
        "Ann left, sadly.",
        "Bo, too.",
    ]


def test_no_column_hides_another():
    [document], _ = read(save("a.csv", ",tag,tag,id,text,\n0,a,b,,Ann left.,\n"))
    assert document.id == "a.csv:2"
    assert document.meta == {"column_1": "0", "tag": "a", "tag_3": "b", "file": "a.csv"}


def test_a_bad_row_takes_no_good_one_with_it():
    rows = [
        '1,"Ann left.',
        "2,Bo ran.",
        '3,"Cy\nslept."',
        "4,Di ate, drank.",
        "5",
        '6,"Ed',
        "7,Flo.",
    ]
    documents, errors = read(save("a.csv", "\n".join(["id,text", *rows])))
    assert [document.id for document in documents] == ["2", "3", "7"]
    assert [error.partition(":")[0] for error in errors] == [
        f"a.csv, line {number}" for number in (2, 6, 7, 8)
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id;body\n1;Ann left.\n", 'no "text" .*"id", "body".*--text-column'),
        ("Text,TEXT\na,b\n", '2 columns are named "text"'),
    ],
)
def test_an_unclear_text_column_is_named(content, message):
    with pytest.raises(InputError, match=f"a.csv, line 1: .*{message}"):
        texts(save("a.csv", content))


def test_parquet_columns_become_plain_json():
    columns = {
        "Body": ["Ann left.", None],
        "date": [datetime.date(2024, 3, 5)] * 2,
        "score": [float("nan"), 1.0],
        "tags": [["a"], []],
    }
    pq.write_table(pa.table(columns), "a.parquet")
    [document], [error] = read("a.parquet", text_column="body")
    assert (document.id, document.text) == ("a.parquet:1", "Ann left.")
    assert document.meta == {
        "date": "2024-03-05",
        "score": None,
        "tags": ["a"],
        "file": "a.parquet",
    }
    assert error.startswith("a.parquet, row 2: ")


def test_gigaword_is_known_by_its_content_and_gives_its_stories():
    path = save("abc_eng/abc_eng_199902.gz", gzip.compress(SGML.encode()))
    save("abc_eng/checksums", "Not a story.")
    [story], [error] = read("abc_eng")
    assert is_collection(path)
    assert (story.id, story.source) == ("ABC_ENG_19990203.0001", "ABC_ENG")
    assert story.text == "A ferry of Holm & Sons ran aground.\n\nNobody was hurt."
    assert (story.meta["date"], story.meta["headline"]) == ("1999-02-03", "Ferry runs aground")
    assert "line 23: this <DOC> is not closed" in error


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"Ann left,\r\nand Bo stayed.", ["Ann left,\nand Bo stayed."]),
        (b'\n{"text": "a"}\n{"text": "b"}', ["a", "b"]),
        (gzip.compress(CSV.encode(), mtime=0), TEXTS),
    ],
)
def test_standard_input(content, expected, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(content))))
    assert texts("-") == expected and not sys.stdin.closed


def test_globs_and_files_named_twice():
    files = [save(name, "") for name in ("a/1.txt", "a/2.txt", "b/[3].txt")]
    assert find_files(map(Path, ["**/?.txt", "a", "b/[3].txt"])) == files
    with pytest.raises(InputError, match="no file matches"):
        read_inputs([Path("*.csv")])


def test_what_stands_beside_a_corpus_is_passed_over(caplog, monkeypatch):
    save("a.txt", "Ann left.")
    save("authors.csv", "name,born\nAnn,1900\n")
    save("old.jsonl", '{"id": "a", "schema_version": 1, "events": [], "text": "Ann left."}\n')
    save(f"out/{'0' * 20}.spacy", "")
    with save("new.jsonl", "").open("w") as output:
        monkeypatch.setattr(sys, "stdout", output)
        assert find_files([Path()]) == [Path("a.txt")]
    assert "authors.csv" in caplog.text and "old.jsonl" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "kept", "place"),
    [
        ("a.txt", "Ann left.\n" * 9, [], "a.txt: "),
        ("a.jsonl", f'{{"text": "{"a" * 200}"}}\n{{"text": "b"}}', ["b"], "a.jsonl, line 1: "),
        ("a.csv", f"n,text\n1,{'a' * 200}\n2,b", ["b"], "a.csv, line 2: "),
    ],
)
def test_a_record_past_the_limit(name, content, kept, place):
    documents, [error] = read(save(name, content), max_characters=50)
    assert [document.text for document in documents] == kept
    assert error.startswith(f"{place}longer than the limit of 50")


@pytest.mark.parametrize(
    ("markdown", "words"),
    [
        ('"**Ann**\'s *big __red__* cat" ~~ran~~.', '"Ann\'s big red cat" ran.'),
        ("[Bo](http://a.example/b_(c)) fed `it`.[^1] ![A cat](a.png)", "Bo fed it."),
        ("---\ntitle: Ann ran\n---\n> Cy <b>sat</b> &amp; ate. <!-- Di\nhid -->", "Cy sat & ate."),
        ("Title\n=====\n```py\nmen.eat(food)\n\n~~~\n```\nEd left.", "Title Ed left."),
        ("a_b_c is 2 * 3 * 4 <or so", "a_b_c is 2 * 3 * 4 <or so"),
    ],
)
def test_markdown_loses_its_markup_and_keeps_its_offsets(markdown, words):
    [text] = texts(save("a.md", markdown))
    assert " ".join(text.split()) == words
    for word in words.split():
        assert text.index(word := word.strip("\".'s")) == markdown.index(word) or len(word) < 3


@given(st.lists(st.sampled_from([*"a *_`[]()<>!|#\n\\-", "&lt;", "&fjlig;", "<!--", "-->", "```"])))
def test_blanking_never_moves_a_line(pieces):
    text = "".join(pieces)
    assert list(map(len, blank_markup(text).split("\n"))) == list(map(len, text.split("\n")))
