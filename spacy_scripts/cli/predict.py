"""`spacy-scripts predict`"""

import json
from typing import Annotated

import typer

from ..errors import InputError
from .common import DEFAULT_HOST, Code, Host, Preset, Presets, import_code

LanguageModel = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="A causal language model to consult too, by its hub name or folder, such as "
        "HuggingFaceTB/SmolLM2-360M-Instruct.",
    ),
]


def predict(
    text: Annotated[str, typer.Argument(help="The story so far: a sentence or a few.")],
    relation: Annotated[
        list[str] | None,
        typer.Option(
            "--relation",
            "-r",
            metavar="NAME",
            help="reason, result or coref_next (the participants' next step); all three if not "
            "given. Also next, contrast, condition, restatement, conjunction, instantiation, "
            "synchrony and asynchronous. May be repeated.",
        ),
    ] = None,
    top: Annotated[int, typer.Option("--top", "-k", min=1, help="Events for each relation.")] = 5,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not text.")] = False,
    min_score: Annotated[
        float | None,
        typer.Option(min=0, max=1, help="The least confidence to show: 0.4, or 0 with --json."),
    ] = None,
    language_model: LanguageModel = None,
    preset: Preset = Presets.default,
    model: Host = DEFAULT_HOST,
    code: Code = None,
) -> None:
    """Print what the model expects as a story's reason, result or next step."""
    from ..annotations.labels import Relation

    relations = [Relation(name.lower()) for name in relation or ("reason", "result", "coref_next")]

    from ..annotations.events import get_events, get_span_events
    from ..annotations.records import spell_event
    from ..pipeline.assemble import load_pipeline
    from ..pipeline.long_texts import annotate_text
    from ..pipeline.scripts import script_model
    from ..reasoning.results import PLAUSIBLE
    from ..reasoning.sentences import Sentence

    import_code(code)
    nlp = load_pipeline(model, preset=preset.value)
    doc = annotate_text(nlp, text.encode(errors="replace").decode())
    if not (story := [event.resolved() for event in get_events(doc)]):
        raise InputError(
            'The text has no event. Give a whole sentence in quotes, such as "Jim shot John."'
        )
    sentences = [
        Sentence(" ".join(span.text.split()), [event.resolved() for event in events])
        for span in doc.sents
        if (events := get_span_events(span))
    ]
    least = (0 if as_json else PLAUSIBLE) if min_score is None else min_score
    scripts = script_model(nlp, language_model)
    (found,) = scripts.predict_many([sentences], relations, top, min_confidence=least)
    if as_json:
        predictions = [
            {"relation": name.value, "event": p.event, "score": p.score, **vars(p)}
            for name, ranked in found.items()
            for p in ranked
        ]
        print(json.dumps({"story": story, "predictions": predictions}))
        return
    print("story", *(f"  {spell_event(event)}" for event in story), sep="\n")
    for name, ranked in found.items():
        width = max((len(p.sentence) for p in ranked), default=0)
        lines = [f"  {p.sentence:{width}}  {p.score:5.2f}  {spell_event(p.event)}" for p in ranked]
        print(
            f"\n{name}", *(lines or ["  Nothing that the model knows is plausible here."]), sep="\n"
        )
