"""Rank and predict with a language model beside the script model."""

import math
import re
from collections.abc import Sequence

import numpy as np

from ..annotations.labels import Relation
from ..models.language import LanguageModel
from ..models.vocabulary import event_words
from .english.participants import is_name
from .english.realisation import as_sentence
from .results import Prediction
from .scorer import Scorer
from .sentences import Sentence, Statement, all_events, read_sentences, text_of

_CONNECTIVES = {
    Relation.REASON: " because",
    Relation.RESULT: ", so",
    Relation.CONTRAST: ", but",
    Relation.CONDITION: " if",
    Relation.RESTATEMENT: ". In other words,",
    Relation.CONJUNCTION: ", and",
    Relation.INSTANTIATION: ". For example,",
    Relation.SYNCHRONY: " while",
    **dict.fromkeys([Relation.NEXT, Relation.COREF_NEXT, Relation.ASYNCHRONOUS], ". Then"),
}
_CONVERSE = {Relation.REASON: Relation.RESULT, Relation.RESULT: Relation.REASON}
_NEUTRAL = "Something happened."
# The examples keep what is written short, and in the past tense.
_EXAMPLES = {
    Relation.REASON: "Anna took a taxi because she was late.\n"
    "The pond froze because the night was cold.\n",
    Relation.RESULT: "Anna forgot her coat, so she got cold.\n"
    "The dam broke, so water filled the valley.\n",
    Relation.COREF_NEXT: "Anna bought a ticket. Then she boarded the train.\n"
    "The bell rang. Then the class ended.\n",
}
_STATEMENTS = 8
_SCRIPT_WEIGHT = 0.5
_WRITTEN = 12
_RESTATES = 0.75
# A written event starts at these log odds of being plausible, and a stored one at its own.
_WRITTEN_ODDS = -0.1
_ODDS_PER_NAT = 0.1
_USUAL_NATS, _MOST_NATS = 4.0, 9.0


class LanguageScorer(Scorer[Statement]):
    """Adds to a scorer the pointwise mutual information of a story and a tail."""

    def __init__(self, scorer: Scorer[Statement], model: LanguageModel) -> None:
        self._scorer, self._model = scorer, model

    def pair_scores(
        self, heads: Sequence[Statement], tails: Sequence[Statement], relation: Relation
    ) -> np.ndarray:
        return np.stack([self.story_scores([head], tails, relation) for head in heads])

    def story_scores(
        self, story: Sequence[Statement], tails: Sequence[Statement], relation: Relation
    ) -> np.ndarray:
        scripts = self._scorer.story_scores(story, tails, relation)
        information = self.information(_told(story), list(map(text_of, tails)), relation)
        return np.asarray(information + _SCRIPT_WEIGHT * scripts)

    def relation_scores(self, head: Statement, tail: Statement) -> np.ndarray:
        return self._scorer.relation_scores(head, tail)

    def similarity(self, first: Statement, second: Statement) -> float:
        return self._scorer.similarity(first, second)

    def information(self, story: str, tails: Sequence[str], relation: Relation) -> np.ndarray:
        """log p(tail | story) - log p(tail). For a cause, its mean with the converse."""
        asked = [[(story, tail, relation), (_NEUTRAL, tail, relation)] for tail in tails]
        if converse := _CONVERSE.get(relation):
            last = re.split(r"(?<=[.!?]) ", story)[-1]
            for pairs, tail in zip(asked, tails, strict=True):
                pairs += [(tail, last, converse), (_NEUTRAL, last, converse)]
        distinct = list(dict.fromkeys(item for pairs in asked for item in pairs))
        texts = [(_lead(head, r), " " + _clause(tail)) for head, tail, r in distinct]
        found = dict(zip(distinct, self._model.log_probabilities(texts), strict=True))
        scores = np.array([[found[item] for item in pairs] for pairs in asked])
        return np.asarray((scores[:, ::2] - scores[:, 1::2]).mean(axis=1))

    def predict(
        self, story: Sequence[Statement], relation: Relation, known: Sequence[Prediction], k: int
    ) -> list[Prediction]:
        """The best `k` of the known predictions and of those that the language model writes."""
        told = _told(story)
        prompt = _EXAMPLES.get(relation, "") + _lead(told, relation)
        clauses = [c.partition(",")[0] for c in self._model.write(prompt, max(_WRITTEN, 2 * k))]
        texts = [as_sentence(c) for c in dict.fromkeys(clauses) if " " in c and "\n" not in c]
        texts = [text for text in texts if "Anna" in told or "Anna" not in text]  # of the examples
        written = [s for s in read_sentences(texts) if _is_news(s, story)]
        options = [(s.events[0], s.text, _WRITTEN_ODDS) for s in written]
        options += [(p.event, p.sentence, _odds(p.confidence)) for p in known]
        if not options or not k:
            return []
        nats = self.information(told, [text for _, text, _ in options], relation)
        odds = [start for _, _, start in options]
        odds = odds + _ODDS_PER_NAT * (np.minimum(nats, _MOST_NATS) - _USUAL_NATS)
        best: dict[str, Prediction] = {}
        for i in np.argsort(-odds, kind="stable"):
            (event, text, _), confidence = options[i], 1 / (1 + math.exp(-odds[i]))
            best.setdefault(event[0], Prediction(event, confidence, text, confidence))
        return list(best.values())[:k]


def _is_news(sentence: Sentence, story: Sequence[Statement]) -> bool:
    """Whether it has an event, and does more than say the story again."""
    event, told = sentence.events[0], all_events(story)
    if event[1:] == (None, None) or event[0] in {predicate for predicate, _, _ in told}:
        return False
    words = set(event_words(event))
    return len(words & {word for e in told for word in event_words(e)}) < _RESTATES * len(words)


def _odds(confidence: float | None) -> float:
    return -1.0 if confidence is None else math.log(confidence / (1 - confidence + 1e-6) + 1e-6)


def _told(story: Sequence[Statement]) -> str:
    return " ".join(as_sentence(text_of(statement)) for statement in story[-_STATEMENTS:])


def _lead(text: str, relation: Relation) -> str:
    return as_sentence(text)[:-1] + _CONNECTIVES[relation]


def _clause(sentence: str) -> str:
    first = re.split(r"\W", sentence, maxsplit=1)[0]
    keeps_capital = (first.isupper() and first != "A") or is_name(first.lower())
    return (
        as_sentence(sentence) if keeps_capital else sentence[0].lower() + as_sentence(sentence)[1:]
    )
