"""From a reader of one head's examples to a spaCy corpus."""

from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..pipeline.heads import EXAMPLE_KEY
from .config import as_config_error

Settings = ParamSpec("Settings")
Corpus = Callable[[Language], list[Example]]

# spaCy makes each corpus twice: to initialise, and to train.
_READ: WeakKeyDictionary[Language, dict[str, list[Example]]] = WeakKeyDictionary()


def head_reader(
    name: str, *, head: str
) -> Callable[[Callable[Settings, Iterable[Any]]], Callable[Settings, Corpus]]:
    """Register a function that yields the examples of `head` as the corpus reader `name`.

    The function's arguments are the settings in the config. It runs once in a training.
    """

    def register(read: Callable[Settings, Iterable[Any]]) -> Callable[Settings, Corpus]:
        @wraps(read)
        def reader(*args: Settings.args, **kwargs: Settings.kwargs) -> Corpus:
            def corpus(nlp: Language) -> list[Example]:
                known, key = _READ.setdefault(nlp, {}), repr((name, args, kwargs))
                if key not in known:
                    with as_config_error():
                        known[key] = as_examples(nlp, head, read(*args, **kwargs))
                return list(known[key])

            return corpus

        registry.readers(name)(reader)
        return reader

    return register


def as_paths(setting: str | Iterable[str | Path]) -> list[Path]:
    """A reader's setting that is one path or a list of them."""
    return [Path(setting)] if isinstance(setting, str) else list(map(Path, setting))


def as_examples(nlp: Language, head: str, examples: Iterable[Any]) -> list[Example]:
    """A head's own examples as spaCy's: empty Docs that carry them."""
    empty = Doc(nlp.vocab)
    carriers = (Doc(nlp.vocab, user_data={EXAMPLE_KEY: (head, own)}) for own in examples)
    return [Example(empty, carrier) for carrier in carriers]
