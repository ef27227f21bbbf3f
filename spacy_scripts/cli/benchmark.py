"""`spacy-scripts benchmark`"""

from pathlib import Path
from typing import Annotated

import typer

from .common import DEFAULT_HOST, Gpu, Host, Preset, Presets, Report, report, torch_device


def benchmark(
    files: Annotated[
        list[Path] | None, typer.Argument(help="The text to time; by default a sample story.")
    ] = None,
    model: Host = DEFAULT_HOST,
    preset: Preset = Presets.default,
    words: Annotated[int, typer.Option(min=1, help="Words in each run.")] = 20_000,
    repeats: Annotated[int, typer.Option(min=1, help="Runs of each pipeline or query.")] = 3,
    training: Annotated[
        Path | None,
        typer.Option("--stories", help="Time training instead, on this output of `extract`."),
    ] = None,
    seconds: Annotated[float, typer.Option(min=0.01, help="Time to train each way.")] = 60,
    gpu_id: Gpu = -1,
    output: Report = None,
    everything: Annotated[bool, typer.Option("--all", help="Time all six components.")] = False,
    memory: Annotated[
        bool, typer.Option("--memory", help="Read the words as one text, and print peak memory.")
    ] = False,
    startup: Annotated[
        bool, typer.Option("--startup", help="Time whole commands on one sentence instead.")
    ] = False,
    search: Annotated[
        bool, typer.Option("--search", help="Time `search` instead. The files are annotated ones.")
    ] = False,
    events: Annotated[int, typer.Option(min=1, help="Events to search among.")] = 1_000_000,
) -> None:
    """Print words a second for the host pipeline alone and with event_embedder."""
    from ..analysis.search.speed import measure_search
    from ..evaluation.inference_speed import measure_growth, measure_inference, sample_texts
    from ..evaluation.startup_speed import measure_startup
    from ..evaluation.training_speed import measure_training
    from ..pipeline.assemble import load_pipeline
    from ..pipeline.host import load_host

    device = torch_device(gpu_id)
    if training is not None:
        report(measure_training(training, seconds, device), output)
    elif startup:
        report(measure_startup(model, preset.value, repeats), output)
    elif search:
        report(measure_search(files or [], model, events, repeats), output)
    elif memory:
        texts = sample_texts(files or [], words)
        report(measure_growth(load_pipeline(model, gpu_id, preset=preset.value), texts), output)
    else:
        texts = sample_texts(files or [], words)
        nlp = load_host(model)
        report(measure_inference(nlp, texts, repeats, everything, preset.value), output)
