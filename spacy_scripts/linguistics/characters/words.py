"""The closed classes of words by which people are named and addressed."""

from functools import cache

from ...data import DATA
from ..coreference.words import FORMS_OF_ADDRESS, GENDERS, TITLES

GENDER_OF = GENDERS | dict.fromkeys("monseigneur signore sahib grandpapa".split(), "he")
GENDER_OF |= dict.fromkeys("missus missis signorina fraulein fräulein aunty mam".split(), "she")

SPELLINGS = {
    **dict.fromkeys(["mister", "m", "monsieur", "herr", "signor", "signore", "señor"], "mr"),
    **dict.fromkeys(["missus", "missis", "madame", "mme", "frau", "signora", "señora"], "mrs"),
    **dict.fromkeys(["mademoiselle", "mlle", "signorina", "fraulein", "fräulein"], "miss"),
    **dict.fromkeys(["auntie", "aunty"], "aunt"),
    **{"dr": "doctor", "prof": "professor", "capt": "captain", "col": "colonel"},
    **{"gen": "general", "lt": "lieutenant", "sgt": "sergeant", "rev": "reverend"},
    **{"sen": "senator", "gov": "governor", "rep": "representative"},
}
"""The one spelling by which titles are compared."""

NAME_TITLES = (TITLES | set(SPELLINGS)) - frozenset(
    "m man woman boy girl lad lass chap fellow gentleman bachelor bride maid maiden son".split()
)

EXCLUSIVE_TITLES = (frozenset(["mrs", "miss", "lady"]), frozenset(["mr", "master", "sir", "lord"]))
"""One surname with two titles of a set is two people."""

ENDEARMENTS = frozenset(
    """o oh ah my our dear dearest darling poor good old young little sweet beloved own friend
    mon ma cher chère""".split()
)
"""Words that stand before a name in speech and are no part of it."""

ADDRESSES = FORMS_OF_ADDRESS | {"ladyship", "lordship", "majesty", "highness", "excellency"}
ADDRESSES |= frozenset(
    "mr mrs ms mme mlle monsieur mademoiselle lord lady master missus missis dearest love".split()
)
"""Words that address anyone, and so name no one."""

KIN = frozenset(
    """mother father wife husband mamma mama papa mom mum dad daddy ma pa aunt uncle sister brother
    son daughter cousin niece nephew grandmother grandfather grandma grandpa granny""".split()
)

COMPANIONS = frozenset("friend companion other latter former visitor guest host hostess".split())
"""Like kin, these usually describe someone who has been named."""

PARTICLES = frozenset("de du da di del della van von der den la le bin ibn al el".split())
SUFFIXES = frozenset("jr sr junior senior esq".split())

NOT_PEOPLE = frozenset("god heaven heavens providence jove goodness".split())
"""Exclamations that look like a call to someone."""


@cache
def nicknames() -> dict[str, frozenset[str]]:
    """The given names that each short form may stand for."""
    found: dict[str, frozenset[str]] = {}
    for line in (DATA / "characters" / "nicknames.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            name, *short = line.split()
            for form in short:
                found[form] = found.get(form, frozenset()) | {name}
    return found
