"""`spacy-scripts train-implicit` and `spacy-scripts evaluate implicit`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from .common import (
    DEFAULT_HOST,
    Code,
    Gpu,
    Host,
    OutputFolder,
    Report,
    Seed,
    import_code,
    report,
    torch_device,
)

_FILES = "PDTB 3 pipe files, DISRPT .rels, CoNLL-2016 relations.json, or folders."

Types = Annotated[
    str, typer.Option(help="The types of relation to use, such as Implicit,EntRel,AltLex.")
]


def train_implicit(
    config: Annotated[Path, typer.Argument(help="A config, as in configs/implicit.")],
    train: Annotated[list[Path], typer.Argument(help=_FILES)],
    output: OutputFolder,
    dev: Annotated[
        list[Path] | None,
        typer.Option(help="Files to choose the epoch and calibrate on. By default, a tenth."),
    ] = None,
    corpus: Annotated[
        str | None, typer.Option(help="The output of `parse`, to pretrain and distil on.")
    ] = None,
    mine_words: Annotated[int, typer.Option(min=1, help="The words to mine.")] = 3_000_000,
    teacher: Annotated[
        str | None, typer.Option(help='A classifier to distil: "accurate", or a folder.')
    ] = None,
    teacher_corpus: Annotated[
        Path | None, typer.Option(help="The parsed text that it labels, if not --corpus.")
    ] = None,
    teacher_pairs: Annotated[int, typer.Option(min=1, help="The pairs that it labels.")] = 16_000,
    word_vectors: Annotated[
        str | None, typer.Option(help="A spaCy pipeline with vectors, such as en_core_web_lg.")
    ] = None,
    types: Types = "Implicit",
    cache: Annotated[
        str | None, typer.Option(help="A folder that keeps the encoder's vectors between runs.")
    ] = None,
    seed: Seed = 0,
    model: Host = DEFAULT_HOST,
    gpu_id: Gpu = -1,
    code: Code = None,
) -> None:
    """Train a classifier of implicit relations on labelled files, with their own senses."""
    from ..formats.relation_files import read_relations
    from ..models.implicit import checkpoint
    from ..pipeline.host import load_host, load_word_vectors
    from ..training.implicit import readers
    from ..training.implicit.config import has_stage, read_config
    from ..training.implicit.train import SoftLabels, TrainingData, train_classifier
    from ..training.train import write_weights

    import_code(code)
    settings, wanted = read_config(config), _split(types)
    corpus, teacher, word_vectors = map(_given, (corpus, teacher, word_vectors))
    if teacher and not has_stage(settings, "distilled"):
        raise InputError(f"{config}: it has no `distilled` stage, so it cannot use --teacher.")
    documents, held = read_relations(train, wanted), read_relations(dev or [], wanted)
    if not dev:
        documents, held = readers.hold_out(documents)
    device = torch_device(gpu_id)
    vectors = load_word_vectors(word_vectors) if word_vectors else None
    teacher_network = checkpoint.read_network(teacher).to(device) if teacher else None
    mined, pairs = [], []
    if corpus and has_stage(settings, "mined"):
        mined = readers.mine_corpus(Path(corpus), mine_words)
    if teacher_network is not None and (source := teacher_corpus or corpus):
        pairs = readers.unlabelled_pairs(Path(source), teacher_pairs, teacher_network.related)
    nlp = load_host(model, exclude=["ner"])
    docs, dev_docs = (
        readers.read_labelled(nlp, part, wanted, cache=cache) for part in (documents, held)
    )
    soft_labels = (
        SoftLabels.from_teacher(teacher_network, readers.spare_pairs(docs) + pairs)
        if teacher_network
        else None
    )
    network = train_classifier(
        settings, TrainingData(docs, dev_docs, mined, soft_labels, vectors), seed, device
    )
    write_weights(output, {checkpoint.FILE_NAME: checkpoint.network_to_bytes(network, half=True)})
    count = sum(len(doc.labelled) for doc in docs)
    print(f"Learned {len(network.labels.senses)} senses from {count:,} pairs.", file=sys.stderr)
    print(f"Wrote {output}, a value for the `weights` setting of implicit_relation_classifier.")


def implicit(
    gold: Annotated[list[Path], typer.Argument(help=_FILES)],
    weights: Annotated[
        str, typer.Option(help='"bundled", "fast", "accurate", or the output of `train-implicit`.')
    ] = "bundled",
    threshold: Annotated[
        float | None,
        typer.Option(
            "--min-score", min=0, max=1, help="The least score; by default the component's."
        ),
    ] = None,
    types: Types = "Implicit",
    model: Host = DEFAULT_HOST,
    gpu_id: Gpu = -1,
    code: Code = None,
    output: Report = None,
) -> None:
    """Score the senses of labelled implicit relations, and all relations from raw text."""
    from ..evaluation.implicit import evaluate_implicit
    from ..formats.relation_files import read_relations
    from ..models.implicit.checkpoint import read_network
    from ..pipeline.host import load_host
    from ..pipeline.implicit_relation_classifier import default_threshold
    from ..pipeline.layers import preset_of
    from ..training.implicit.readers import read_labelled

    import_code(code)
    documents = read_relations(gold, _split(types))
    network = read_network(weights).to(torch_device(gpu_id))
    docs = read_labelled(
        load_host(model, exclude=["ner"]), documents, _split(types), preset_of(weights)
    )
    least = default_threshold(weights) if threshold is None else threshold
    report(evaluate_implicit(network, least, docs, documents), output)


def _given(value: str | None) -> str | None:
    """project.yml spells an absent value "null"."""
    return None if value == "null" else value


def _split(types: str) -> list[str]:
    return [name.strip() for name in types.split(",")]
