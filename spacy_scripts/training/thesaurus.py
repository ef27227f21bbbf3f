"""Cut WordNet's verbs down to the thesaurus by which `induce` joins near-synonyms."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from ..decoding import read_lines

# How many of a verb's senses count, commonest first, for synonyms and for broader verbs.
_SENSES, _BROADER_SENSES = 4, 2


def build_thesaurus(wordnet: Path, predicates: Collection[str]) -> str:
    """WordNet's licence, then a line for each of `predicates`: its synonyms, its broader verbs.

    `wordnet` is the folder that has `index.verb` and `data.verb`.
    """
    licence, senses, parents = [], {}, {}
    for line in read_lines(wordnet / "index.verb"):
        fields = line.split()
        if line.startswith(" "):
            licence.append(" ".join(["#", *fields[1:]]))
        elif fields[0] in predicates:
            senses[fields[0]] = fields[-int(fields[2]) :][:_SENSES]
    for line in read_lines(wordnet / "data.verb"):
        fields = line.partition("|")[0].split()
        parents[fields[0]] = [fields[i + 1] for i, field in enumerate(fields) if field == "@"]
    verbs = defaultdict(set)
    for verb, own in senses.items():
        for sense in own:
            verbs[sense].add(verb)
    rows = []
    for verb, own in sorted(senses.items()):
        synonyms = {other for sense in own for other in verbs[sense]}
        above = (parent for sense in own[:_BROADER_SENSES] for parent in parents[sense])
        broader = {other for sense in above for other in verbs[sense]} - synonyms
        later = {other for other in synonyms if other > verb}
        if later or broader:
            rows.append("\t".join([verb, " ".join(sorted(later)), " ".join(sorted(broader))]))
    return "\n".join([*licence, *rows, ""])
