"""The senses of the PDTB 3, at full depth."""


def _either_way(level_two: str, role: str) -> tuple[str, str]:
    return f"{level_two}.Arg1-as-{role}", f"{level_two}.Arg2-as-{role}"


REASON = "Contingency.Cause.Reason"
RESULT = "Contingency.Cause.Result"
SIMILARITY = "Comparison.Similarity"
SUCCESSION = "Temporal.Asynchronous.Succession"

SENSES = (
    "Temporal.Synchronous",
    "Temporal.Asynchronous.Precedence",
    SUCCESSION,
    REASON,
    RESULT,
    "Contingency.Cause.NegResult",
    "Contingency.Cause+Belief.Reason+Belief",
    "Contingency.Cause+Belief.Result+Belief",
    "Contingency.Cause+SpeechAct.Reason+SpeechAct",
    "Contingency.Cause+SpeechAct.Result+SpeechAct",
    *_either_way("Contingency.Condition", "cond"),
    "Contingency.Condition+SpeechAct",
    *_either_way("Contingency.Negative-condition", "negCond"),
    "Contingency.Negative-condition+SpeechAct",
    *_either_way("Contingency.Purpose", "goal"),
    *_either_way("Comparison.Concession", "denier"),
    "Comparison.Concession+SpeechAct.Arg2-as-denier+SpeechAct",
    "Comparison.Contrast",
    SIMILARITY,
    "Expansion.Conjunction",
    "Expansion.Disjunction",
    "Expansion.Equivalence",
    *_either_way("Expansion.Exception", "excpt"),
    *_either_way("Expansion.Instantiation", "instance"),
    *_either_way("Expansion.Level-of-detail", "detail"),
    *_either_way("Expansion.Manner", "manner"),
    *_either_way("Expansion.Substitution", "subst"),
)

_BY_NAME = {name.lower(): sense for sense in SENSES for name in (sense, sense.split(".")[-1])}

# Names of the PDTB 2 and CoNLL-2016 that the PDTB 3 changed.
_RENAMED = {
    "temporal.synchrony": "temporal.synchronous",
    "expansion.alternative": "expansion.disjunction",
    "expansion.alternative.chosen alternative": "expansion.substitution",
    "expansion.restatement": "expansion.level-of-detail",
}

# The nearest of CoNLL-2016's senses. The longest matching prefix decides.
_IN_CONLL = {
    "Temporal.Synchronous": "Temporal.Synchrony",
    "Contingency.Cause.NegResult": RESULT,
    "Contingency.Condition": "Contingency.Condition",
    "Contingency.Negative-condition": "Expansion.Alternative",
    "Contingency.Purpose": RESULT,
    "Contingency.Purpose.Arg1-as-goal": REASON,
    "Comparison.Concession": "Comparison.Concession",
    "Comparison.Similarity": "Expansion.Conjunction",
    "Expansion.Disjunction": "Expansion.Alternative",
    "Expansion.Equivalence": "Expansion.Restatement",
    "Expansion.Exception": "Expansion.Exception",
    "Expansion.Instantiation": "Expansion.Instantiation",
    "Expansion.Level-of-detail": "Expansion.Restatement",
    "Expansion.Manner": "Expansion.Restatement",
    "Expansion.Substitution": "Expansion.Alternative.Chosen alternative",
}


def conll_sense(sense: str) -> str:
    """The nearest sense of CoNLL-2016 to one of the PDTB 3; any other label as it is."""
    levels = [level.partition("+")[0] for level in sense.split(".")]
    return _IN_CONLL.get(".".join(levels)) or _IN_CONLL.get(".".join(levels[:2]), ".".join(levels))


def find_sense(name: str) -> str | None:
    """The sense with this full name or last level, in upper or lower case."""
    return _BY_NAME.get(name.lower())


def level_two(sense: str) -> str:
    """A sense's first two levels, in a form that compares across corpora."""
    name = ".".join(sense.lower().split(".")[:2])
    return _RENAMED.get(sense.lower()) or _RENAMED.get(name, name)
