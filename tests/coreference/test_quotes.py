import pytest

from spacy_scripts.linguistics.parse import Parse
from spacy_scripts.linguistics.quotes import find_quotes

CASES = {
    '"I am tired," said Anna.': [('"I am tired,"', "Anna")],
    "Tom said, “We are late.”": [("“We are late.”", "Tom")],
    "'Come in,' she whispered.": [("'Come in,'", "she")],
    '"Wait," Tom said. "I am coming."': [('"Wait,"', "Tom"), ('"I am coming."', "Tom")],
    'She wrote a song called "Harvest".': [('"Harvest"', None)],
    "The boys' dog didn't eat the girls' lunch.": [],
    '"Who is it?" asked Ann.\n\n"A friend," said Bob.\n\n"Come in."': [
        ('"Who is it?"', "Ann"),
        ('"A friend,"', "Bob"),
        ('"Come in."', "Ann"),
    ],
    'Ann said, "We left.\n\n"Then we slept."': [('"We left.\n\n"Then we slept."', "Ann")],
    'Ann said, "We left.\n\nThe sun rose.': [('"We left.', "Ann")],
    "\"He shouted, 'Stop!' at me,\" said Ann.": [
        ("\"He shouted, 'Stop!' at me,\"", "Ann"),
        ("'Stop!'", "He"),
    ],
}


@pytest.mark.parametrize(("text", "expected"), CASES.items())
def test_quotations_and_speakers(host, text, expected):
    doc = host(text)
    assert [
        (doc[start:end].text, None if speaker is None else doc[speaker].text)
        for start, end, speaker, _ in find_quotes(Parse(doc))
    ] == expected
