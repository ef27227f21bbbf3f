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
from coreferee.training.train import TrainingManager, create_thinc_model
from thinc.api import Adam, Config, SequenceCategoricalCrossentropy, fix_random_seed

CHARACTERS = 5000
EPOCHS = 3


class BriefTraining(TrainingManager):
    """A fixed number of epochs, where coreferee goes on until its accuracy falls."""

    def train_thinc_model(self, documents, *_):
        model, optimizer, loss = (
            create_thinc_model(),
            Adam(0.001),
            SequenceCategoricalCrossentropy(),
        )
        model.initialize(X=documents[:1], Y=documents[0].training_outputs)
        for document in documents * EPOCHS:
            scores, backprop = model.begin_update([document])
            backprop(loss.get_grad(scores, document.training_outputs))
            model.finish_update(optimizer)
        return model


def cut_books(brat, output):
    """The tests need a real pipe and not a good one, so each book's opening is enough."""
    output.mkdir()
    for file in brat.glob("*.txt"):
        (output / file.name).write_text(file.read_text("utf-8")[:CHARACTERS], "utf-8")
        lines = file.with_suffix(".ann").read_text("utf-8").splitlines(keepends=True)
        kept = [line for line in lines if line[0] == "T" and int(line.split()[3]) < CHARACTERS]
        (output / f"{file.stem}.ann").write_text("".join(kept), "utf-8")
    return output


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
        manager = object.__new__(BriefTraining)
        manager.lang, manager.train_not_check = "en", True
        manager.loaders, manager.data_dir = (
            [LitBankANNLoader()],
            str(cut_books(brat, Path(scratch) / "brat")),
        )
        manager.nlp_dict, manager.models_dirname = {"en_core_web_sm": nlp}, scratch
        fix_random_seed(0)
        manager.train_or_check(name, config[name], io.StringIO())
        package.rename(output / package.name)


if __name__ == "__main__":
    train_coreferee(*map(Path, sys.argv[1:]))
