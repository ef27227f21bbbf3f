"""The forms of English verbs."""

import re
from functools import cache

from ...linguistics.thesaurus import read_thesaurus

# Base, past tense and, where it differs, past participle.
_IRREGULAR = {
    base: (forms[0], forms[-1])
    for base, *forms in (
        entry.split(":")
        for entry in """arise:arose:arisen awake:awoke:awoken be:was:been bear:bore:born
        beat:beat:beaten become:became:become begin:began:begun bend:bent bet:bet bid:bid
        bind:bound bite:bit:bitten bleed:bled blow:blew:blown break:broke:broken breed:bred
        bring:brought broadcast:broadcast build:built burst:burst buy:bought cast:cast
        catch:caught choose:chose:chosen cling:clung come:came:come cost:cost creep:crept cut:cut
        deal:dealt dig:dug do:did:done draw:drew:drawn drink:drank:drunk drive:drove:driven
        eat:ate:eaten fall:fell:fallen feed:fed feel:felt fight:fought find:found flee:fled
        fling:flung fly:flew:flown forbid:forbade:forbidden forget:forgot:forgotten
        forgive:forgave:forgiven freeze:froze:frozen get:got give:gave:given go:went:gone
        grind:ground grow:grew:grown hang:hung have:had hear:heard hide:hid:hidden hit:hit
        hold:held hurt:hurt keep:kept kneel:knelt know:knew:known lay:laid lead:led leave:left
        lend:lent let:let light:lit lose:lost make:made mean:meant meet:met
        pay:paid put:put quit:quit read:read rid:rid ride:rode:ridden ring:rang:rung
        rise:rose:risen run:ran:run say:said see:saw:seen seek:sought sell:sold send:sent set:set
        sew:sewed:sewn shake:shook:shaken shed:shed shine:shone shoot:shot show:showed:shown
        shrink:shrank:shrunk shut:shut sing:sang:sung sink:sank:sunk sit:sat slay:slew:slain
        sleep:slept slide:slid speak:spoke:spoken speed:sped spend:spent spin:spun spit:spat
        split:split spread:spread spring:sprang:sprung stand:stood steal:stole:stolen stick:stuck
        sting:stung stink:stank:stunk stride:strode strike:struck strive:strove:striven
        swear:swore:sworn sweep:swept swell:swelled:swollen swim:swam:swum swing:swung
        take:took:taken teach:taught tear:tore:torn tell:told think:thought throw:threw:thrown
        thrust:thrust tread:trod:trodden wake:woke:woken wear:wore:worn weave:wove:woven weep:wept
        win:won wind:wound write:wrote:written""".split()
    )
}
_PREFIXED = re.compile(r"(fore|mis|out|over|re|un|under|up|with)(.{2,})")
_SHORT = re.compile(r"(?:qu|[^aeiou])*[aeiou][^aeiouwxy]")
_STRESSED_LAST = re.compile(
    r".*(?:(?:ad|com|^e|^o|per|sub|trans)mit|pel|(?:con|de|in|re|trans)fer|cur|trol|gret|quip|quit"
    r"|begin|forget|rebel|excel|kidnap|upset|program|zip|plug|wrap)"
)
_UNLISTED = """audition blog brainstorm browse cuddle dial download email gloat google honk interact
    iron jog massage message overeat oversleep party recharge reciprocate redecorate reload rely
    sulk surf text tweet unwrap upload""".split()


@cache
def known_verbs() -> frozenset[str]:
    """The base forms of the common verbs."""
    listed = (w for verb, *related in read_thesaurus() for w in (verb, *related[0], *related[1]))
    return frozenset([*filter(str.isalpha, listed), *_IRREGULAR, *_UNLISTED])


def past(verb: str, *, participle: bool = False) -> str:
    """The past tense of a base form, or its past participle."""
    if verb in _IRREGULAR:
        return _IRREGULAR[verb][participle]
    if (found := _PREFIXED.fullmatch(verb)) and found[2] in _IRREGULAR and verb != "relay":
        return found[1] + _IRREGULAR[found[2]][participle]
    if re.search("[^aeiou]y$", verb):
        return verb[:-1] + "ied"
    return verb + "d" if verb.endswith("e") else _stem(verb) + "ed"


def gerund(verb: str) -> str:
    """As in "shopping"."""
    if verb.endswith("ie"):
        return verb[:-2] + "ying"
    return (verb[:-1] if re.search(".[^eoy]e$", verb) else _stem(verb)) + "ing"


def base_of(word: str) -> str | None:
    """The known verb of which a word is the base, the present or the past, if there is one."""
    return _bases().get(word)


def _stem(verb: str) -> str:
    if verb.endswith("ic"):
        return verb + "k"
    return verb + verb[-1] if _SHORT.fullmatch(verb) or _STRESSED_LAST.fullmatch(verb) else verb


@cache
def _bases() -> dict[str, str]:
    verbs = sorted(known_verbs())
    forms = {re.sub("([^aeiou])y$", r"\1i", verb) + "es": verb for verb in verbs}
    forms |= {verb + "s": verb for verb in verbs} | {verb: verb for verb in verbs}
    # "Found", "saw" and "fell" are far more often past tenses than verbs of their own.
    forms |= {past(verb): verb for verb in verbs}
    return forms | {"is": "be", "are": "be", "were": "be", "has": "have"}
