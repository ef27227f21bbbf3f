"""On whose word a clause stands."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from ...annotations.labels import Modality
from ...annotations.records import EventRecord, Phrase, QuoteRecord
from ..parse import Parse
from .clauses import Clause, agent_of
from .prepositions import read_oblique

ASKING = frozenset("ask wonder inquire enquire question".split())

REPORTING = ASKING | frozenset(
    "say tell report claim allege deny state announce add argue insist admit confirm declare "
    "explain suggest warn write note assert maintain contend testify complain reply answer "
    "acknowledge concede estimate predict promise swear whisper shout cry exclaim remark mutter "
    "murmur assure inform boast stress emphasize emphasise conclude tweet comment indicate "
    "confess recall think believe suspect suppose guess reckon assume rumour rumor "
    "postulate speculate imply reiterate disclose protest remind".split()
)
_REPORTS = frozenset(
    "claim report allegation accusation rumour rumor suggestion statement assertion belief".split()
)
_SAID_TO = frozenset("say report allege claim believe think understand rumour rumor".split())
_ACCUSING = frozenset({"accuse", "suspect", "charge", "blame"})
_HEARSAY = frozenset({"allegedly", "reportedly", "supposedly", "purportedly"})


class Attribution(NamedTuple):
    """Whether a clause is someone else's word, and the head of the phrase that names them."""

    reported: bool
    source: int | None


def attribute(
    parse: Parse, clause: Clause, governor: Clause | None, outer: Attribution
) -> Attribution:
    """The attribution that is nearest to a clause; `outer` is that of the text around it."""
    verb = clause.verb
    dep, head = parse.deps[verb], parse.heads[verb]
    for preposition in clause.dependents.get("prep", ()):
        if parse.lower[preposition] == "according":
            oblique = read_oblique(parse, preposition)
            return Attribution(True, None if oblique is None else oblique.noun)
    if dep == "parataxis" and parse.lemmas[verb] in REPORTING and governor is not None:
        return Attribution(False, None) if outer.source == clause.subject else outer
    for host in (verb, *clause.auxiliaries):  # "The dam, she said, had burst."
        aside = parse.child(host, "parataxis")
        if aside is not None and parse.lemmas[aside] in REPORTING and not outer.reported:
            return Attribution(True, parse.child(aside, "nsubj"))
    if dep == "acl" and parse.lemmas[head] in _REPORTS and "mark" in clause.dependents:
        return Attribution(True, parse.child(head, "poss"))
    if governor is not None and _is_reported_by(parse, clause, governor):
        speaker = agent_of(parse, governor.verb) if governor.passive else governor.subject
        return Attribution(True, speaker)
    if clause.has(parse, "advmod", _HEARSAY):
        return Attribution(True, outer.source)
    return outer


def is_said_of(parse: Parse, clause: Clause, governor: Clause) -> bool:
    """Whether an infinitive is what people say: "she is believed to have fled"."""
    is_said = governor.passive and parse.lemmas[governor.verb] in _SAID_TO
    return is_said and parse.deps[clause.verb] == "xcomp"


def _is_reported_by(parse: Parse, clause: Clause, governor: Clause) -> bool:
    dep, lemma = parse.deps[clause.verb], parse.lemmas[governor.verb]
    if dep == "pcomp":
        return lemma in _ACCUSING
    if dep == "acl":  # "announced at a meeting that it would close"
        is_content = clause.has(parse, "mark", ("that",)) and "ccomp" not in governor.dependents
        return is_content and lemma in REPORTING and "dobj" not in governor.dependents
    return (dep == "ccomp" and lemma in REPORTING) or is_said_of(parse, clause, governor)


def credit_speakers(events: list[EventRecord], quotes: Sequence[QuoteRecord]) -> list[EventRecord]:
    """Make each quote's speaker the source of its events, unless it cites someone else.

    The parse alone shows only speech tags. `events` are in the order of their triggers.
    """
    triggers = [event.trigger for event in events]
    credited = list(events)
    for quote in quotes:  # An inner quote follows the outer one, and overrules it.
        for start, end in quote.pieces:
            for k in range(bisect_left(triggers, start), bisect_left(triggers, end)):
                event = events[k]
                source = event.source
                if source is None or not start <= source.head < end:
                    source = quote.source and Phrase(*quote.source)
                is_stated = event.modality == Modality.ASSERTED
                modality = Modality.REPORTED if is_stated else event.modality
                credited[k] = event._replace(source=source, modality=modality)
    return credited
