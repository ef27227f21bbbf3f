"""project.yml and docs/cli.md agree with the commands."""

import shlex

import pytest
import srsly
import typer
from spacy.cli._util import parse_config_overrides

from spacy_scripts.cli.app import app
from spacy_scripts.training.config import read_config

from ..conftest import ROOT

PROJECT = srsly.read_yaml(ROOT / "project.yml")
LINES = [line for command in PROJECT["commands"] for line in command["script"]]


@pytest.mark.parametrize("line", LINES, ids=lambda line: " ".join(line.split()[3:5]))
def test_a_project_line_names_a_real_command_and_options(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, value in PROJECT["vars"].items():
        line = line.replace(f"${{vars.{name}}}", str(value))
    words = shlex.split(line)
    assert words[:3] == ["python", "-m", "spacy_scripts"] and "${" not in line
    command, words = typer.main.get_command(app), words[3:]
    while hasattr(command, "commands") and words[0] in command.commands:
        command = command.commands[words.pop(0)]
    context = command.make_context(command.name, words)
    if command.name == "train":
        first = context.params["stories"]
        settings = parse_config_overrides([first] * first.startswith("--") + context.args)
        assert read_config(ROOT / context.params["config"], settings)["paths"]["host"]


def test_workflows_name_real_commands():
    steps = {step for workflow in PROJECT["workflows"].values() for step in workflow}
    assert steps <= {command["name"] for command in PROJECT["commands"]}


def test_the_reference_lists_every_command():
    page = (ROOT / "docs" / "cli.md").read_text(encoding="utf-8")
    commands = typer.main.get_command(app).commands
    assert [name for name in commands if f"| `{name}` |" not in page] == []
    assert [name for name in commands["evaluate"].commands if f"`{name}`" not in page] == []
