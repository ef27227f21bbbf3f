from datetime import date, datetime

import pytest
from spacy.tokens import Doc

from spacy_scripts import ScriptsError, register_extensions
from spacy_scripts.annotations.dates import get_date, normalise, set_date, written_on

from ..trees import tree

TUESDAY = date(2021, 3, 9)


@pytest.mark.parametrize(
    ("words", "past", "future"),
    [
        ("Monday", "2021-03-08", "2021-03-15"),
        ("Tuesday night", "2021-03-09", "2021-03-09"),
        ("last Tuesday", "2021-03-02", "2021-03-02"),
        ("yesterday", "2021-03-08", "2021-03-08"),
        ("last month", "2021-02", "2021-02"),
        ("last week", "2021-W09", "2021-W09"),
        ("two years ago", "2019", "2019"),
        ("Sept. 5", "2020-09-05", "2021-09-05"),
        ("March", "2021-03", "2021-03"),
        ("last June", "2020-06", "2020-06"),
        ("Friday, 3rd of\nMay, 1912", "1912-05-03", "1912-05-03"),
        ("February 30", None, None),
    ],
)
def test_dates_are_counted_from_the_day_of_writing(words, past, future):
    assert (normalise(words, TUESDAY, False), normalise(words, TUESDAY, True)) == (past, future)


def test_without_that_day_a_date_needs_its_year():
    found = [normalise(words, None, False) for words in ("Monday", "May 3", "May 1912", "1912")]
    assert found == [None, None, "1912-05", "1912"]


@pytest.mark.parametrize("value", [TUESDAY, datetime(2021, 3, 9, 23, 30), "2021-03-09T01:00Z"])
def test_the_date_comes_back_as_it_was_given(value):
    doc = tree("Hush/UH/ROOT/0")
    assert doc._.date is None
    doc._.date = value
    assert (doc._.date, written_on(doc)) == (value, TUESDAY)


def test_a_date_is_never_guessed():
    with pytest.raises(ScriptsError, match="2021-03-08"):
        tree("Hush/UH/ROOT/0")._.date = "3/4/2021"


def test_the_users_own_extension_serves_as_well():
    Doc.set_extension("date", default="2021-03-09", force=True)
    try:
        register_extensions()
        assert written_on(tree("Hush/UH/ROOT/0")) == TUESDAY
    finally:
        Doc.set_extension("date", getter=get_date, setter=set_date, force=True)
