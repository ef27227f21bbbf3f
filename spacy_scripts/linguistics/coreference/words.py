"""The closed classes of words that mentions are made of."""


def _classes(**members: str) -> dict[str, str]:
    return {word: label for label, words in members.items() for word in words.split()}


PRONOUNS = _classes(
    i="i me my mine myself",
    we="we us our ours ourselves 's",
    you="you your yours yourself yourselves thou thee thy thine thyself ye ya",
    he="he him his himself",
    she="she her hers herself",
    it="it its itself",
    they="they them their theirs themselves 'em em",
)
"""The kind of mention that each personal pronoun is."""

RELATIVE_TAGS = frozenset(["WDT", "WP", "WP$", "EX"])

GENDERS = _classes(
    he="""mr mister master sir lord king prince duke earl baron count emperor tsar monsieur herr
    signor señor don father papa dad daddy pa brother uncle son grandfather grandpa grandson nephew
    husband widower bridegroom boyfriend man gentleman boy lad guy chap fellow bachelor monk friar
    pope squire businessman spokesman policeman congressman stepfather schoolboy landlord""",
    she="""mrs ms miss mistress madam madame ma'am mademoiselle mme mlle frau signora señora dame
    lady queen princess duchess baroness countess empress mother mamma mama mom mum mommy ma sister
    aunt auntie daughter grandmother grandma granny granddaughter niece wife widow bride girlfriend
    woman girl lass maid maiden nun actress waitress hostess heroine governess goddess landlady
    businesswoman spokeswoman chairwoman policewoman congresswoman stepmother schoolgirl""",
)
"""Titles and nouns that settle whether someone is "he" or "she"."""

COLLECTIVES = frozenset(
    """army audience band board class club committee company council couple crew crowd family
    government group jury pair party police public staff team""".split()
)
"""Singular nouns that may be "they"."""

ANIMALS = frozenset(
    """ant bear bee bird bull butterfly calf camel cat chicken cow crab crocodile crow deer dog
    donkey dragon duck eagle elephant fish fox frog giraffe goat goose hare hen hippo horse hyena
    jackal kitten lamb leopard lion monkey mouse owl parrot pig pony puppy rabbit rat rooster sheep
    snake spider squirrel tiger toad tortoise turtle whale wolf zebra""".split()
)
"""Nouns that are "it" in the news, and "he" or "she" in a fable."""

INSTITUTIONS = frozenset(
    """agency airline bank capital carmaker charity city company corporation country firm
    institution island manufacturer nation organisation organization region retailer town
    university village""".split()
)
"""Nouns that often stand for something that has just been named."""

WEATHER = frozenset(
    "cloudy drizzle foggy hail rain rainy sleet snow snowy stormy sunny thunder windy".split()
)

PEOPLE = frozenset(
    "boy chap child fellow gentleman girl guy kid lad lady lass man person woman youth".split()
)
"""Nouns that could describe almost anyone."""

FORMS_OF_ADDRESS = frozenset("darling dear honey ma'am madam madame miss mister sir".split())

HONORIFICS = _classes(
    mr="mr mister dr doctor captain colonel major",
    master="master",
    mrs="mrs",
    miss="miss",
    lady="lady",
)
"""Titles that tell apart the members of one family."""

TITLES = frozenset(GENDERS) - {"don", "guy", "ma"} | frozenset(
    """dr doctor prof professor rev reverend bishop archbishop cardinal rabbi imam sheikh captain
    capt colonel col major general gen lieutenant lt sergeant sgt admiral commander corporal
    inspector detective officer constable sheriff judge justice president senator sen governor gov
    representative rep mayor minister secretary chancellor premier ambassador chairman director
    chief ceo coach leader speaker attorney commissioner spokesperson executive cousin""".split()
)
"""Words that stand before a person's name and are no part of it."""
