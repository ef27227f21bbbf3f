"""A toy corpus of three scripts, and models small enough to learn it in a second."""

import copy
import random
import subprocess
import sys

import spacy
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import fix_random_seed
from thinc.api import Adam

from spacy_scripts import Relation
from spacy_scripts.annotations.story import SUBJECT, Story

SCRIPTS = {
    "meal": "hungry enter sit order wait eat drink pay tip leave".split(),
    "trial": "steal flee hide surrender confess plead appeal lose serve reform".split(),
    "voyage": "pack board sail drift row swim land camp signal return".split(),
}
NAMES = "ada ben cleo dev eve finn gus hana".split()

TINY = {
    "n_words": 100,
    "n_predicates": 50,
    "encoder": {"width": 24, "word_width": 16, "hidden": 32, "n_affixes": 64},
    "context": {"n_heads": 2, "hidden": 16},
}
TINY_TEXT = "Mina opened the shop because she needed money. She sold bread, but nobody paid."


def toy_stories(count=60, seed=0):
    """Each story is one script, whose second event is the result of its first."""
    rng = random.Random(seed)
    stories = []
    for i in range(count):
        name, predicates = rng.choice(NAMES), list(SCRIPTS.values())[i % len(SCRIPTS)]
        events = [(predicate, name, None) for predicate in predicates]
        links = [(0, 1, Relation.RESULT), (3, 2, Relation.REASON), (5, 6, Relation.CONJUNCTION)]
        chains = [[(step, SUBJECT) for step in range(len(events))]]
        stories.append(Story(events, chains, links, id=str(i), source="toy", work=f"{seed}-{i}"))
    return stories


def examples(nlp, stories):
    return [Example(Doc(nlp.vocab), story.attach(Doc(nlp.vocab))) for story in stories]


def train_toy(nlp=None, steps=60, **config):
    """A pipeline whose embedder has learned the toy corpus."""
    fix_random_seed(0)
    nlp = nlp or spacy.blank("en")
    settings = {"weights": None, "model": copy.deepcopy(TINY)} | config
    embedder = nlp.add_pipe("event_embedder", config=settings)
    data = examples(nlp, toy_stories())
    embedder.initialize(lambda: data, nlp=nlp)
    optimizer = Adam(0.02)
    for _ in range(steps):
        embedder.update(random.sample(data, 6), sgd=optimizer)
    return nlp


def run_python(code, *args, **options):
    """What `code` prints in a new process."""
    command = [sys.executable, "-c", code, *map(str, args)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout
