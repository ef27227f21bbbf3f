"""The readers of labelled relations, and the commands that use them."""

import json

import pytest

from spacy_scripts.cli.evaluate_discourse import discourse
from spacy_scripts.cli.train_connectives import train_connectives
from spacy_scripts.errors import InputError
from spacy_scripts.formats.relation_files import read_relations
from spacy_scripts.pipeline.discourse_annotator import DiscourseAnnotator

TEXT = "We left because it rained .\nAnn stayed ."
REASON = "Contingency.Cause.Reason"
HEADER = "doc unit1_toks unit2_toks s1_toks s2_toks unit1_sent unit2_sent rel_type orig_label"
SENTENCE = "We left because it rained ."


def pipe_line(connective="8..15", sense=REASON, arg1="0..7", arg2="16..25"):
    fields = {0: "Explicit", 1: connective, 8: sense, 14: arg1, 20: arg2}
    return "|".join(fields.get(i, "") for i in range(34)) + "\n"


def rels(unit2="3-6"):
    row = ["story", "1-2", unit2, "1-6", "1-6", SENTENCE, SENTENCE, "explicit", REASON.lower()]
    return "\t".join(HEADER.split()) + "\n" + "\t".join(row) + "\n"


def conllu(name="story"):
    rows = (
        f"{i}\t{word}\t_\t_\t_\t_\t_\t_\t_\tConn={'B-conn' if word == 'because' else 'O'}\n"
        for i, word in enumerate(SENTENCE.split(), start=1)
    )
    return f"# newdoc id = {name}\n{''.join(rows)}\n"


def json_line(**changes):
    spans = {"Arg1": [0, 7], "Arg2": [16, 25], "Connective": [8, 15]}
    row = {"DocID": "story", "Type": "Explicit", "Sense": [REASON]}
    row |= {part: {"CharacterSpanList": [span]} for part, span in spans.items()}
    return json.dumps(row | changes) + "\n"


SAMPLES = {
    "pdtb": {"gold/00/story": pipe_line(), "raw/00/story": TEXT},
    "conll2016": {"relations.json": json_line(), "raw/story": TEXT},
    "disrpt": {"dev.rels": rels(), "dev.conllu": conllu()},
    "disrpt alone": {"dev.rels": rels()},
}


def write(folder, files, **options):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, **options)
    return folder


def words(document, spans):
    return " ".join(document.text[start:end] for start, end in spans)


@pytest.fixture
def _shared_host(host, monkeypatch):
    monkeypatch.setattr("spacy_scripts.pipeline.host.load_host", lambda *_, **__: host)
    monkeypatch.setattr("spacy_scripts.scoring.intervals._RESAMPLES", 5)


@pytest.mark.parametrize("options", [{}, {"newline": "\r\n", "encoding": "utf-8-sig"}])
@pytest.mark.parametrize("name", SAMPLES)
def test_each_format_is_read(tmp_path, name, options):
    (document,) = read_relations([write(tmp_path, SAMPLES[name], **options)])
    (relation,) = document.relations
    assert (document.id, relation.type) == ("story", "Explicit")
    assert [sense.lower() for sense in relation.senses] == [REASON.lower()]
    assert words(document, relation.arg1) == "We left"
    assert "it rained" in words(document, relation.arg2)
    connectives = [words(document, c) for c in (relation.connective, *document.connectives) if c]
    assert connectives == ([] if name == "disrpt alone" else ["because"])


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("pdtb", {"gold/00/story": "Explicit|8..15\n"}, "story, line 1: expected the"),
        ("pdtb", {"gold/00/story": pipe_line(arg2="16..99")}, "16..99 is outside the text"),
        ("pdtb", {"gold/00/story": ""}, "found no explicit relations"),
        ("pdtb", {"gold/00/other": pipe_line()}, "other: cannot find its text"),
        ("conll2016", {"relations.json": "{\n"}, "relations.json, line 1: not JSON"),
        ("conll2016", {"relations.json": json_line(Sense=None)}, "line 1: expected a CoNLL-2016"),
        ("conll2016", {"relations.json": json_line(Arg2={"TokenList": [3]})}, "expected Arg2"),
        ("conll2016", {"relations.json": json_line(DocID="other")}, "cannot find its text"),
        ("disrpt", {"dev.rels": "doc\tlabel\n"}, "dev.rels: expected the header"),
        ("disrpt", {"dev.rels": rels() + "story\t1\n"}, "line 3: expected 9 tab-separated"),
        ("disrpt", {"dev.rels": rels("6-3")}, "line 2: expected token ranges"),
        ("disrpt", {"dev.rels": rels("3-60")}, "has only 6 tokens"),
        ("disrpt", {"dev.conllu": conllu("other")}, "the document story is not in"),
    ],
)
def test_bad_files_are_named(tmp_path, name, changes, message):
    with pytest.raises(InputError, match=message):
        read_relations([write(tmp_path, SAMPLES[name] | changes)])


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(InputError, match="absent: no such file or folder"):
        read_relations([tmp_path / "absent"])


def test_gums_two_formats_agree(gold):
    folder = gold / "gum" / "dev" / "gdtb"
    (pipe,) = read_relations((folder / "pdtb" / "gold").glob("GUM_news_iodine*"))
    (table,) = read_relations([folder / "rels" / "GUM_news_iodine.rels"])
    assert pipe.text == table.text
    explicit = [sum(r.type == "Explicit" for r in d.relations) for d in (pipe, table)]
    assert explicit[0] == explicit[1] > 0


@pytest.mark.usefixtures("_shared_host")
@pytest.mark.parametrize("name", SAMPLES)
def test_evaluate_gives_the_measures_that_a_format_allows(tmp_path, name):
    discourse([write(tmp_path / "data", SAMPLES[name])], output=tmp_path / "report.json")
    (rows,) = json.loads((tmp_path / "report.json").read_text()).values()
    figures = {row["measure"]: row["spacy-scripts"][0] for row in rows}
    assert set(figures.values()) == {100}
    assert "level-2 sense of linked pairs" in figures
    assert ("connective F1" in figures) == (name != "disrpt alone")
    assert ("both heads" in figures) == (name in ("pdtb", "conll2016"))


@pytest.mark.usefixtures("_shared_host")
def test_training_learns_the_labels(tmp_path):
    text = "It rained. We read while it snowed. Then we left."
    lines = pipe_line("19..24", "Comparison.Contrast", "11..18", "25..34")
    lines += pipe_line("36..40", "Temporal.Asynchronous.Precedence", "11..34", "41..48")
    files = {
        f"{folder}/{i}": lines if folder == "gold" else text
        for folder in ("gold", "raw")
        for i in range(8)
    }
    data, weights = write(tmp_path / "data", files), tmp_path / "own.safetensors"
    train_connectives([data], weights)
    head = DiscourseAnnotator(weights=str(weights)).head("connectives")
    assert head.weight[head.rows["Comparison.Contrast of while"]["bias",]] > 0
    discourse([data], weights=weights, output=tmp_path / "report.json")
    (rows,) = json.loads((tmp_path / "report.json").read_text()).values()
    (sense,) = [row for row in rows if row["measure"] == "level-2 sense"]
    assert (sense["spacy-scripts"][0], sense["commonest sense"][0]) == (100, 50)


@pytest.mark.usefixtures("_shared_host")
def test_training_needs_connectives_with_their_arguments(tmp_path):
    with pytest.raises(InputError, match="no examples"):
        train_connectives([write(tmp_path, SAMPLES["disrpt"])], tmp_path / "own.safetensors")
