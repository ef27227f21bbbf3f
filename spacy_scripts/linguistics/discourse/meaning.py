"""The evidence for each sense of an ambiguous connective."""

import math

from .choices import Option
from .clauses import Clauses
from .lexicon import Match
from .usage import neighbour


def sense_options(clauses: Clauses, match: Match, arg1: int, arg2: int) -> dict[str, Option]:
    """Each sense that the lexicon allows, starting from its share there."""
    parse, connective = clauses.parse, match.connective
    first, second = clauses.shape(arg1), clauses.shape(arg2)
    same_sentence = parse.sentences[arg1] == parse.sentences[arg2]
    context = [
        "",
        f"order {arg1 < arg2} {same_sentence}",
        f"< {neighbour(parse, match.start - 1, -1)[0]}",
        f"> {neighbour(parse, match.end, 1)[0]}",
        f"tense1 {first.tense}",
        f"tense2 {second.tense}",
        f"tenses {first.tense} {second.tense}",
        f"lemma1 {parse.lemmas[arg1]}",
        f"lemma2 {parse.lemmas[arg2]}",
        f"subject {second.subject}",
        f"alike {first.subject == second.subject} {parse.lemmas[arg1] == parse.lemmas[arg2]}",
        f"negated {first.negated} {second.negated}",
        f"role {parse.deps[arg2]}",
    ]
    options = {}
    for sense, share in connective.senses.items():
        name = sense.rpartition(".")[2]
        kinds = (f"{name} {connective.text}|", f"{name}|")
        options[sense] = Option(
            [kind + item for kind in kinds for item in context], math.log(share)
        )
    return options
