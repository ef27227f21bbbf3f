"""Which words tell of a happening, and which of them tell of the same kind."""

import re
from functools import lru_cache

EVENT_NOUNS = frozenset(
    """accident affair aftershock alarm ambush appeal arrest arrival arson assault attack attempt
    auction avalanche ban bankruptcy battle bid birth blackout blast blaze blizzard blockade blow
    bomb boycott breach break breakdown breakthrough burglary burial call campaign capture
    casualty catastrophe ceasefire ceremony change charge chase check clash closure collapse
    combat complaint conference conflict conquest contest controversy coup crackdown crash crime
    crisis cut cyclone damage deal death debate decline decrease defeat delay delivery denial
    departure disaster disappearance discovery dismissal dispute divorce downpour downturn
    drop drought duel earthquake emergency epidemic error escape exodus failure fall famine
    fatality feud fight fire firefight flight flood fraud funeral game gunfight gunfire heist hijack
    homicide hunt hurricane impact incident increase injury inquest inquiry interview journey
    landslide launch lawsuit layoff leak lockdown loss malfunction manhunt march marriage
    massacre match merger mishap mission mistake move mudslide murder mutiny offensive onslaught
    outage outbreak outburst overdose pandemic parade plea plot plunge probe problem protest
    purchase quake quarrel race raid rally rampage rape recall recovery referendum refusal release
    removal repair rescue response retreat return revolt riot rise robbery sabotage sale scandal
    scuffle search seizure sentence shootout shortage shot shutdown siege skirmish slaughter
    speech spill spree stampede standoff stay storm strike struggle suicide summit surge surgery
    surrender takeoff takeover talk test theft threat tornado tour tragedy transfer tremor trial
    trip tsunami turmoil typhoon unrest upheaval verdict victory vigil violence visit vote voyage
    walk war wildfire win withdrawal wound wreck""".split()
)
_DERIVED = re.compile(r".{3,}(tion|sion|ment|ing)")
_THINGS = frozenset(
    """administration ambition ammunition anything apartment argument association attention
    aviation being building ceiling clothing coalition collection commission compartment
    compassion condition congregation connection constitution convention corporation darling
    delegation department description dimension direction division document duration dwelling
    edition education element emotion environment equipment establishment evening everything
    exception expression faction federation feeling fiction foundation fraction fragment function
    garment generation government imagination impression information institution instrument
    intention intersection junction location lodging management mansion meaning moment monument
    morning motion nation nothing notion occasion opposition option organisation organization
    ornament parliament passion pavement pension population portion position possession
    profession proportion pudding question reputation regiment relation section segment
    sentiment shilling sibling situation solution something spring station string television
    temperament tension thing tradition transportation version vision""".split()
)
STATES = frozenset(
    """be have know seem appear mean belong contain consist own need want like love hate believe
    think suppose include involve remain resemble depend deserve lack owe concern matter exist
    wish hope prefer understand""".split()
)
"""Verbs that tell how things are, and not what happens."""
OCCURRING = frozenset({"occur", "happen", "ensue", "take_place"})
"""Predicates that only give their subject a time or a place."""
CAUSING = frozenset({"cause", "result", "lead", "blame", "attribute", "contribute"})
GENERAL_NOUNS = frozenset(
    "accident incident disaster tragedy catastrophe mishap ordeal episode".split()
)
"""Nouns that can stand for a happening of almost any kind."""
SPEECH_VERBS = frozenset(
    """say tell ask report claim state add announce confirm explain write note reply answer cry
    exclaim remark whisper shout think know believe suggest comment according""".split()
)
COMMON_VERBS = SPEECH_VERBS | frozenset(
    """be have do go come get make take give put look see hear turn stand sit rise smile laugh
    nod speak talk call find feel try begin start continue stop keep use show bring walk run
    hold leave follow pass return open move meet describe""".split()
)
"""Verbs that a text uses again and again, each time for another happening."""

# The words on a line name one kind of happening, which the first stands for.
_KINDS = {
    word: line.split()[0]
    for line in """crash collide collision wreck go_down come_down
    die death dead fatality perish pass_away
    kill murder slay slaying homicide
    injure injury wound hurt
    shoot shot gunfire gunshot shootout gun
    explode explosion blast detonate detonation blow_up
    earthquake quake tremor temblor
    fire blaze wildfire burn
    rob robbery heist steal theft burglary
    arrest detain detention apprehend nab
    attack assault
    protest demonstrate demonstration rally
    resign resignation step_down quit
    escape flee getaway
    riot unrest
    outage blackout downtime
    repair restore fix
    charge accuse indict indictment
    buy purchase acquire acquisition
    lose loss
    sell sale
    choose choice
    speak speech
    marry marriage wed
    win victory
    try trial""".splitlines()
    for word in line.split()
}
_ENDING = re.compile(r"(?<=...)(ation|ition|ion|ment|ance|ure|ing|al|e)$")
_DOUBLED = re.compile(r"([^aeiou])\1$")


@lru_cache(maxsize=16384)
def kind_of(lemma: str) -> str:
    """What a verb and its nouns have in common: "resign" for "resignation", "die" for "death"."""
    if lemma in _KINDS:
        return _KINDS[lemma]
    verb, _, particle = lemma.partition("_")
    if particle and verb + particle in EVENT_NOUNS:  # "take off" and "takeoff"
        return kind_of(verb + particle)
    if particle:
        return lemma if verb in COMMON_VERBS else kind_of(verb)
    stem = _DOUBLED.sub(r"\1", _ENDING.sub("", lemma))
    forms = (stem, stem + "e", stem + stem[-1:])
    if lemma.endswith("ing") and (known := next((f for f in forms if f in _KINDS), None)):
        return _KINDS[known]
    return stem.removesuffix("at") if len(stem) > 6 else stem


@lru_cache(maxsize=16384)
def is_event_noun(lemma: str) -> bool:
    """Whether a noun mostly names a happening, by the list or by its ending."""
    return lemma in EVENT_NOUNS or (lemma not in _THINGS and bool(_DERIVED.fullmatch(lemma)))
