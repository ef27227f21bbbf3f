"""docs/formats.md agrees with the code."""

import re

import pytest

from spacy_scripts.analysis.induction import report as scripts
from spacy_scripts.annotations import export, store
from spacy_scripts.corpus import shards
from spacy_scripts.formats import questions, stories
from spacy_scripts.formats.tables import schema
from spacy_scripts.models import checkpoint, heads
from spacy_scripts.models.encoder import checkpoint as encoder
from spacy_scripts.models.implicit import checkpoint as implicit
from spacy_scripts.training import checkpoints

from ..conftest import ROOT

PAGE = (ROOT / "docs" / "formats.md").read_text(encoding="utf-8")
VERSIONS = {
    "Parsed shards": shards.FORMAT_VERSION,
    "Story folder and vocabulary": shards.FORMAT_VERSION,
    "Stories": stories.FORMAT_VERSION,
    "Questions": questions.FORMAT_VERSION,
    "Predictions": questions.FORMAT_VERSION,
    "Script weights": checkpoint.FORMAT_VERSION,
    "Heads": heads.FORMAT_VERSION,
    "Encoder": encoder.FORMAT_VERSION,
    "Doc annotations": store.FORMAT_VERSION,
    "Exported annotations": export.SCHEMA_VERSION,
    "Annotated folder": shards.FORMAT_VERSION,
    "Flat tables": schema.VERSION,
    "Induced scripts": scripts.FORMAT_VERSION,
    "Implicit weights": implicit.FORMAT_VERSION,
    "Training checkpoint": checkpoints.FORMAT_VERSION,
}


def test_the_table_has_the_current_versions():
    rows = re.findall(r"^\| \[?([\w ]+)\S* \| [^|]+ \| (\d+) \|", PAGE, re.MULTILINE)
    assert {name: int(version) for name, version in rows} == VERSIONS


@pytest.mark.parametrize(
    ("block", "read"), [(0, stories.read_stories), (1, questions.read_questions)]
)
def test_the_examples_open(block, read, tmp_path):
    (tmp_path / "a.jsonl").write_text(re.findall(r"```json\n(.*?)```", PAGE, re.DOTALL)[block])
    assert len(list(read(tmp_path / "a.jsonl"))) == 2
