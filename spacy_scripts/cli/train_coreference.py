"""`spacy-scripts train-coreference`"""

from pathlib import Path
from typing import Annotated

import typer

from ..atomic import write_atomic
from ..errors import InputError
from .common import DEFAULT_HOST, Host, Seed, Split, check_folder
from .evaluate_coreference import Conll, LitBank


def train_coreference(
    folder: Annotated[Path | None, typer.Argument(callback=check_folder, hidden=True)] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", callback=check_folder, help="The folder to write."),
    ] = None,
    conll: Conll = None,
    litbank: LitBank = None,
    split: Split = "train",
    model: Host = DEFAULT_HOST,
    vectors: Annotated[
        str | None,
        typer.Option(
            "--word-vectors",
            help="A pipeline with word vectors, to rebuild the bundled lexicon from.",
        ),
    ] = None,
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the documents.")] = 10,
    seed: Seed = 0,
) -> None:
    """Train the built-in coreference resolver, for the `weights` setting of `entity_chains`."""
    from ..corpus.gold.coreference import find_conll, litbank_files, read_labelled
    from ..linguistics.coreference.resolver import WEIGHTS_FILE, bundled_resolver
    from ..pipeline.host import load_host
    from ..training.coreference.examples import read_examples
    from ..training.coreference.lexicon import build_lexicon, load_vectors
    from ..training.coreference.ranker import train_resolver

    if (output := output or folder) is None:
        raise typer.BadParameter("give the folder to write.", param_hint="--output")
    if not conll and litbank is None:
        raise InputError("There is nothing to train on. Give --conll, --litbank or both.")
    if output.is_file():
        raise InputError(f"{output}: this is a file. Give a folder for the weights.")
    files, stories = find_conll(conll or ()), litbank_files(litbank, split) if litbank else []
    vocab = load_vectors(vectors) if vectors else None
    nlp = load_host(model, exclude=["ner"])
    documents = [
        *read_labelled(nlp, stories, partial=True),
        *read_labelled(nlp, files, partial=False),
    ]
    lexicon = bundled_resolver().lexicon if vocab is None else build_lexicon(vocab, documents)
    resolver = train_resolver([*documents, *read_examples(nlp)], lexicon, epochs=epochs, seed=seed)
    write_atomic(output / WEIGHTS_FILE, resolver.to_bytes())
    print(f"Trained on {len(documents):,} documents and wrote {output / WEIGHTS_FILE}")
