import pytest
import typer
from typer.testing import CliRunner

from spacy_scripts.pipeline.entity_chains import EntityChains

STORY = """#begin document (story); part 000
story 0 0 Ada NNP (1)
story 0 1 fed VBD -
story 0 2 her PRP$ (2|(1)
story 0 3 goat NN 2)
story 0 4 . . -

story 0 0 She PRP (1)
story 0 1 loved VBD -
story 0 2 it PRP (2)
story 0 3 . . -
#end document
"""


@pytest.fixture(scope="session")
def resolve(host):
    """Parse a text and run the component with its defaults."""
    pipe = EntityChains()
    return lambda text: pipe(host(text, disable=["ner"]))


@pytest.fixture
def story(tmp_path):
    """A CoNLL-2012 file."""
    path = tmp_path / "story.conll"
    path.write_text(STORY)
    return path


@pytest.fixture(scope="session")
def run():
    """Call a command function with command-line arguments, and return what it prints."""

    def run(command, *arguments):
        app = typer.Typer()
        app.command()(command)
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    return run
