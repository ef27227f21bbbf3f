"""What every learned part does. A new one joins by a line in `parts.PARTS`."""

import shutil
from copy import deepcopy
from typing import NamedTuple

import pytest
import spacy
from spacy.language import Language
from spacy.util import fix_random_seed
from thinc.api import Adam

from spacy_scripts.corpus.shards import host_identity
from spacy_scripts.errors import InputError
from spacy_scripts.fingerprint import fingerprint

from .parts import PARTS, Part

STEPS = 30


class Trained(NamedTuple):
    part: Part
    nlp: Language
    examples: list
    losses: list

    def fresh(self, **settings):
        """The component in a new pipeline, with no weights of its own unless they are given."""
        return spacy.blank("en").add_pipe(self.part.factory, config=settings)

    @property
    def pipe(self):
        return self.nlp.get_pipe(self.part.factory)

    def score(self, pipe):
        return pipe.score(self.examples)[self.part.score]


@pytest.fixture(scope="module", params=PARTS)
def trained(request, tmp_path_factory):
    part, nlp = PARTS[request.param], spacy.blank("en")
    pipe = nlp.add_pipe(part.factory, config=deepcopy(part.settings))
    examples = part.examples(nlp, tmp_path_factory.mktemp("data"))
    fix_random_seed(0)
    pipe.initialize(lambda: examples, nlp=nlp)
    adam = Adam(part.learn_rate)
    losses = [pipe.update(examples, sgd=adam)[part.factory] for _ in range(STEPS)]
    return Trained(part, nlp, examples, losses)


@pytest.fixture
def saved(trained, tmp_path):
    """The component's weights file."""
    trained.pipe.to_disk(tmp_path / "weights")
    [file] = (tmp_path / "weights").iterdir()
    return file


class TestLearnedPart:
    def test_it_learns_a_few_examples_by_heart(self, trained):
        assert trained.losses[-1] < 0.7 * trained.losses[0]
        assert trained.score(trained.pipe) >= 0.9

    def test_it_is_the_same_after_saving_and_loading(self, trained, saved, tmp_path):
        trained.nlp.to_disk(tmp_path / "pipeline", exclude=["tokenizer"])
        loaded = spacy.load(tmp_path / "pipeline", exclude=["tokenizer"])
        for pipe in (
            loaded.get_pipe(trained.part.factory),
            trained.fresh().from_bytes(trained.pipe.to_bytes()),
            trained.fresh(weights=str(saved)),
            trained.fresh(weights=str(tmp_path / "pipeline")),
        ):
            assert pipe.to_bytes() == saved.read_bytes()
        assert trained.score(pipe) == trained.score(trained.pipe)

    def test_an_excluded_model_is_neither_saved_nor_loaded(self, trained, saved, tmp_path):
        trained.pipe.to_disk(tmp_path / "none", exclude=["model"])
        assert not list(tmp_path.glob("none/*"))
        assert trained.pipe.to_bytes(exclude=["model"]) == b""
        saved.write_text("not read")
        trained.fresh().from_disk(saved.parent, exclude=["model"])
        trained.fresh().from_bytes(b"not read", exclude=["model"])

    @pytest.mark.parametrize(
        "damage",
        [lambda data: data[: len(data) // 2], lambda data: flip(data, header_size(data) + 1)],
        ids=["truncated", "one bit"],
    )
    def test_a_damaged_file_is_named(self, trained, saved, damage):
        saved.write_bytes(damage(saved.read_bytes()))
        with pytest.raises(InputError, match=f"{saved.name}: the weights are damaged"):
            trained.fresh().from_disk(saved.parent)

    def test_the_fingerprint_follows_the_weights(self, trained, tmp_path):
        def identity():
            shutil.rmtree(tmp_path)
            trained.nlp.to_disk(tmp_path, exclude=["tokenizer", "vocab"])
            return fingerprint(host_identity(str(tmp_path)))

        before = identity()
        assert identity() == before
        trained.pipe.update(trained.examples, sgd=Adam(1e-4))
        assert identity() != before


def header_size(data):
    return 8 + int.from_bytes(data[:8], "little")


def flip(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]
