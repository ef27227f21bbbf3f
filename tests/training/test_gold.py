import io
import tarfile

import pytest

from ..cli.commands import contents, fail, run

HARD = "hard_sim_dataset_test_final.txt"
ARCHIVES = {
    "gum": {
        "splits.md": "# Splits\n## train\n* GUM_bio_a\n## test\n* GUM_news_b\n* GUM_reddit_c\n",
        "dep/GUM_bio_a.conllu": "a",
        "dep/GUM_reddit_c.conllu": "withheld",
        "coref/ontogum/conll/GUM_news_b.conll": "b",
        "rst/gdtb/pdtb/raw/00/GUM_news_b": "c",
        "xml/GUM_bio_a.xml": "unused",
    },
    "litbank": {
        "coref/conll/11_a_brat.conll": "d",
        "coref/conll/99999_b_brat.conll": "in no split",
        "events/tsv/11_a_brat.tsv": "e",
        "coref/brat/105_c_brat.ann": "f",
        "coref/brat/11_a_brat.ann": "unused",
    },
    "copa": {"datasets/copa-dev.xml": "g", "datasets/copa-test.xml": "unused"},
}


def pack(path, files):
    with tarfile.open(path, "w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(f"top/{name}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))


@pytest.fixture
def downloads(tmp_path):
    for name, files in ARCHIVES.items():
        pack(tmp_path / f"{name}.tar.gz", files)
    (tmp_path / HARD).write_text("h")
    return tmp_path


def test_the_sets_are_laid_out_as_evaluate_reads_them(downloads):
    run("arrange-gold", downloads, "-o", downloads / "gold")
    assert {path.as_posix(): data for path, data in contents(downloads / "gold").items()} == {
        "gum/train/dep/GUM_bio_a.conllu": b"a",
        "gum/test/coref/conll/GUM_news_b.conll": b"b",
        "gum/test/gdtb/pdtb/raw/GUM_news_b": b"c",
        "litbank/coref/11_a_brat.conll": b"d",
        "litbank/events/11_a_brat.tsv": b"e",
        "litbank/brat/105_c_brat.ann": b"f",
        "copa/copa-dev.xml": b"g",
        f"hard_similarity/{HARD}": b"h",
    }


@pytest.mark.parametrize("name", ARCHIVES)
@pytest.mark.parametrize("fault", ["cut", "a web page", "another archive"])
def test_a_failed_download_is_named(downloads, name, fault):
    path = downloads / f"{name}.tar.gz"
    if fault == "another archive":
        pack(path, {"README.md": "moved"})
    else:
        path.write_bytes(path.read_bytes()[:60] if fault == "cut" else b"<html>Not found</html>")
    message = fail("arrange-gold", downloads, "-o", downloads / "gold")
    assert path.name in message and "spacy project assets" in message
