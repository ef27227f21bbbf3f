"""Chains as text, for comparing in tests."""


def linked(doc):
    """Each chain of two or more mentions, as "Ada | her | she"."""
    return [" | ".join(m.text for m in chain) for chain in doc._.entity_chains if len(chain) > 1]


def name_of(doc, word):
    """The name of the chain that has a mention with this text."""
    return next(c.name for c in doc._.entity_chains if any(m.text == word for m in c))
