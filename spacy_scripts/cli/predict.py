"""`spacy-scripts predict`"""

import json
from typing import Annotated

import typer

from ..errors import InputError
from .common import DEFAULT_HOST, Code, Host, import_code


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
    model: Host = DEFAULT_HOST,
    code: Code = None,
) -> None:
    """Print what the model expects as a story's reason, result or next step."""
    from ..annotations.labels import Relation

    relations = [Relation(name.lower()) for name in relation or ("reason", "result", "coref_next")]

    from ..annotations.events import get_events
    from ..annotations.records import spell_event
    from ..pipeline.assemble import load_pipeline
    from ..pipeline.long_texts import annotate_text
    from ..pipeline.scripts import script_model

    import_code(code)
    nlp = load_pipeline(model)
    doc = annotate_text(nlp, text.encode(errors="replace").decode())
    if not (story := [event.resolved() for event in get_events(doc)]):
        raise InputError(
            'The text has no event. Give a whole sentence in quotes, such as "Jim shot John."'
        )
    (found,) = script_model(nlp).predict_many([story], relations, top)
    if as_json:
        predictions = [
            {"relation": name.value, "event": event, "score": score}
            for name, ranked in found.items()
            for event, score in ranked
        ]
        print(json.dumps({"story": story, "predictions": predictions}))
        return
    print("story", *(f"  {spell_event(event)}" for event in story), sep="\n")
    for name, ranked in found.items():
        lines = [f"  {score:5.2f}  {spell_event(event)}" for event, score in ranked]
        print(f"\n{name}", *(lines or ["  no known event fits"]), sep="\n")
