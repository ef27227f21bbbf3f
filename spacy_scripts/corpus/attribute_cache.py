"""Cache the attribute ruler's matches, which are a third of the time of a parse."""

from typing import Any

from spacy.language import Language
from spacy.matcher import Matcher
from spacy.pipeline import AttributeRuler
from spacy.tokens import Doc

_KEY: list[int | str] = ["ORTH", "TAG", "DEP"]
_DECIDED_BY_KEY = {*_KEY, "LOWER", "IS_SPACE"}
_MAX_CACHED = 500_000


def cache_matches(nlp: Language) -> Language:
    """Give each of the pipeline's attribute rulers a `CachedMatcher`."""
    for _, component in nlp.pipeline:
        if isinstance(component, AttributeRuler):
            component.matcher = CachedMatcher(component)  # type: ignore[assignment]
    return nlp


class CachedMatcher:
    """Gives the matches of a ruler's matcher, trying one-token patterns once for a word form."""

    def __init__(self, ruler: AttributeRuler) -> None:
        self._one_token, self._others = Matcher(ruler.vocab), Matcher(ruler.vocab)
        for i, rule in enumerate(ruler.patterns):
            patterns: Any = rule["patterns"]
            simple = all(len(p) == 1 and p[0].keys() <= _DECIDED_BY_KEY for p in patterns)
            (self._one_token if simple else self._others).add(str(i), patterns)
        self._cache: dict[tuple[int, ...], tuple[int, ...]] = {}

    def __call__(self, doc: Doc, **options: Any) -> list[tuple[int, int, int]]:
        if len(self._cache) > _MAX_CACHED:
            self._cache.clear()
        matches = list(self._others(doc, allow_missing=True)) if len(self._others) else []
        if not len(self._one_token):
            return matches
        for i, key in enumerate(map(tuple, doc.to_array(_KEY).tolist())):
            if (rules := self._cache.get(key)) is None:
                found = self._one_token(doc[i : i + 1], allow_missing=True)
                rules = self._cache[key] = tuple(rule for rule, _, _ in found)
            matches += [(rule, i, i + 1) for rule in rules]
        return matches
