"""`spacy-scripts evaluate scripts`, and `spacy-scripts evaluate --questions FILE`"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError
from ..formats.locations import locate
from .common import DEFAULT_HOST, Code, Gpu, Host, check_folder, import_code, report, torch_device

if TYPE_CHECKING:
    from ..evaluation.baselines import Baselines
    from ..reasoning.scorer import Scorer
    from ..scoring.questions import Question

Weights = Annotated[
    list[str] | None,
    typer.Option(help='A trained pipeline, a weights folder or "bundled". Repeatable.'),
]
BaselineNames = Annotated[
    str,
    typer.Option(
        "--baselines",
        help='"all", or some of random, frequency, majority, overlap, ppmi, bigram, '
        "word-vectors, skip-gram, event-comp and minilm, joined by commas.",
    ),
]
WordVectors = Annotated[str, typer.Option(help="The spaCy pipeline of the word-vectors baseline.")]
SentenceEncoder = Annotated[str, typer.Option(help="The name or folder of the minilm baseline.")]
Results = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        callback=check_folder,
        help="A folder for the questions, predictions and figures.",
    ),
]

_WORD_VECTORS = "en_core_web_lg"
_SENTENCE_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def scripts(
    stories: Annotated[
        Path | None, typer.Option(parser=locate, metavar="FOLDER", help="The output of `extract`.")
    ] = None,
    weights: Weights = None,
    baselines: BaselineNames = "random,overlap",
    experiments: Annotated[
        str,
        typer.Option(
            help='Those to run on --stories, joined by commas, or "all", which adds authors '
            "(the paper's own cloze protocol) and unbalanced (relation prediction)."
        ),
    ] = "cloze,sequences,next-event,triplets",
    split: Annotated[str, typer.Option(help="test or dev.")] = "test",
    size: Annotated[int, typer.Option(min=1, help="Questions in an experiment.")] = 5000,
    seed: Annotated[int, typer.Option(help="The seed of the question sets.")] = 0,
    headwords: Annotated[
        bool, typer.Option("--headwords", help="Cut arguments to their heads.")
    ] = False,
    copa: Annotated[Path | None, typer.Option(help="A COPA XML file.")] = None,
    hard_similarity: Annotated[Path | None, typer.Option(help="The hard similarity file.")] = None,
    worlds: Annotated[bool, typer.Option("--worlds", help="Rank the two small worlds.")] = False,
    model: Host = DEFAULT_HOST,
    word_vectors: WordVectors = _WORD_VECTORS,
    sentence_encoder: SentenceEncoder = _SENTENCE_ENCODER,
    gpu_id: Gpu = -1,
    code: Code = None,
    output: Results = None,
) -> None:
    """Run the script learning experiments on models and baselines."""
    from ..evaluation import question_sets as sets
    from ..evaluation.baselines import Baselines
    from ..pipeline.host import load_host

    if not (stories or copa or hard_similarity or worlds):
        raise InputError(
            "There is nothing to score. Give --stories, --copa, --hard-similarity or --worlds."
        )
    import_code(code)
    others = Baselines(stories, word_vectors, sentence_encoder, torch_device(gpu_id))
    found: list[Question] = []
    if copa or hard_similarity:
        nlp = load_host(model, exclude=["ner"])
        found += sets.copa_questions(copa, nlp) if copa else ()
        found += sets.similarity_questions(hard_similarity, nlp) if hard_similarity else ()
    if stories:
        found[:0] = sets.corpus_questions(
            stories, split, _names(experiments), size=size, seed=seed, headwords=headwords
        )
        if not found:
            print(f"The {split} split of {stories} is too small to give any question.")
    _run(found, weights, others, baselines, output, worlds=worlds)


def own_questions(
    context: typer.Context,
    questions: Annotated[Path | None, typer.Option(help="A JSONL file of questions.")] = None,
    weights: Weights = None,
    baselines: BaselineNames = "random,overlap",
    stories: Annotated[
        Path | None,
        typer.Option(
            parser=locate,
            metavar="FOLDER",
            help="The output of `extract`, for baselines that learn.",
        ),
    ] = None,
    word_vectors: WordVectors = _WORD_VECTORS,
    sentence_encoder: SentenceEncoder = _SENTENCE_ENCODER,
    gpu_id: Gpu = -1,
    code: Code = None,
    output: Results = None,
) -> None:
    """Score a step on labelled data with a command below, or a model on --questions."""
    if (questions is None) == (context.invoked_subcommand is None):
        context.fail("Give either --questions FILE or a command.")
    if questions is not None:
        from ..evaluation.baselines import Baselines
        from ..formats.questions import read_questions

        import_code(code)
        others = Baselines(stories, word_vectors, sentence_encoder, torch_device(gpu_id))
        _run(read_questions(questions), weights, others, baselines, output, worlds=False)


def _run(
    questions: Sequence["Question"],
    weights: list[str] | None,
    others: "Baselines",
    baselines: str,
    output: Path | None,
    *,
    worlds: bool,
) -> None:
    from ..data import BUNDLED
    from ..evaluation.experiments import load_scorer, run_systems, tabulate
    from ..evaluation.small_worlds import rank_small_worlds
    from ..formats.questions import write_predictions, write_questions

    names = weights or [BUNDLED]
    events = [event for question in questions for event in question.events()]
    models: dict[str, Callable[[], Scorer]] = {
        name: partial(load_scorer, name, events, others.device) for name in names
    }
    systems = models | others.select(_names(baselines), events)
    answers = run_systems(systems, questions) if questions else {}
    tables = tabulate(answers)
    if worlds:
        tables |= rank_small_worlds(names[0])
    if output is not None:
        write_questions(output / "questions.jsonl", questions)
        write_predictions(output / "predictions.jsonl", answers)
    report(tables, output and output / "figures.json")


def _names(joined: str) -> list[str]:
    return joined.replace(",", " ").split()
