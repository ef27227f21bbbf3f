import json
from functools import partial

from spacy_scripts.evaluation import training_speed
from spacy_scripts.evaluation.inference_speed import sample_texts

from ..tables.reading import record
from .commands import run, write_jsonl


def test_inference_has_a_row_for_each_pipeline(tmp_path):
    printed = run("benchmark", "--words", 1, "--repeats", 1, "--output", tmp_path / "speed.json")
    [rows] = json.loads((tmp_path / "speed.json").read_text()).values()
    names = ["en_core_web_sm", "en_core_web_sm + event_embedder"]
    assert [row["pipeline"] for row in rows] == names
    assert all(f"| {name} |" in printed for name in names) and "words a second" in printed


def test_all_six_components_can_be_timed():
    printed = run("benchmark", "--all", "--preset", "fast", "--words", 1, "--repeats", 1)
    assert "en_core_web_sm + all six" in printed and "fast preset" in printed


def test_memory_is_measured_on_ever_longer_texts(tmp_path):
    run("benchmark", "--memory", "--preset", "fast", "--words", 1, "-o", tmp_path / "a.json")
    [[short, _, long]] = json.loads((tmp_path / "a.json").read_text()).values()
    assert 5 * short["words"] < long["words"] and 0 < short["peak MB"] <= long["peak MB"]


def test_training_has_a_row_for_each_method(stories, monkeypatch):
    small = partial(training_speed.parts.gru_encoder, 8, 8, 8, 8)
    monkeypatch.setattr(training_speed.parts, "gru_encoder", lambda **sizes: small())
    printed = run("benchmark", "--training", stories, "--seconds", 0.01)
    for cell in ("triplets a second", "per-triplet loop", "batched by document"):
        assert f"| {cell} |" in printed


def test_the_timed_text_draws_on_each_file_in_turn(tmp_path):
    write_jsonl(tmp_path / "a.jsonl", [{"text": "a one"}, {"text": "a two"}])
    write_jsonl(tmp_path / "b.jsonl", [{"text": "b one"}])
    assert sample_texts([tmp_path], 7) == ["a one", "b one", "a two", "a one"]


def test_search_is_timed_on_copies_of_the_annotated_files(tmp_path):
    annotated = write_jsonl(tmp_path / "annotated.jsonl", [record()])
    printed = run("benchmark", "--search", annotated, "--events", 5, "--repeats", 1)
    assert "Search among 6 events" in printed and "| police detain protester |" in printed
