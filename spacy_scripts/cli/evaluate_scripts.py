"""`spacy-scripts evaluate scripts`, and `spacy-scripts evaluate --questions FILE`"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from ..errors import InputError
from ..formats.locations import locate
from .common import DEFAULT_HOST, Code, Gpu, Host, check_folder, import_code, report, torch_device
from .predict import LanguageModel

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
Predictions = Annotated[
    list[Path] | None, typer.Option(help="A JSONL file of an outside model's answers. Repeatable.")
]
Functions = Annotated[
    list[str] | None,
    typer.Option(
        metavar="FILE.py:NAME",
        help="An outside model, as a function (story, candidates, relation) -> scores. Repeatable.",
    ),
]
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
            help='Those to run on --stories, joined by commas, or "all", which adds '
            "authors-cloze and authors-sequences (the paper's own protocol) and unbalanced."
        ),
    ] = "cloze,sequences,next-event,triplets",
    split: Annotated[str, typer.Option(help="test or dev.")] = "test",
    size: Annotated[int, typer.Option(min=1, help="Questions in an experiment.")] = 5000,
    seed: Annotated[int, typer.Option(help="The seed of the question sets.")] = 0,
    headwords: Annotated[
        bool, typer.Option("--headwords", help="Cut arguments to their heads.")
    ] = False,
    copa: Annotated[Path | None, typer.Option(help="A COPA XML file.")] = None,
    copa_tasks: Annotated[
        str, typer.Option(help="Some of events, sentences and direction, joined by commas.")
    ] = "events",
    commonsense: Annotated[
        Path | None, typer.Option(help="A folder with a folder for each of --sets.")
    ] = None,
    sets: Annotated[
        str, typer.Option(help="Those to run on --commonsense, joined by commas.")
    ] = "ecare,proscript,inscript,ks2014",
    hard_similarity: Annotated[Path | None, typer.Option(help="The hard similarity file.")] = None,
    worlds: Annotated[bool, typer.Option("--worlds", help="Rank the two small worlds.")] = False,
    model: Host = DEFAULT_HOST,
    language_model: LanguageModel = None,
    predictions: Predictions = None,
    function: Functions = None,
    word_vectors: WordVectors = _WORD_VECTORS,
    sentence_encoder: SentenceEncoder = _SENTENCE_ENCODER,
    gpu_id: Gpu = -1,
    code: Code = None,
    output: Results = None,
) -> None:
    """Run the script learning experiments on models and baselines."""
    from ..evaluation import question_sets
    from ..evaluation.baselines import Baselines
    from ..evaluation.written_sets import written_questions
    from ..pipeline.host import load_host

    if not (stories or copa or hard_similarity or commonsense or worlds):
        raise InputError(
            "There is nothing to score. Give --stories, --copa, --hard-similarity, "
            "--commonsense or --worlds."
        )
    import_code(code)
    others = Baselines(stories, word_vectors, sentence_encoder, torch_device(gpu_id))
    found: list[Question] = []
    if copa or hard_similarity or commonsense:
        nlp = load_host(model, exclude=["ner"])
        found += question_sets.copa_tasks(copa, nlp, _names(copa_tasks), size) if copa else ()
        found += question_sets.similarity_questions(hard_similarity, nlp) if hard_similarity else ()
        if commonsense:
            found += written_questions(commonsense, _names(sets), nlp, size, seed)
    if stories:
        found[:0] = question_sets.corpus_questions(
            stories, split, _names(experiments), size=size, seed=seed, headwords=headwords
        )
        if not found:
            print(f"The {split} split of {stories} is too small to give any question.")
    systems = _Systems(weights, language_model, predictions, function, others, baselines)
    _run(found, systems, output, worlds=worlds)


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
    language_model: LanguageModel = None,
    predictions: Predictions = None,
    function: Functions = None,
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
        systems = _Systems(weights, language_model, predictions, function, others, baselines)
        _run(read_questions(questions), systems, output, worlds=False)


class _Systems(NamedTuple):
    weights: list[str] | None
    language_model: str | None
    predictions: list[Path] | None
    functions: list[str] | None
    baselines: "Baselines"
    baseline_names: str


def _run(
    questions: Sequence["Question"], given: _Systems, output: Path | None, *, worlds: bool
) -> None:
    from ..data import BUNDLED
    from ..evaluation.experiments import load_scorer, run_systems, tabulate
    from ..evaluation.outside import FunctionScorer
    from ..evaluation.small_worlds import rank_small_worlds
    from ..formats.questions import read_predictions, write_predictions, write_questions
    from ..reasoning.sentences import all_events

    names = given.weights or [BUNDLED]
    events = [event for question in questions for event in question.events()]
    load = partial(load_scorer, events=events, device=given.baselines.device)
    systems: dict[str, Callable[[], Scorer]] = {name: partial(load, name) for name in names}
    if helper := given.language_model:
        systems[f"{names[0]} + {helper}"] = partial(load, names[0], language_model=helper)
    for name in given.functions or ():
        systems[name] = partial(FunctionScorer, _function(name), name)
    systems |= given.baselines.select(_names(given.baseline_names), all_events(events))
    outside = [(path, read_predictions(path, questions)) for path in given.predictions or ()]
    answers = run_systems(systems, questions) if questions else {}
    for path, found in outside:
        answers |= {f"{n} ({path})" if n in answers else n: some for n, some in found.items()}
    tables = tabulate(answers)
    if worlds:
        tables |= rank_small_worlds(names[0])
    if output is not None:
        write_questions(output / "questions.jsonl", questions)
        write_predictions(output / "predictions.jsonl", answers)
    report(tables, output and output / "figures.json")


def _function(name: str) -> Callable[..., Any]:
    file, _, attribute = name.rpartition(":")
    function = getattr(import_code(Path(file)), attribute, None) if file else None
    if not callable(function):
        raise InputError(f"{name}: there is no such function. Give it as in model.py:score.")
    return function


def _names(joined: str) -> list[str]:
    return joined.replace(",", " ").split()
