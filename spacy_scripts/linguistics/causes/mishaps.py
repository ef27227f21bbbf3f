"""Words for what goes wrong, and the mishap that a text last spoke of."""

from bisect import bisect_left

from ..parse import Parse

MISHAPS = frozenset(
    """accident attack avalanche blackout blast blaze bombing breakdown capsize catastrophe cave-in
    collapse collide collision crash death delay derail derailment disaster drown explode explosion
    fire flood flooding incident inferno landslide mishap mudslide outage outbreak overturn pileup
    plunge riot shipwreck sink sinking spill stampede tragedy wildfire wreck""".split()
)
FAULTS = frozenset(
    """arson asleep blowout corrode corrosion defect defective deliberately drunk error fail failure
    fatigue fault faulty icy intoxicated lightning malfunction misjudge negligence overheat overload
    overloaded sabotage short-circuit skid slippery speeding stall swerve terrorism""".split()
)
_VERBS = frozenset(
    "capsize collapse collide crash derail die drown explode overturn plunge sink burn".split()
)
_IDIOMS = frozenset(
    tuple(words.split("_"))
    for words in """blow_up break_down catch_fire cave_in come_down give_way go_down roll_over
    run_aground""".split()
)
_MODIFIERS = frozenset({"compound", "amod", "nmod", "npadvmod"})


def find_mishaps(parse: Parse) -> list[int]:
    """The nouns and verbs that tell of a mishap. Use `parse.cached`."""
    lemmas, following = parse.lemmas, [*parse.lower[1:], ""]
    return [
        i
        for i, pos in enumerate(parse.pos)
        if (pos == "NOUN" and lemmas[i] in MISHAPS and parse.deps[i] not in _MODIFIERS)
        or (
            pos == "VERB"
            and (lemmas[i] in _VERBS or (lemmas[i], following[i]) in _IDIOMS)
            and parse.deps[i] not in _MODIFIERS
        )
    ]


def last_mishap(parse: Parse, before: int, n_sentences: int) -> int | None:
    """The first mishap of the nearest sentence that has one, within so many sentences.

    A death counts only where nothing else went wrong, for it is mostly a mishap's outcome.
    """
    mishaps, sentences = parse.cached(find_mishaps), parse.sentences
    earliest = parse.sentence_starts[max(sentences[before] - n_sentences, 0)]
    end = bisect_left(mishaps, before)
    near = [i for i in mishaps[max(end - 8, 0) : end] if i >= earliest]
    return min(
        near, key=lambda i: (parse.lemmas[i] in ("die", "death"), -sentences[i], i), default=None
    )
