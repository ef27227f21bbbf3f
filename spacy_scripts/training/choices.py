"""From the decisions about a text to examples for a `ChoiceHead`."""

from collections.abc import Iterable

from spacy.tokens import Doc

from ..linguistics.discourse.choices import NO_CONNECTIVE, Decision
from ..models.choices import Choices
from .cache import cached_vectors

_OPTIONS = 8
"""An example has decisions of one kind, until they have at least so many options."""


def as_choices(doc: Doc, decisions: Iterable[Decision], cache: str | None) -> list[Choices]:
    """The decisions in small groups, with the vectors of their tokens."""
    groups: list[list[Decision]] = []
    latest: dict[str, list[Decision]] = {}
    for decision in decisions:
        kind, options, right = decision
        if options[-1] is NO_CONNECTIVE:
            decision = Decision(kind, options[:1], right[:1])
        if kind not in latest or sum(len(d.options) for d in latest[kind]) >= _OPTIONS:
            latest[kind] = []
            groups.append(latest[kind])
        latest[kind].append(decision)
    if not groups:
        return []
    vectors = cached_vectors(doc, cache)
    return [Choices.of(group, vectors) for group in groups]
