import pytest

from spacy_scripts.reasoning.english.conjugation import base_of, gerund, past
from spacy_scripts.reasoning.english.participants import Kind, kind_of, pronoun_of
from spacy_scripts.reasoning.english.realisation import realise
from spacy_scripts.reasoning.english.roles import Roles


@pytest.mark.parametrize(
    "forms",
    [
        "stop stopped stopped stopping",
        "visit visited visited visiting",
        "admit admitted admitted admitting",
        "cry cried cried crying",
        "die died died dying",
        "panic panicked panicked panicking",
        "write wrote written writing",
        "overtake overtook overtaken overtaking",
    ],
)
def test_conjugation(forms):
    verb = forms.split()[0]
    assert [verb, past(verb), past(verb, participle=True), gerund(verb)] == forms.split()
    assert base_of(past(verb)) == verb


@pytest.mark.parametrize(
    ("event", "sentence"),
    [
        (("shoot", "jim", "john"), "Jim shot John."),
        (("not_eat", "she", "dinner"), "She did not eat dinner."),
        (("empty", None, "the vaults"), "The vaults were emptied."),
        (("not_injure", None, "no one"), "No one was injured."),
        (("go_shop", "he", None), "He went shopping."),
        (("refuse_pay", "she", "the fine"), "She refused to pay the fine."),
        (("stop_smoke", "mrs. hill", None), "Mrs. Hill stopped smoking."),
        (("afraid_of", "i", "dogs"), "I was afraid of dogs."),
        (("wet", "the floor", None), "The floor was wet."),
        (("arrest", "police", "he"), "Police arrested him."),
        (("rain", None, None), "It rained."),
    ],
)
def test_an_event_as_a_sentence(event, sentence):
    assert realise(event) == sentence


@pytest.mark.parametrize(
    ("mention", "kind", "pronoun"),
    [
        ("mary", Kind.PERSON, "she"),
        ("elizabeth", Kind.PERSON, "she"),
        ("the doctor", Kind.PERSON, "they"),
        ("his uncle from leeds", Kind.PERSON, "he"),
        ("the jury", Kind.INSTITUTION, "it"),
        ("the dogs", Kind.ANIMAL, "they"),
        ("her keys", Kind.THING, "they"),
        ("water", Kind.THING, "it"),
        ("shampoo", Kind.THING, "it"),
        ("mark", Kind.PERSON, "he"),
    ],
)
def test_kinds_of_participant(mention, kind, pronoun):
    assert (kind_of(mention), pronoun_of(mention)) == (kind, pronoun)


@pytest.mark.parametrize(
    ("head", "tail", "marked"),
    [
        ("Mary sued Ann.", "Ann paid her.", "John sued Tom. Tom paid John."),
        ("Jim shot John.", "John died.", "John shot Tom. Tom died."),
        ("She lost her keys.", "She blamed herself.", "John lost his keys. John blamed himself."),
        ("The dog bit the man.", "He screamed.", "The dog bit John. John screamed."),
        ("She took my bag.", "I chased her.", "John took Tom's bag. Tom chased John."),
        ("I lost my bag.", "I wept.", "John lost his bag. John wept."),
        ("Jim hit her.", "She hit him.", "John hit Tom. Tom hit John."),
    ],
)
def test_roles_are_marked(head, tail, marked):
    roles = Roles([head])
    assert f"{roles.story[0]} {roles.mark(tail)}" == marked
