"""`spacy-scripts evaluate incidents`"""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from .common import DEFAULT_HOST, Host, Preset, Presets, Report, Split, report


def incidents(
    answers: Annotated[
        Path | None, typer.Option(help="The folder that has eventstoryline/all.jsonl.xz.")
    ] = None,
    litbank: Annotated[
        Path | None, typer.Option(help="A LitBank event file, or a folder of them.")
    ] = None,
    split: Split = "test",
    model: Host = DEFAULT_HOST,
    preset: Preset = Presets.default,
    output: Report = None,
) -> None:
    """Score triggers, joining and dates on EventStoryLine, and `happened` on LitBank."""
    from ..analysis.tables.event_tables import EventTables
    from ..corpus.gold.answers import read_set
    from ..corpus.gold.files import find_litbank
    from ..corpus.gold.happenings import read_novel
    from ..data import PRESETS
    from ..evaluation import incidents as measures
    from ..evaluation.experiments import Tables
    from ..pipeline.host import load_host

    if answers is None and litbank is None:
        raise InputError("There is nothing to score. Give --answers, --litbank or both.")
    rows = read_set(answers, "eventstoryline", split) if answers else []
    novels = list(map(read_novel, find_litbank(litbank, "*.tsv", split))) if litbank else []
    nlp = load_host(model, exclude=["ner"])
    if not nlp.has_pipe("incident_linker"):
        nlp.add_pipe("incident_linker", config={"weights": PRESETS[preset.value]})
    tables: Tables = {}
    if rows:
        docs = measures.annotate_stories(nlp, rows)
        joined = EventTables(docs)["incidents"]["joined_id"].to_pylist()
        tables |= measures.evaluate_stories(rows, docs) | measures.evaluate_corpus(
            rows, docs, joined
        )
    if novels:
        tables |= measures.evaluate_novels(nlp, novels)
    report(tables, output)
