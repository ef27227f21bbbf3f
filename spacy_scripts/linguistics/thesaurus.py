"""The bundled thesaurus of verbs, which is cut from WordNet."""

from collections.abc import Iterator

from ..data import DATA

THESAURUS = DATA / "induction" / "thesaurus.tsv"


def read_thesaurus() -> Iterator[tuple[str, list[str], list[str]]]:
    """Yield each verb, its synonyms and its broader verbs."""
    for line in THESAURUS.read_text("utf-8").splitlines():
        if not line.startswith("#"):
            verb, synonyms, broader = line.split("\t")
            yield verb, synonyms.split(), broader.split()
