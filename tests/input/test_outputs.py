import subprocess
import sys

import pytest

from spacy_scripts.errors import InputError
from spacy_scripts.outputs import claim_folder

from ..cli.commands import contents


def is_ours(path):
    return path.read_text() == "ours"


def test_only_our_own_files_may_be_replaced(tmp_path):
    (tmp_path / "a").write_text("ours")
    (tmp_path / "b").write_text("theirs")
    before = contents(tmp_path)
    with claim_folder(tmp_path, ["a", "c"], is_ours):
        pass
    refused = pytest.raises(InputError, match="b: this would be overwritten")
    with refused, claim_folder(tmp_path, ["a", "b"], is_ours):
        pass
    assert contents(tmp_path) == before


def test_a_folder_is_locked_until_its_run_ends_or_is_killed(tmp_path):
    code = (
        "import pathlib, sys; from spacy_scripts.outputs import claim_folder\n"
        "with claim_folder(pathlib.Path(sys.argv[1]), [], bool): print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, tmp_path], **pipes) as other:
        other.stdout.readline()
        with pytest.raises(InputError, match="another run"), claim_folder(tmp_path, [], is_ours):
            pass
        other.kill()
    with claim_folder(tmp_path, [], is_ours):
        pass
    assert not list(tmp_path.iterdir())


def test_a_run_that_writes_nothing_leaves_no_folder(tmp_path):
    with claim_folder(tmp_path / "a" / "b", [], is_ours):
        assert (tmp_path / "a" / "b").is_dir()
    assert not list(tmp_path.iterdir())
