import pytest

from spacy_scripts.errors import ScriptsError
from spacy_scripts.evaluation.startup_speed import _run


def test_a_process_is_measured_apart_from_the_one_that_starts_it(tmp_path):
    code = "print(len(b'a' * {}))"
    small, large = (_run("a", ("-c", code.format(n)), str(tmp_path))[1] for n in (1, 10**8))
    assert 0.9e8 < large - small < 1.1e8 and (tmp_path / "a.jsonl").read_text() == "100000000\n"
    with pytest.raises(ScriptsError, match="`a` failed: no model"):
        _run("a", ("-c", "raise SystemExit('no model')"), str(tmp_path))
