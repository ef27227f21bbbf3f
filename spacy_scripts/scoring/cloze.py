"""Seeded narrative cloze questions: MCNC, and the sequences of MCNS and MCNE."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Generic, NamedTuple, TypeVar

from ..annotations.records import EventTuple
from ..annotations.story import OBJECT, SUBJECT, Story, with_mention
from ..reasoning.sentences import Statement, all_events
from .questions import ChoiceQuestion, SequenceQuestion

Item = TypeVar("Item")

CONTEXT = 8
DISTRACTORS = 4
AUTHORS = "_authors"
"""Ends the name of a task, or a measure, that follows the code of Lee and Goldwasser (2019)."""


class Step(NamedTuple):
    """An event of a chain, and the protagonist's slot in it."""

    event: EventTuple
    slot: int


class Distractors(Generic[Item]):
    """Draws wrong answers from other works of a story's source."""

    def __init__(self, items: Iterable[tuple[Story, Sequence[Item]]]) -> None:
        works: dict[str, dict[str, list[Item]]] = defaultdict(lambda: defaultdict(list))
        for story, found in items:
            works[story.source][story.work].extend(found)
        self._pools: dict[str, list[Item]] = defaultdict(list)
        self._own: dict[tuple[str, str], tuple[int, int]] = {}
        for source, by_work in works.items():
            for work, own in by_work.items():
                self._own[source, work] = len(self._pools[source]), len(own)
                self._pools[source].extend(own)

    def available(self, story: Story) -> bool:
        """Whether other works have enough to draw from."""
        return (
            len(self._pools[story.source]) - self._own[story.source, story.work][1] >= DISTRACTORS
        )

    def draw(self, story: Story, rng: random.Random, count: int = DISTRACTORS) -> list[Item]:
        """Items drawn uniformly, without replacement."""
        pool, (start, own) = self._pools[story.source], self._own[story.source, story.work]
        return [pool[i + own * (i >= start)] for i in rng.sample(range(len(pool) - own), count)]

    def around(self, right: Item, story: Story, rng: random.Random) -> tuple[list[Item], int]:
        """`right` among distractors, and its position."""
        choices, answer = self.draw(story, rng), rng.randrange(DISTRACTORS + 1)
        choices.insert(answer, right)
        return choices, answer


def cloze_questions(stories: Sequence[Story], limit: int, seed: int = 0) -> list[ChoiceQuestion]:
    """Up to `limit` MCNC questions, each under two protocols.

    Under "mcnc_paper" the candidates stand as they are. Under "mcnc_strict" each has, in
    its protagonist's slot, the mention that the context uses most.
    """
    rng = random.Random(seed)
    distractors, windows = _sample_windows(stories, limit, rng)
    questions = []
    for number, (story, (*context, right)) in enumerate(windows):
        choices, answer = distractors.around(right, story, rng)
        mention = Counter(event[slot] for event, slot in context).most_common(1)[0][0]
        protocols = {
            "mcnc_paper": [event for event, _ in choices],
            "mcnc_strict": [with_mention(event, slot, mention) for event, slot in choices],
        }
        questions += [
            ChoiceQuestion(
                task=task,
                id=f"{number}:{story.id}",
                source=story.source,
                work=story.work,
                context=[event for event, _ in context],
                candidates=candidates,
                answer=answer,
            )
            for task, candidates in protocols.items()
        ]
    return questions


def authors_cloze_questions(
    stories: Sequence[Story], limit: int, seed: int = 0
) -> list[ChoiceQuestion]:
    """The same questions under the authors' protocol: each distractor borrows an argument."""
    rng = random.Random(seed)
    questions = []
    for q in cloze_questions(stories, limit, seed)[::2]:
        candidates = borrow(q.candidates, q.answer, [*q.context, q.candidates[q.answer]], rng)
        questions.append(replace(q, task=f"mcnc{AUTHORS}", candidates=candidates))
    return questions


def authors_sequence_questions(
    stories: Sequence[Story], limit: int, seed: int = 0
) -> list[SequenceQuestion]:
    """`sequence_questions` under the authors' protocol."""
    rng = random.Random(seed)
    questions = []
    for q in sequence_questions(stories, limit, seed):
        steps = list(zip(q.choices, q.answers, strict=True))
        chain = [q.start, *(step[answer] for step, answer in steps)]
        choices = [borrow(step, answer, chain, rng) for step, answer in steps]
        questions.append(replace(q, task=f"sequence{AUTHORS}", choices=choices))
    return questions


def sequence_questions(
    stories: Sequence[Story], limit: int, seed: int = 0
) -> list[SequenceQuestion]:
    """Up to `limit` chains of nine events, with choices at every step but the first."""
    rng = random.Random(seed)
    distractors, windows = _sample_windows(stories, limit, rng)
    questions = []
    for number, (story, (start, *rest)) in enumerate(windows):
        steps = [distractors.around(step, story, rng) for step in rest]
        questions.append(
            SequenceQuestion(
                task="sequence",
                id=f"{number}:{story.id}",
                source=story.source,
                work=story.work,
                start=start.event,
                choices=[[event for event, _ in choices] for choices, _ in steps],
                answers=[answer for _, answer in steps],
            )
        )
    return questions


def borrow(
    choices: Sequence[Statement], answer: int, chain: Sequence[Statement], rng: random.Random
) -> list[EventTuple]:
    """Overwrite a random slot of each distractor with a random argument of the chain.

    The third slot is the prepositional object. Neither the authors' models nor ours read it.
    """
    arguments = [argument for event in all_events(chain) for argument in event[1:] if argument]
    changed = all_events(choices)
    for i, event in enumerate(changed):
        slot, argument = rng.choice((SUBJECT, OBJECT, None)), rng.choice(arguments)
        if i != answer and slot:
            changed[i] = with_mention(event, slot, argument)
    return changed


def _sample_windows(
    stories: Sequence[Story], limit: int, rng: random.Random
) -> tuple[Distractors[Step], list[tuple[Story, list[Step]]]]:
    """One run of nine events from each of a sample of the chains that are long enough."""
    chains = [(story, chain) for story in stories for chain in chain_steps(story)]
    distractors = Distractors(chains)
    usable = [
        (s, chain) for s, chain in chains if len(chain) > CONTEXT and distractors.available(s)
    ]
    windows = []
    for story, chain in rng.sample(usable, min(limit, len(usable))):
        start = rng.randrange(len(chain) - CONTEXT)
        windows.append((story, chain[start : start + CONTEXT + 1]))
    return distractors, windows


def chain_steps(story: Story) -> Iterator[list[Step]]:
    """The story's chains, without their light verbs."""
    for chain in story.content_chains():
        yield [Step(story.events[i], slot) for i, slot in chain]
