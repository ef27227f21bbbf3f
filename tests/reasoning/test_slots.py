import pytest

from spacy_scripts import Relation
from spacy_scripts.models.commonsense.store import Tail
from spacy_scripts.reasoning.sentences import Sentence
from spacy_scripts.reasoning.slots import casts_of

CRIED = Tail("John cried.", ("cry", "john", None), Relation.RESULT, "effect", ["person"])
PAID = Tail(
    "John paid Tom.", ("pay", "john", "tom"), Relation.RESULT, "effect", ["person", "institution"]
)
BURNED = Tail("It was burned.", ("burn", None, "it"), Relation.RESULT, "written", ["thing"])
HID = Tail("John hid it in his bag.", ("hide", "john", "it"), Relation.RESULT, "effect", ["person"])


def plays(tail, *story):
    return [play for cast in casts_of(story) if (play := cast.play(tail))]


@pytest.mark.parametrize("subject", ["the plane", "the jury", "her keys"])
def test_only_people_cry(subject):
    assert plays(CRIED, ("vanish", subject, None)) == []
    assert plays(CRIED, ("vanish", "the pilot", None)) == [
        (("cry", "the pilot", None), "The pilot cried.")
    ]


def test_an_institution_may_pay_but_needs_someone_to_pay():
    assert plays(PAID, ("fire", "the company", "me")) == [
        (("pay", "the company", "me"), "The company paid me.")
    ]
    assert plays(PAID, ("close", "the company", None)) == []


def test_a_thing_keeps_its_number_and_becomes_definite():
    assert plays(BURNED, ("dry", "the fields", None))[0][1] == "The fields were burned."
    assert plays(HID, ("steal", "mary", "a ring")) == [
        (("hide", "mary", "a ring"), "Mary hid the ring in her bag.")
    ]
    assert plays(HID, ("sing", "mary", None)) == plays(BURNED, ("sing", "mary", None)) == []


def test_the_latest_subject_has_the_first_role_and_keeps_its_spelling():
    story = [
        Sentence("Jim met the UN doctor.", [("meet", "jim", "the un doctor")]),
        Sentence("The UN doctor insulted Jim.", [("insult", "the un doctor", "jim")]),
    ]
    assert plays(PAID, *story) == [(("pay", "the un doctor", "jim"), "The UN doctor paid Jim.")]
