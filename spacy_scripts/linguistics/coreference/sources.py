"""Read the chains that another component found."""

from collections.abc import Iterable
from dataclasses import replace

from spacy.tokens import Doc, Span

from .mentions import Mention

Key = tuple[int, bool]
"""What identifies a mention whatever its extent: its head, and whether it is a coordination."""


def span_key(span: Span) -> Key:
    """The key of the mention that a span stands for."""
    root = span.root
    listed = [t for t in root.rights if t.dep_ == "appos" and t.pos_ == root.pos_ == "PROPN"]
    later = (child for member in (root, *listed) for child in member.rights)
    return root.i, any(child.dep_ == "conj" and child.i < span.end for child in later)


def mention_key(mention: Mention) -> Key:
    """The key of one of our own mentions."""
    return mention.head, mention.kind == "coordination"


def coreferee_chains(doc: Doc, mentions: list[Mention]) -> list[list[Mention]] | None:
    """The chains in `doc._.coref_chains`, whose mentions are heads, if coreferee has run."""
    chains = doc._.coref_chains if Doc.has_extension("coref_chains") else None
    if chains is None:
        return None
    ours = {mention_key(mention): mention for mention in mentions}

    def expand(heads: list[int]) -> Mention:
        first, last = min(heads), max(heads)
        kind = "coordination" if last > first else "other"
        return ours.get((first, last > first)) or Mention(first, last + 1, first, kind, "")

    return _complete(([expand(m.token_indexes) for m in chain] for chain in chains), mentions)


def span_chains(doc: Doc, mentions: list[Mention], prefix: str) -> list[list[Mention]] | None:
    """A chain for each span group whose name starts with `prefix`, if there are any."""
    groups = [group for name, group in doc.spans.items() if name.startswith(prefix)]
    if not groups:
        return None
    ours = {mention_key(mention): mention for mention in mentions}

    def describe(span: Span) -> Mention:
        head, coordinated = key = span_key(span)
        if key in ours:
            return replace(ours[key], start=span.start, end=span.end)
        return Mention(span.start, span.end, head, "coordination" if coordinated else "other", "")

    return _complete(
        ([describe(span) for span in group if len(span)] for group in groups), mentions
    )


def _complete(chains: Iterable[list[Mention]], mentions: list[Mention]) -> list[list[Mention]]:
    """Keep each mention in its first chain, and give the rest a chain each."""
    seen: set[Key] = set()
    complete = []
    for chain in (*chains, *([mention] for mention in mentions)):
        fresh = {key: mention for mention in chain if (key := mention_key(mention)) not in seen}
        seen.update(fresh)
        if fresh:
            complete.append(list(fresh.values()))
    return complete
