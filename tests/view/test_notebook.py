"""`render` in a real Jupyter kernel."""

import html
import re

import pytest

from .pages import data_of

CELL = """
import warnings

import spacy, spacy_scripts

warnings.filterwarnings("ignore", "IProgress not found")  # from transformers, which spaCy imports
nlp = spacy.load("en_core_web_sm", exclude=["ner"])
nlp.add_pipe("event_extractor", config={"weights": "fast"})
spacy_scripts.render(nlp("Mina sold her bike."), model=spacy_scripts.load("fast"))
"""


def test_a_cell_shows_the_page_in_a_frame_and_nothing_else():
    pytest.importorskip("ipykernel")
    from jupyter_client.manager import run_kernel

    messages = []
    with run_kernel() as kernel:
        reply = kernel.execute_interactive(CELL, output_hook=messages.append, timeout=300)
    assert reply["content"]["status"] == "ok", reply["content"]
    output, *others = [m for m in messages if m["msg_type"] not in ("status", "execute_input")]
    assert not others, output["content"]
    shown = output["content"]["data"]
    assert shown["text/plain"].startswith("<Page of ")
    frame = re.fullmatch(r'<iframe [^>]*srcdoc="([^"]*)"></iframe>', shown["text/html"])
    (document,) = data_of(html.unescape(frame[1]))
    assert document["events"][0]["words"] == ["Mina", "sell", "her bike"]
