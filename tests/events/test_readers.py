import pytest

from spacy_scripts.errors import InputError
from spacy_scripts.formats.conllu import read_conllu
from spacy_scripts.formats.litbank_events import read_litbank_events

from .reading import tabbed

CONLLU = """\
# newdoc id = first
1 Ana Ana PROPN NNP _ 4 nsubj 4:nsubj|4.1:nsubj _
2-3 didn't _ _ _ _ _ _ _ _
2 did do AUX VBD _ 4 aux _ _
3 n't not PART RB _ 4 advmod _ _
4 go go VERB VB _ 0 root 0:root SpaceAfter=No
4.1 go go VERB VB _ _ _ _ _
5 . . PUNCT . _ 4 punct _ _

# newpar
1 Bo Bo PROPN NNP _ 2 nsubj _ _
2 left leave VERB VBD _ 0 root _ _

# newdoc id = second
1 Hush hush VERB VB _ 0 root _ _
"""


@pytest.fixture(params=[("utf-8", "\n"), ("utf-8-sig", "\r\n")], ids=["plain", "BOM and CRLF"])
def write(request, tmp_path):
    def write(name, text):
        encoding, newline = request.param
        (tmp_path / name).write_text(tabbed(text), encoding=encoding, newline=newline)
        return tmp_path / name

    return write


def test_conllu(write):
    first, second = read_conllu(write("a.conllu", CONLLU))
    assert (first.id, second.id) == ("first", "second")
    assert first.text() == ("Ana didn't go.\n\nBo left", [0, 4, 7, 11, 13, 16, 19])
    assert [word.head for word in first.words] == [3, 3, 3, 3, 3, 6, 6]
    assert first.words[0].enhanced == ((3, "nsubj"),)
    assert [word.head for word in second.words] == [0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# a comment\n1 Ana Ana\n", "line 2: expected the 10 tab-separated columns"),
        ("1 Ana _ _ _ _ x root _ _\n", "line 1: expected"),
        ("1 Ana _ _ _ _ 7 nsubj _ _\n", "the head of 'Ana' is not a word of that sentence"),
        ("1 Ana _ _ _ _ 0 root 9:nsubj _\n", "the head of 'Ana'"),
    ],
)
def test_bad_conllu(write, text, message):
    with pytest.raises(InputError, match=rf"bad\.conllu.*{message}"):
        list(read_conllu(write("bad.conllu", text)))


def test_litbank(write):
    path = write("a.tsv", "Ana O\nleft EVENT\n\n\nHush O\n")
    assert read_litbank_events(path) == [[("Ana", False), ("left", True)], [("Hush", False)]]


@pytest.mark.parametrize(
    ("text", "message"), [("Ana O\nleft B-PER\n", "line 2: expected a word"), ("\n", "no words")]
)
def test_bad_litbank(write, text, message):
    with pytest.raises(InputError, match=rf"bad\.tsv.*{message}"):
        read_litbank_events(write("bad.tsv", text))


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"absent\.conllu: no such file"):
        list(read_conllu(tmp_path / "absent.conllu"))
