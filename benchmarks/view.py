"""Time `view` against `annotate` on one text, and then its page in Chromium.

python -m benchmarks.view novel.txt
"""

import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import typer
from playwright.sync_api import sync_playwright

from spacy_scripts.cli.common import Preset, Presets, Report, report

_NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def command_seconds(*arguments: object) -> float:
    """The CPU time of a whole command, its start included."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "spacy_scripts", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def page_times(file: Path) -> list[dict[str, Any]]:
    """The CPU time of the page's thread for each thing that a reader does, until it is drawn."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1360, "height": 760})
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def busy() -> float:
            metrics = session.send("Performance.getMetrics")["metrics"]
            return float(next(m["value"] for m in metrics if m["name"] == "TaskDuration"))

        def click(selector: str) -> Callable[[], object]:
            return lambda: page.evaluate("(s) => document.querySelector(s).click()", selector)

        actions: dict[str, Callable[[], object]] = {
            "open the page": lambda: page.goto(file.as_uri()),
            "pick the main character": click("#cast button"),
            "pick an event": click("#text [role=button]"),
            "open the next part": click("#next"),
            "list the causes": click("[data-tab=why]"),
            "search for two words": lambda: page.evaluate(
                "search.value = 'he said'; search.dispatchEvent("
                "new KeyboardEvent('keydown', {key: 'Enter'}))"
            ),
        }
        rows, before = [], 0.0
        for name, action in actions.items():
            action()
            page.evaluate(_NEXT_FRAME)
            rows.append({"action": name, "ms": round(1000 * ((now := busy()) - before))})
            before = now
        browser.close()
    return rows


def main(
    text: Path, preset: Preset = Presets.default, keep: Path | None = None, output: Report = None
) -> None:
    """Print the times of both commands and of the page. --keep names a file for the page."""
    with tempfile.TemporaryDirectory() as folder:
        page = (keep or Path(folder, "page.html")).resolve()
        options = (text, "--preset", preset.value, "--output")
        annotate = command_seconds("annotate", *options, Path(folder, "annotated"))
        view = command_seconds("view", *options, page)
        row = {
            "annotate, s": annotate,
            "view, s": view,
            "ratio": f"{view / annotate:.2f}",
            "page, MB": page.stat().st_size / 1e6,
        }
        report({"Commands": [row], "The page": page_times(page)}, output)


if __name__ == "__main__":
    typer.run(main)
