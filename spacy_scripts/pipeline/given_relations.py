"""The senses of relations whose arguments and connectives are given."""

from collections.abc import Sequence

from spacy.language import Language
from spacy.tokens import Doc

from ..linguistics.discourse.clauses import Clauses
from ..linguistics.discourse.lexicon import Match
from ..linguistics.discourse.relations import choose_senses
from ..linguistics.implicit.pairs import Argument
from ..linguistics.offsets import token_finder
from ..linguistics.parse import Parse
from .discourse_annotator import annotator_of
from .implicit_relation_classifier import ImplicitRelationClassifier

Parts = Sequence[Sequence[tuple[int, int]]]
"""The character spans of Arg1, of Arg2 and of the connective, which may have none."""


def choose_given_senses(nlp: Language, doc: Doc, relations: Sequence[Parts]) -> list[str]:
    """A sense for each relation. One with no connective that we know is taken as implicit.

    A given connective may have modifiers, as "two weeks after" does.
    """
    parse, tokens, annotator = Parse(doc), token_finder(doc), annotator_of(nlp)
    matches: dict[int, list[Match]] = {}
    for match in annotator.lexicon.matches(parse):
        matches.setdefault(match.tokens[0], []).append(match)
    explicit, implicit = {}, {}
    for n, relation in enumerate(relations):
        first, second, words = map(tokens, relation)
        inside = [m for i in words for m in matches.get(i, ()) if set(m.tokens) <= set(words)]
        arg1, arg2 = Argument.of(parse, first), Argument.of(parse, second)
        if inside and arg1 and arg2:
            longest = max(inside, key=lambda match: (len(match.tokens), match.start))
            explicit[n] = longest, arg1.head, arg2.head
        else:
            implicit[n] = doc[first[0] : first[-1] + 1], doc[second[0] : second[-1] + 1]
    scorer, clauses = annotator.scorer("connectives", doc), parse.cached(Clauses)
    stated = choose_senses(clauses, list(explicit.values()), scorer, annotator.contextual)
    [classifier, *_] = (p for _, p in nlp.components if isinstance(p, ImplicitRelationClassifier))
    implied = (relation.sense for relation in classifier.classify(implicit.values()))
    senses = dict(zip([*explicit, *implicit], [*(s for s, _ in stated), *implied], strict=True))
    return [senses[n] for n in range(len(relations))]
