"""Train the commonsense parts one after another, on a frozen script network and encoder."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from spacy.language import Language
from torch import Tensor, nn
from tqdm import tqdm

from ...annotations.records import EventTuple
from ...atomic import write_atomic
from ...corpus.gold.commonsense import Pair, read_atomic, read_ecare, read_written
from ...decoding import read_lines, read_text
from ...errors import InputError
from ...fingerprint import digest
from ...formats.text import read_jsonl
from ...models import checkpoint
from ...models.commonsense.network import FILE_NAME, Commonsense
from ...models.commonsense.store import Store
from ...models.encoder.checkpoint import load_encoder
from ...models.encoders import ComposedEncoder
from ...reasoning.commonsense import CommonsenseScorer
from ...reasoning.sentences import read_sentences
from ...weights import checksum, load_state, pack, read_weights, unpack
from ..corpus import read_split
from ..fit import Schedule, fit, reseed, shuffled
from . import chains, mixing, pairs, similarity
from .energy import PairTask, pair_batches
from .store import choose_contents

_ENCODED_AT_ONCE = 4096
_START_PAIRS = 1500
_COMMON_WORDS = 16_000


class Training:
    """A run of a config. Each finished step is kept in `output`, and a rerun skips it."""

    def __init__(self, config: Mapping[str, Any], nlp: Language, output: Path) -> None:
        self._config, self._nlp, self._output = config, nlp, output
        self._sets, self._labelled, stories = (
            Path(config["paths"][name]) for name in ("commonsense", "labelled", "stories")
        )
        self._network = checkpoint.read_network(config["paths"]["scripts"]).requires_grad_(False)
        self._stories = {split: list(read_split(stories, split)) for split in ("train", "dev")}
        self._synsets = [row for _, row in read_jsonl(self._sets / "wordnet" / "verbs.jsonl.xz")]
        more = re.findall(r"(\w+):(\w+)", read_text(self._labelled / "antonyms.txt"))
        self._opposites = similarity.find_opposites(self._synsets, more)
        if not isinstance(self._network.encoder, ComposedEncoder) or self._network.context is None:
            raise InputError(
                f"{config['paths']['scripts']}: common sense is added to a script model with the "
                "encoder and the context of configs/default.cfg, and this one has others."
            )
        width, encoder = self._network.encoder.width, load_encoder()
        sizes = {"word_width": self._network.encoder.words.embedding_dim, "width": width}
        widths = {"inputs": encoder.width, "hidden": encoder.config["hidden"]}
        reseed(config["system"]["seed"])
        components = config["components"]
        self.commonsense = Commonsense(
            {
                "composer": {**components["composer"], **sizes, "opposed": list(self._opposites)},
                "chains": {**components["chains"], "width": width},
                "energy": {**components["energy"], **widths},
                "store": {"n_heads": 0, "n_tails": 0, "n_bytes": 0},
                "encoder": checksum(encoder.state_dict()),
            }
        )

    def run(self) -> Path:
        """Train every part. Write the whole model, and the new parts alone, as they are bundled."""
        parts = self.commonsense
        self._once("composer", "composer", self._fit_composer, self._opposites)
        self._once("chains", "chains", self._fit_chains)
        train, dev = self._pairs("train"), self._pairs("dev")
        learned = self._train_energy("pretraining", train, dev)
        train, dev = (some + self._written(s) for some, s in ((train, "train"), (dev, "dev")))
        learned = self._train_energy("energy", train, dev, learned)
        words = set(self._network.vocabulary.words[:_COMMON_WORDS])
        contents = choose_contents([*train, *dev], self._synsets, words, self._read_events)
        sentences = (contents.heads, [tail.sentence for tail in contents.tails])
        with torch.no_grad():
            heads, tails = (parts.energy(self._encode(some, learned)) for some in sentences)
        parts.store = Store.of(contents, heads, tails)
        chain_weights = checksum(parts.chains.state_dict())
        self._once("mixer", "mixer", partial(self._fit_mixer, dev), learned, chain_weights)
        count = mixing.fit_confidence(
            self._network, parts, self._labelled / "judgements.tsv", self._nlp
        )
        print(f"The store has {len(heads):,} heads and {len(tails):,} tails.")
        print(f"Confidence is calibrated on {count:,} judged predictions.")
        self._network.commonsense = parts
        write_atomic(
            self._output / checkpoint.FILE_NAME, checkpoint.network_to_bytes(self._network)
        )
        write_atomic(self._output / FILE_NAME, parts.to_bytes())
        return self._output / FILE_NAME

    def _train_energy(
        self, step: str, train: Sequence[Pair], dev: Sequence[Pair], *earlier: str
    ) -> str:
        """One of the energy's two steps. Returns the digest of its inputs."""
        energy, settings = self.commonsense.energy, self._config["training"][step]
        task = PairTask(energy, self.commonsense.encoder)

        def score() -> float:
            found = task.accuracies(dev)
            print("; ".join(f"{name} {share:.1%}" for name, share in found.items()))
            return fmean(found.values())

        def run() -> None:
            if not earlier:
                sample = train[:: max(len(train) // _START_PAIRS, 1)]
                energy.start_from(
                    self.commonsense.encoder.embed([t for p in sample for t in p[:2]])
                )
            self._fit(
                step, energy, partial(pair_batches, train, settings["shares"]), task.loss, score
            )

        encoder = self.commonsense.config["encoder"]
        return self._once(step, "energy", run, train, encoder, *earlier)

    def _once(self, step: str, part: str, train: Callable[[], None], *inputs: object) -> str:
        """Take a step or, if it was taken with these inputs, load its part. Gives their key."""
        module: nn.Module = getattr(self.commonsense, part)
        config = self._config
        settings = [config["system"], config["components"].get(part), config["training"][step]]
        key = digest(repr(config["paths"]), repr(settings), *map(repr, inputs))
        file = self._output / "parts" / f"{step}-{key}.safetensors"
        if not file.exists():
            train()
            write_atomic(file, pack(module.state_dict(), {"version": 1}))
        load_state(module.eval(), _read(file), str(file))
        return key

    def _fit(
        self, step: str, module: nn.Module, batches: Any, loss: Any, score: Callable[[], float]
    ) -> None:
        settings = self._config["training"][step]
        schedule = Schedule(
            max_steps=settings["max_steps"],
            eval_frequency=settings["eval_frequency"],
            seed=self._config["system"]["seed"],
        )
        batches, rate = partial(batches, settings["batch_size"]), settings["learn_rate"]
        fit(module, batches, loss, schedule, learn_rate=rate, score=score, name=step)

    def _fit_composer(self) -> None:
        composer, network = self.commonsense.composer, self._network
        events = [event for story in self._stories["train"] for event in story.events]
        paraphraser = similarity.Paraphraser(network, events, self._synsets, self._opposites)
        lines = [line for line in read_lines(self._labelled / "similarity.txt") if "|" in line]
        items = [[(v, s, o) for s, v, o in map(str.split, line.split("|"))] for line in lines]
        loss = partial(similarity.similarity_loss, composer, network)
        score = partial(similarity.similarity_score, composer, network, items)
        self._fit("composer", composer, paraphraser.batches, loss, score)

    def _fit_chains(self) -> None:
        scorer, count = self.commonsense.chains, self._config["training"]["chains"]["questions"]
        train = chains.chain_examples(self._network, self._stories["train"], count)
        dev = chains.chain_examples(self._network, self._stories["dev"], count // 8)
        loss, score = (
            partial(chains.chain_loss, scorer, train),
            partial(chains.chain_score, scorer, dev),
        )
        self._fit("chains", scorer, partial(shuffled, range(len(train))), loss, score)

    def _fit_mixer(self, dev: Sequence[Pair]) -> None:
        mixer, size = self.commonsense.mixer, self._config["training"]["mixer"]["questions"]
        scorer = CommonsenseScorer(self._network, self.commonsense)
        mixing.fit_scores(mixer, scorer, self._stories["dev"], dev, self._nlp, size)
        mixing.fit_relations(mixer, scorer, self._stories["dev"], size // 4)

    def _pairs(self, split: str) -> list[Pair]:
        limit = self._config["training"]["pretraining"]["corpus_pairs"] // (
            1 if split == "train" else 10
        )
        found = [*read_atomic(self._sets, split), *read_ecare(self._sets, split)]
        found += pairs.corpus_pairs(self._stories[split], limit)
        return pairs.with_negatives(
            pairs.tidy(found, self._network.vocabulary.word_ids), self._opposites
        )

    def _written(self, split: str) -> list[Pair]:
        files = sorted((self._labelled / "events").glob("*.txt"))
        found = [pair for file in files for pair in read_written(file, split)]
        return pairs.with_negatives(list(dict.fromkeys(found)), self._opposites)

    def _encode(self, texts: Sequence[str], weights: str) -> Tensor:
        parts = []
        for start in tqdm(range(0, len(texts), _ENCODED_AT_ONCE), desc="encode", unit="batch"):
            batch = texts[start : start + _ENCODED_AT_ONCE]
            file = self._output / "vectors" / f"{digest(repr((weights, batch)))}.safetensors"
            if not file.exists():
                vectors = self.commonsense.encoder.embed(batch).half()
                write_atomic(file, pack({"vectors": vectors}, {"version": 1}))
            parts.append(_read(file)["vectors"])
        return torch.cat(parts).float()

    def _read_events(self, texts: Sequence[str]) -> dict[str, EventTuple]:
        file = self._output / f"events-{digest(repr(self._nlp.meta))}.json"
        known = json.loads(read_text(file)) if file.exists() else {}
        new = [text for text in texts if text not in known]
        for text, found in zip(
            tqdm(new, desc="parse"), read_sentences(new, self._nlp), strict=True
        ):
            known[text] = found.events[0]
        write_atomic(file, json.dumps(known))
        return {text: tuple(known[text]) for text in texts}


def _read(file: Path) -> dict[str, Tensor]:
    return unpack(*read_weights(file, file.name), what="a cache", key="version", version=1)[0]
