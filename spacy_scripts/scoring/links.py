"""Seeded questions about discourse relations, as in section 4.2 of the first paper."""

import random
from collections import defaultdict
from collections.abc import Sequence

from ..annotations.labels import DISCOURSE_RELATIONS, Relation
from ..annotations.records import EventTuple
from ..annotations.story import Story
from .cloze import Distractors
from .questions import ChoiceQuestion, TripletQuestion

Link = tuple[Story, EventTuple, EventTuple, Relation]

UNBALANCED = "unbalanced"


def next_event_questions(
    stories: Sequence[Story], limit: int, seed: int = 0
) -> list[ChoiceQuestion]:
    """Given an event and a discourse relation, find the tail among five events."""
    rng = random.Random(seed)
    distractors, links = _links(stories)
    questions: list[ChoiceQuestion] = []
    for story, head, tail, relation in rng.sample(links, min(limit, len(links))):
        candidates, answer = distractors.around(tail, story, rng)
        questions.append(
            ChoiceQuestion(
                task="next_event",
                id=f"{len(questions)}:{story.id}",
                source=story.source,
                work=story.work,
                context=[head],
                candidates=candidates,
                answer=answer,
                relation=relation,
            )
        )
    return questions


def triplet_questions(
    stories: Sequence[Story], per_relation: int, seed: int = 0
) -> list[TripletQuestion]:
    """Equally many true triplets of each relation that occurs, and as many false tails."""
    rng = random.Random(seed)
    distractors, links = _links(stories)
    by_relation: dict[Relation, list[Link]] = defaultdict(list)
    for link in links:
        by_relation[link[3]].append(link)
    count = min([per_relation, *map(len, by_relation.values())])
    questions: list[TripletQuestion] = []
    for present in (r for r in DISCOURSE_RELATIONS if r in by_relation):
        for story, head, right, relation in rng.sample(by_relation[present], count):
            for tail, true in ((right, True), (distractors.draw(story, rng, 1)[0], False)):
                questions.append(
                    TripletQuestion(
                        task="triplet",
                        id=f"{len(questions)}:{story.id}",
                        source=story.source,
                        work=story.work,
                        head=head,
                        tail=tail,
                        relation=relation,
                        true=true,
                    )
                )
    return questions


def unbalanced_questions(
    stories: Sequence[Story], limit: int, seed: int = 0
) -> list[TripletQuestion]:
    """True triplets, with each relation as common as it is in the stories."""
    _, links = _links(stories)
    chosen = random.Random(seed).sample(links, min(limit, len(links)))
    return [
        TripletQuestion(
            task=UNBALANCED,
            id=f"{number}:{story.id}",
            source=story.source,
            work=story.work,
            head=head,
            tail=tail,
            relation=relation,
        )
        for number, (story, head, tail, relation) in enumerate(chosen)
    ]


def _links(stories: Sequence[Story]) -> tuple[Distractors[EventTuple], list[Link]]:
    distractors = Distractors((story, story.events) for story in stories)
    return distractors, [
        (story, story.events[head], story.events[tail], relation)
        for story in stories
        if distractors.available(story)
        for head, tail, relation in story.links
    ]
