"""Train a real coreferee pipe on LitBank's brat files, since its own weights are a download.

    python -m tests.coreference.train_coreferee BRAT_FOLDER OUTPUT

With OUTPUT on the Python path, `nlp.add_pipe("coreferee")` works for en_core_web_sm.
"""

import io
import sys
import tempfile
from pathlib import Path

import spacy
from coreferee.training.loaders import LitBankANNLoader
from coreferee.training.train import TrainingManager
from thinc.api import Config, fix_random_seed


def train_coreferee(brat, output):
    nlp = spacy.load("en_core_web_sm")
    config = Config().from_disk(
        Path(sys.modules["coreferee"].__file__).parent / "lang/en/config.cfg"
    )
    name = f"sm_{nlp.meta['version'].replace('.', '_')}"
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output) as scratch:
        package = Path(scratch) / "coreferee_model_en"
        package.mkdir()
        (package / "__init__.py").touch()
        # The constructor would write into site-packages.
        manager = object.__new__(TrainingManager)
        manager.lang, manager.train_not_check = "en", True
        manager.loaders, manager.data_dir = [LitBankANNLoader()], str(brat)
        manager.nlp_dict, manager.models_dirname = {"en_core_web_sm": nlp}, scratch
        fix_random_seed(0)
        manager.train_or_check(name, config[name], io.StringIO())
        package.rename(output / package.name)


if __name__ == "__main__":
    train_coreferee(*map(Path, sys.argv[1:]))
