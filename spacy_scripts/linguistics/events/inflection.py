"""The base form of a verb that the tagger, and so the lemmatizer, took for something else."""

import re

_PASTS = dict(
    pair.split(":")
    for pair in """arose:arise ate:eat awoke:awake began:begin bent:bend bit:bite bled:bleed
    blew:blow bought:buy broke:break brought:bring built:build burst:burst came:come
    caught:catch chose:choose clung:cling crept:creep cut:cut dealt:deal drank:drink
    drew:draw drove:drive dug:dig fed:feed fell:fall fled:flee flew:fly flung:fling
    forgave:forgive forgot:forget fought:fight froze:freeze gave:give grew:grow hid:hide
    hit:hit hung:hang hurt:hurt knelt:kneel leapt:leap lent:lend lit:light
    overheard:overhear quit:quit ran:run rang:ring rode:ride rose:rise sang:sing
    sank:sink sat:sit shed:shed shone:shine shook:shake shrank:shrink shut:shut
    slept:sleep slid:slide sold:sell spat:spit sped:speed split:split spoke:speak
    sprang:spring spread:spread spun:spin stank:stink stole:steal strode:stride
    struck:strike stuck:stick stung:sting swam:swim swept:sweep swore:swear swung:swing
    taught:teach threw:throw tore:tear wept:weep woke:wake won:win wore:wear wove:weave
    wrote:write""".split()
)
_DOUBLED = re.compile(r".*[aeiou]([bdgmnprt])\1")
_LOST_E = re.compile(
    r".*([cuv]|[^s]s|[^z]z|[aeiudlr]g|(ch|r)ang|[bcdfgkptz]l|[^aeo]at|u(ad|ar|ir))"
    r"|.*[^aeiou]([aiu]r|[aeiou][dk]|[aou]m|[ao]p|[ou]t|i[bn])"
    r"|[^aeiou]*[aeiouy][^aeiouwxy]"
)


def is_past(word: str) -> bool:
    """Whether a word in lower case is spelt like a past tense."""
    return word in _PASTS or (len(word) > 4 and word.endswith("ed") and not word.endswith("eed"))


def mend_lemma(word: str, lemma: str) -> str:
    """A verb's lemma, even where "drank" was tagged as a present tense."""
    return _PASTS.get(word, lemma) if word == lemma else lemma


def base_form(word: str) -> str:
    """The base of a past tense or a gerund, from its spelling alone."""
    if word in _PASTS:
        return _PASTS[word]
    if word.endswith("ied"):
        return word[:-3] + "y"
    stem = word[:-3] if word.endswith("ing") else word[:-2]
    if _DOUBLED.fullmatch(stem) and len(stem) > 3:
        return stem[:-1]
    return stem + "e" if _LOST_E.fullmatch(stem) else stem
