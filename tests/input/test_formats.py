import datetime
import json
import zlib

import pytest
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_scripts import decoding
from spacy_scripts.errors import InputError
from spacy_scripts.formats.documents import find_files
from spacy_scripts.formats.readers import records
from spacy_scripts.linguistics.chapters import find_chapters

from ..cli.commands import fail
from .samples import docx, epub, pdf
from .test_readers import read, save, texts

FENCE = "The tenant painted the fence."


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    records.warn.cache_clear()


DOCUMENTS = {
    "bold.rtf": (
        r"{\rtf1\ansi{\fonttbl{\f0 Arial;}}\f0\fs22 The tenant {\b painted} the fence.\par}",
        FENCE,
    ),
    "escapes.rtf": (
        r"{\rtf1\ansi\ansicpg1252{\info{\title Ann wrote this}}Ren\'e9 didn\u8217?t return the "
        r"ladder.\par The owner sent a bill.\par}",
        "René didn’t return the ladder.\n\nThe owner sent a bill.",
    ),
    "really-rtf.doc": (r"{\rtf1\ansi\ansicpg1250 Wa\'b3\'easa left.}", "Wałęsa left."),
    "tracked.docx": (
        docx(
            '<w:p><w:r><w:t xml:space="preserve">The tenant pain</w:t></w:r><w:del><w:r>'
            "<w:delText>ed</w:delText></w:r></w:del><w:ins><w:r><w:t>ted the fence.</w:t></w:r>"
            "</w:ins></w:p><w:tbl><w:tr><w:tc><w:p><w:r><w:t>Bo left</w:t></w:r></w:p></w:tc>"
            "</w:tr></w:tbl>"
        ),
        f"{FENCE}\n\nBo left",
    ),
    "book.epub": (
        epub(
            '<section epub:type="imprint"><p>We made this book.</p></section>',
            "<p>The tenant <b>painted</b>\n the fence.<a epub:type='noteref'>1</a></p>",
            "<p>Zoë left.</p>",
        ),
        f"{FENCE}\n\nZoë left.",
    ),
    "page.html": (
        "<title>News</title><nav>Log in</nav><script>go()</script><h1>Fence <br>news</h1>"
        "<p>The tenant <b>paint</b>ed the&#32;fence.<!-- a note --><p hidden>Buy now."
        "</p><ul><li><p>Bo left</li></ul><footer>We use cookies.</footer>",
        f"# Fence news\n\n{FENCE}\n\n- Bo left",
    ),
    "declared.htm": ('<meta charset="windows-1250">Wałęsa left.'.encode("cp1250"), "Wałęsa left."),
    "teaser.html": (f"<p>{FENCE}</p><article>More</article>", f"{FENCE}\n\nMore"),
    "story.html": (f"<p>Subscribe</p><article>{FENCE}</article>", FENCE),
    "deep.html": ("<div>" * 3000 + FENCE, FENCE),
    "film.srt": (
        "1 \n00:00:02,000 --> 00:00:04,000 \nThe sheriff arrested\n\n"
        "2\n00:00:04,100 --> 00:00:06,000\nthe blacksmith.\n\n"
        "3\n00:00:06,100 --> 00:00:07,000\n{\\an8}[door slams]\n- Why?\n- <i>He lied.</i>\n",
        "The sheriff arrested the blacksmith.\n\nWhy?\n\nHe lied.",
    ),
    "tour.vtt": (
        "WEBVTT\n\nNOTE Paul edited this file.\n\n00:02.000 --> 00:04.000 line:90%\n"
        "<v Guide>The Romans\n\nNOTE Ann too.\n\n"
        "b\n00:04.000 --> 00:06.000\n<i>built the wall.</i>\n",
        "GUIDE: The Romans built the wall.",
    ),
    "rolling.vtt": (
        "WEBVTT\n\n00:01.000 --> 00:02.000\nwe sold\n\n"
        "00:02.000 --> 00:03.000\nwe sold\nthe farm\n",
        "we sold the farm",
    ),
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_document_gives_its_words_and_no_markup(name):
    content, expected = DOCUMENTS[name]
    assert texts(save(name, content)) == [expected]


def test_a_books_headings_are_its_chapters():
    parts = (f"<h2>{title}</h2><p>Ann sold the farm.</p>" for title in ("The Storm", "The Calm"))
    [book], _ = read(save("a.epub", epub(*parts)))
    assert [chapter.title for chapter in find_chapters(book.text)] == ["The Storm", "The Calm"]
    assert book.meta["title"] == "Low Tide"


def test_a_pdf_loses_its_running_heads_and_page_numbers():
    first = ["Low Tide 7", "On Monday the council met, and after a long debate it ap-", "1"]
    second = ["Low Tide 8", "proved the budget.", "The mayor signed it on the next day.", "2"]
    [text] = texts(save("a.pdf", pdf(first, second)))
    assert text == f"{first[1]}\nproved the budget.\n\nThe mayor signed it on the next day."


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("scan.pdf", pdf([]), "no text layer"),
        ("a.epub", epub("x", others={"META-INF/encryption.xml": "b/part%200.xhtml"}), "DRM"),
    ],
    ids=["scan", "drm"],
)
def test_a_document_that_has_no_text_to_read(name, content, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        texts(save(name, content))


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_array_is_read_like_json_lines(indent):
    items = [{"text": 'a "]" b', "n": float("nan")}, 7, {"text": "c" * 99}, {"text": "d", "id": 4}]
    path = save("a.json", json.dumps(items, indent=indent))
    save("settings.json", '{"width": 3}')
    documents, errors = read(".", max_characters=80)
    assert [(d.id, d.text) for d in documents] == [(f"{path}:1", 'a "]" b'), ("4", "d")]
    assert "record 2: " in errors[0] and "record 3: longer" in errors[1] and len(errors) == 2


def test_a_comment_before_a_json_array_spoils_no_record():
    documents, [error] = read(save("a.json", '// my notes\n[\n{"text": "a"}\n]'))
    assert [d.text for d in documents] == ["a"] and error.startswith("a.json, line 1: ")


def test_a_cut_json_array_keeps_its_whole_records():
    documents, [error] = read(save("a.json", '[{"text": "a"},\n{"text": "b'))
    assert [d.text for d in documents] == ["a"] and error.startswith("a.json, line 2: record 2")


@pytest.mark.parametrize("depth", [101, 600, 100_000])
@pytest.mark.parametrize("shape", ["{}\n{}\n", "[{}, {}]"])
def test_a_field_that_nests_too_deep_is_a_bad_record(shape, depth):
    deep, allowed = (f'{{"text": "b", "x": {"[" * n}{"]" * n}}}' for n in (depth, 100))
    documents, [error] = read(save("a.json", shape.format(deep, allowed)))
    assert len(documents) == 1 and error.startswith("a.json, line 1") and "nested" in error


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.spacy", zlib.compress(bytes(3_000_000))),
        ("a.docx", docx(" " * 3_000_000)),
        ("a.epub", epub(" " * 3_000_000)),
    ],
    ids=["docbin", "docx", "epub"],
)
def test_a_file_that_unpacks_past_the_limit_is_refused(name, content, monkeypatch):
    monkeypatch.setattr(records, "MAX_BYTES", 2_000_000)
    DocBin(docs=[Doc(Vocab(), ["Hi"])]).to_disk("b.spacy")
    documents, [error] = read(save(name, content), "b.spacy")
    assert len(documents) == 1 and f"{name}: larger, once unpacked, than the limit of 2 MB" in error


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("text", ["“CAFÉ” JOSÉ’s", "Ann left.\n" * 20_000 + "Zoë too."], ids=len)
def test_a_file_is_decoded_as_a_whole(text, encoding):
    assert texts(save("a.txt", text.encode(encoding))) == [text]


def test_a_character_may_straddle_two_blocks():
    assert texts(save("a.txt", text := "a" + "é" * 100_000)) == [text]


def test_another_encoding_is_named_and_a_guess_is_told(caplog, monkeypatch):
    monkeypatch.setattr(decoding, "_guessed", [])
    path = save("a.csv", "id,text\n1,Wałęsa met Dvořák.\n".encode("cp1250"))
    assert texts(path, encoding="cp1250") == ["Wałęsa met Dvořák."] and not caplog.text
    texts(path)
    assert "a.csv: not Unicode" in caplog.text and "--encoding" in caplog.text
    with pytest.raises(InputError, match=r"a\.csv, line 2: cannot be read as utf-8"):
        texts(path, encoding="utf-8")
    assert "no such encoding" in fail("annotate", path, "--encoding", "rot13")


@pytest.mark.parametrize(
    "content", ["id,type,body\n1,text,Ann left.\n", "kind;format;content\na;text;hello\n"]
)
def test_a_row_that_says_text_is_not_the_header(content):
    with pytest.raises(InputError, match=r'line 1: there is no "text".*--text-column'):
        texts(save("a.csv", content))


@pytest.mark.parametrize(
    "title", ["Interviews, text, 2021", "Audio, text, video", "Text,,", "a,b,c"]
)
@pytest.mark.parametrize("header", ["id,text", "id,text,year", "text"])
def test_a_title_is_not_the_header(title, header):
    row = header.replace("id", "1").replace("year", "2021").replace("text", "Ann left.")
    assert texts(save("a.csv", f"{title}\n{header}\n{row}\n")) == ["Ann left."]


def test_quotes_in_an_unquoted_tsv_swallow_no_rows():
    rows = ['"Go away.', "Bo ran.", 'Cy said no"', "Di sat."]
    content = "id\ttext\n" + "".join(f"{i}\t{row}\n" for i, row in enumerate(rows))
    assert texts(save("a.tsv", content)) == rows


def test_a_table_that_was_saved_as_text(caplog):
    path = save("a.txt", 'id\tText\r\n1\tAnn left.\r\n2\t"Bo, too."\r\n'.encode("utf-16"))
    assert texts(path) == ["Ann left.", "Bo, too."]
    path = save("b.txt", "id\tbody\n1\tAnn left.\n")
    assert texts(path, text_column="body") == ["Ann left."] and not caplog.text
    assert len(texts(path)) == 1 and "looks like a table" in caplog.text


@pytest.mark.parametrize(
    "prose", ["Sound, text, and image\nAnn came, saw, and left.\n", "[1] Ann left.", "text\nAnn."]
)
def test_prose_stays_prose(prose):
    assert texts(save("a.txt", prose)) == [prose]


def test_our_own_page_is_not_read_from_a_folder(host):
    from spacy_scripts import render

    save("page.html", render(host("Ann left.")))
    assert find_files([save("a.html", "<p>Ann left.").parent]) == [save("a.html", "")]


def dates(*values, **options):
    lines = (json.dumps({"text": "a", "Date": value}) for value in values)
    documents, errors = read(save("a.jsonl", "\n".join(lines)), **options)
    assert not errors and [d.meta["Date"] for d in documents] == list(values)
    return [document.date and str(document.date) for document in documents]


def test_dates_in_their_usual_spellings(caplog):
    values = [
        *"2021-03-08|2021/3/8|20210308|2021-03-08T23:30:00-08:00|8 March 2021|08-Mar-21".split("|"),
        *["March 8th, 2021", "Mon, 08 Mar 2021 10:00:00 GMT", "Monday, Mar. 8, 2021 9:15 PM EST"],
        *[20210308, 44263, "44263.5", 1615200000, 1615200000000],
    ]
    assert dates(*values) == ["2021-03-08"] * len(values) and not caplog.text


def test_one_date_settles_day_and_month_for_its_column():
    assert dates("03/04/2021", "25/04/2021 10:00") == ["2021-04-03", "2021-04-25"]
    assert dates("3/4/21", "4/25/68") == ["2021-03-04", "1968-04-25"]


def test_an_ambiguous_date_is_not_guessed(caplog):
    assert dates("2021-01-02", "03.04.2021", "05.05.2021") == ["2021-01-02", None, "2021-05-05"]
    assert 'a.jsonl:2: the date "03.04.2021"' in caplog.text and "--date-order" in caplog.text
    assert dates("03/04/2021", "25/04/2021", date_order="mdy") == ["2021-03-04", None]
    assert dates("21/03/04", date_order="ymd") == [str(datetime.date(2021, 3, 4))]


def test_what_is_no_whole_date_is_not_completed(caplog):
    assert dates(None, "", "NA") == [None] * 3 and not caplog.text
    assert dates(1897, "March 2021", "8 March", "soon", "9" * 30, [1]) == [None] * 6
    assert caplog.text.count("not a whole date") == 1
