import gzip
import lzma

import pytest

from spacy_scripts.errors import InputError
from spacy_scripts.formats.documents import Document, find_files, read_documents

from ..cli.commands import write_jsonl


def test_a_folder_gives_its_text_files_in_order_and_no_hidden_ones(tmp_path):
    folder = tmp_path / ".corpus"
    wanted = ["a/z.TXT", "b.jsonl.gz", "c.ndjson", "d.md"]
    for name in [
        *wanted,
        "README.md",
        "a.png",
        "Makefile",
        "meta.json",
        "._b.txt",
        ".ipynb_checkpoints/a.txt",
    ]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    assert find_files([folder]) == [folder / name for name in wanted]


def test_source_and_work_have_defaults(tmp_path):
    records = [
        {"text": "a", "id": 1, "source": "news", "work": "w"},
        {"text": "b", "id": 2},
        {"text": "c"},
    ]
    path, folder = write_jsonl(tmp_path / "a.jsonl", records), tmp_path.name
    assert list(read_documents(path)) == [
        Document("1", "a", "news", "w"),
        Document("2", "b", folder, "2"),
        Document(f"{path}:3", "c", folder, f"{folder}/a.jsonl:3"),
    ]


def test_json_lines_as_people_join_and_type_them(tmp_path):
    path = tmp_path / "a.jsonl"
    lines = ['{"text": "a\tb"}\r\n\r\n', '{"text": "c\u2028d \\ud83d"}']
    path.write_bytes(b"".join(line.encode("utf-8-sig") for line in lines))
    assert [document.text for document in read_documents(path)] == ["a\tb", "c\u2028d \ufffd"]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", b"PK\3\4\0\0\0\1\0\2", "binary"),
        ("a.txt", gzip.compress(b"Ann left.", mtime=0), "binary"),
        ("a.txt", "Ann left.".encode("utf-16")[:-1], "cannot be read"),
        ("a.txt.gz", b"Ann left.", "cannot be read"),
        ("a.txt.xz", lzma.compress(b"Ann left.")[:-20], "cannot be read"),
        ("a.pdf", b"%PDF-1.4\n1 0 obj\n", "damaged, or not a PDF"),
        ("a.csv", bytes(range(1, 256)), "binary"),
        ("a.parquet", b"Ann left.", "not Parquet"),
        ("a.spacy", b"Ann left.", "not a DocBin"),
        ("a.txt", b"%PDF-1.4\n1 0 obj\n", "binary"),
        ("a.json", b'[\n "Ann left."\n]', "expected a JSON object"),
        ("a.docx", b"Ann left.", "not a DOCX"),
        ("a.epub", b"Ann left.", "not an EPUB"),
        ("a.rtf", b"Ann left.", "not an RTF"),
        ("a.srt", b"Ann left.", "not SRT"),
    ],
)
def test_a_file_that_is_not_what_its_name_says(name, data, cause, tmp_path):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        list(read_documents(tmp_path / name))
