from types import SimpleNamespace

import pytest

from spacy_scripts.cli.train_commonsense import train_commonsense
from spacy_scripts.cli.train_encoder import train_encoder
from spacy_scripts.errors import InputError

from .commands import CONFIGS


@pytest.mark.parametrize(
    ("command", "name"), [(train_encoder, "encoder"), (train_commonsense, "commonsense")]
)
def test_a_users_file_is_refused_before_training_starts(command, name, tmp_path):
    (file := tmp_path / f"{name}.safetensors").write_text("mine")
    with pytest.raises(InputError, match="would be overwritten"):
        command(SimpleNamespace(args=[]), CONFIGS / f"{name}.cfg", tmp_path)
    assert file.read_text() == "mine"
