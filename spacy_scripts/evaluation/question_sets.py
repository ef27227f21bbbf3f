"""The question sets of every experiment."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.events import get_events
from ..annotations.labels import DISCOURSE_RELATIONS, Relation
from ..annotations.records import EventTuple
from ..annotations.story import Story
from ..corpus.extract import SPLITS
from ..errors import InputError, PipelineError
from ..formats.commonsense import Triple, read_copa, read_hard_similarity
from ..pipeline.event_extractor import EventExtractor
from ..reasoning.sentences import read_sentences
from ..scoring.answers import COPA, THRESHOLD_TASK
from ..scoring.cloze import (
    authors_cloze_questions,
    authors_sequence_questions,
    cloze_questions,
    sequence_questions,
)
from ..scoring.links import next_event_questions, triplet_questions, unbalanced_questions
from ..scoring.questions import ChoiceQuestion, OrderQuestion, Question, SimilarityQuestion
from ..training.corpus import read_split

EXPERIMENTS = (
    "cloze",
    "sequences",
    "next-event",
    "triplets",
    "authors-cloze",
    "authors-sequences",
    "unbalanced",
)
COPA_TASKS = ("events", "sentences", "direction")

# A sequence is eight questions in one; a relation's triplets come in true and false pairs.
_SEQUENCE_COST = 8
_TRIPLET_COST = 2 * len(DISCOURSE_RELATIONS)


def corpus_questions(
    folder: Path,
    split: str,
    experiments: Sequence[str],
    *,
    size: int,
    seed: int = 0,
    headwords: bool = False,
) -> Iterator[Question]:
    """Up to about `size` questions for each experiment, from held-out stories."""
    experiments = EXPERIMENTS if "all" in experiments else experiments
    if unknown := set(experiments) - set(EXPERIMENTS):
        raise InputError(f"Unknown experiment '{min(unknown)}'. Use: {', '.join(EXPERIMENTS)}.")

    if split not in SPLITS[1:]:
        raise InputError(f"Unknown split '{split}'. Use test or dev.")

    def read(split: str) -> list[Story]:
        return [s.with_headwords() if headwords else s for s in read_split(folder, split)]

    stories = read(split)
    if "cloze" in experiments:
        yield from cloze_questions(stories, size, seed)
    if "sequences" in experiments:
        yield from sequence_questions(stories, -(-size // _SEQUENCE_COST), seed)
    if "authors-cloze" in experiments:
        yield from authors_cloze_questions(stories, size, seed)
    if "authors-sequences" in experiments:
        yield from authors_sequence_questions(stories, -(-size // _SEQUENCE_COST), seed)
    if "unbalanced" in experiments:
        yield from unbalanced_questions(stories, size, seed)
    if "next-event" in experiments:
        rng = random.Random(seed)
        for question in next_event_questions(stories, size, seed):
            wrong = rng.choice([r for r in DISCOURSE_RELATIONS if r is not question.relation])
            yield question
            yield replace(question, task="next_event_wrong_relation", relation=wrong)
            yield replace(question, task="next_event_next_relation", relation=Relation.NEXT)
    if "triplets" in experiments:
        count = -(-size // _TRIPLET_COST)
        if tuning := triplet_questions(read("dev"), count, seed + 1):
            yield from (replace(question, task=THRESHOLD_TASK) for question in tuning)
            yield from triplet_questions(stories, count, seed)


def copa_questions(path: Path, nlp: Language) -> Iterator[ChoiceQuestion]:
    """COPA, with each sentence as its events: a cause is a reason, an effect a result."""
    extractor = EventExtractor()

    def events(text: str) -> list[EventTuple]:
        doc = extractor(nlp(text))
        found = [event.as_tuple() for event in get_events(doc)]
        return found or [(doc[:].root.lemma_.lower(), None, None)]

    for item in read_copa(path):
        first, second = map(events, item.alternatives)
        yield ChoiceQuestion(
            task=COPA,
            id=item.id,
            context=events(item.premise),
            candidates=first + second,
            groups=(0,) * len(first) + (1,) * len(second),
            answer=item.answer,
            relation=Relation.REASON if item.asks_for_cause else Relation.RESULT,
        )


def copa_tasks(path: Path, nlp: Language, tasks: Sequence[str], size: int) -> Iterator[Question]:
    """The first `size` items of COPA, for each of some of `COPA_TASKS`."""
    if unknown := set(tasks) - set(COPA_TASKS):
        raise InputError(f"Unknown COPA task '{min(unknown)}'. Use: {', '.join(COPA_TASKS)}.")
    if "events" in tasks:
        yield from islice(copa_questions(path, nlp), size)
    for item in read_copa(path)[:size] if set(tasks) - {"events"} else ():
        premise, *choices = read_sentences([item.premise, *item.alternatives], nlp)
        if "sentences" in tasks:
            yield ChoiceQuestion(
                task="copa_sentences",
                id=item.id,
                context=[premise],
                candidates=choices,
                answer=item.answer,
                relation=Relation.REASON if item.asks_for_cause else Relation.RESULT,
            )
        if "direction" in tasks:
            cause, effect = [premise, choices[item.answer]][:: -1 if item.asks_for_cause else 1]
            yield OrderQuestion(
                task="copa_direction",
                id=item.id,
                before=cause.events[0],
                after=effect.events[0],
                relation=Relation.RESULT,
            )


def similarity_questions(path: Path, nlp: Language) -> Iterator[SimilarityQuestion]:
    """Hard similarity, with each verb lemmatised as a predicate is."""
    if not nlp.has_pipe("lemmatizer"):
        raise PipelineError("Hard similarity needs a --model with a lemmatizer.")
    lemmatizer = nlp.get_pipe("lemmatizer")

    def event(triple: Triple) -> EventTuple:
        subject, verb, object_ = (word.lower() for word in triple)
        return lemmatizer(Doc(nlp.vocab, words=[verb], pos=["VERB"]))[0].lemma_, subject, object_

    for number, ((a, b), (c, d)) in enumerate(read_hard_similarity(path), start=1):
        yield SimilarityQuestion(
            task="hard_similarity",
            id=str(number),
            similar=(event(a), event(b)),
            dissimilar=(event(c), event(d)),
        )
