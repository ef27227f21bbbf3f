import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_scripts import clean_text
from spacy_scripts.formats.annotated import to_record
from spacy_scripts.formats.documents import read_inputs
from spacy_scripts.linguistics.cleaning import clean
from spacy_scripts.pipeline.assemble import load_pipeline
from spacy_scripts.pipeline.long_texts import annotate_text
from spacy_scripts.pipeline.tokens import tokenize

from ..cli.commands import run
from ..cli.test_annotate import assert_true_offsets
from .test_formats import DOCUMENTS

BOOK = (
    "The Project Gutenberg eBook of Low Tide\n\nYou may copy it, give it away or re-use it under "
    "the terms of the Project Gutenberg License.\n\n*** START OF THE PROJECT GUTENBERG EBOOK LOW "
    "TIDE ***\n\nThe ferryman raised the sail.\n\n*** END OF THE PROJECT GUTENBERG EBOOK LOW TIDE "
    "***\n\nUpdated editions will replace the previous one."
)
OLDER_BOOK = BOOK.replace("*** ", "***").replace(" ***", "***").replace("OF THE", "OF THIS")


def nfd(text):
    return unicodedata.normalize("NFD", text)


@pytest.fixture(scope="module")
def nlp():
    return load_pipeline("en_core_web_sm", preset="fast")


def spelled(tuples):
    return "; ".join(", ".join(part or "-" for part in event) for event in tuples)


EVENTS = {
    "The carter sold the pony.--His wife bought a loom.": (
        "sell, the carter, the pony; buy, his wife, a loom"
    ),
    "The widow paid the rent:—her son carried the trunk.": (
        "pay, the widow, the rent; carry, her son, the trunk"
    ),
    BOOK: "raise, the ferryman, the sail",
    OLDER_BOOK.replace("\n", "\r\n"): "raise, the ferryman, the sail",
    "On Monday the council ap-\nproved the budget.": "approve, the council, the budget",
    "The com\xadmittee re\xadjected the pro\xadposal. A well-\nknown critic praised the "
    "decision.": ("reject, the committee, the proposal; praise, a well-known critic, the decision"),
    "The duke founded the abbey.[12]": "found, the duke, the abbey",
    "The monks[b] drained the marsh.[6][9] A fire destroyed the library.[clarification needed]": (
        "drain, the monks, the marsh; destroy, a fire, the library"
    ),
    "The airline froze wages in 2019.The union called a strike.": (
        "freeze, the airline, wages; call, the union, a strike"
    ),
    "Who broke the vase?The maid blamed the cat (a tabby).Oliver swept the floor.": (
        "break, who, the vase; blame, the maid, the cat; sweep, oliver, the floor"
    ),
    "Lydia _never_ signed the deed.": "not_sign, lydia, the deed",
    "The butler *hid* the key, but he did **not** open _the desk_.": (
        "hide, the butler, the key; not_open, he, the desk"
    ),
}


@pytest.mark.parametrize("text", EVENTS, ids=range(len(EVENTS)))
def test_the_events_are_those_of_clean_prose_and_offsets_index_the_text(nlp, text):
    record = to_record(annotate_text(nlp, text), "", {})
    assert spelled(event["tuple"] for event in record["events"]) == EVENTS[text]
    assert record["text"] == text
    assert_true_offsets(record, text)
    assert spelled(event.as_tuple() for event in nlp(clean_text(text))._.events) == EVENTS[text]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("tour.vtt", "build, the romans, the wall"),
        ("escapes.rtf", "not_return, rené, the ladder; send, the owner, a bill"),
    ],
)
def test_the_events_of_other_formats(nlp, name, expected, tmp_path):
    (tmp_path / name).write_text(DOCUMENTS[name][0])
    [document] = read_inputs([tmp_path])
    assert spelled(e.as_tuple() for e in annotate_text(nlp, document.text)._.events) == expected


def test_the_oldest_header_of_project_gutenberg():
    header = "Copy it.\n*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*END*\n\n"
    assert clean_text(f"{header}Ann left.\n\nEnd of Project Gutenberg's Low Tide") == "Ann left."
    assert clean_text(f"Ann left.\n\n{header}").startswith("Ann left.")


def test_decomposed_accents_name_the_same_people(nlp):
    first, last = "André bought the piñata. Noémie baked a soufflé. ", "André carried the canapés."
    mixed, composed = (annotate_text(nlp, text) for text in (first + nfd(last), first + last))
    assert [e.as_tuple() for e in mixed._.events] == [e.as_tuple() for e in composed._.events]
    names = [[m["text"] for m in e["mentions"]] for e in to_record(mixed, "", {})["entities"]]
    assert ["André", nfd("André")] in names


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"I never--" he said--"Go"--and ran.', '"I never --" he said -- "Go" -- and ran.'),
        (
            'He said."Go home."Then he left,--in 1914,the',
            'He said. "Go home." Then he left, -- in 1914, the',
        ),
        ("re\xad\njected, ap- proved, col-\nour, BUD-\nGET", "rejected, approved, colour, BUDGET"),
        (
            "red-\nhaired, anti-\nRoman, pre-\nand post-war",
            "red-haired, anti-Roman, pre- and post-war",
        ),
        ("to-\nday or to-day; Ravel-\nston", "to-day or to-day; Ravelston"),
        ("It fell.[6]Then [1, 2] it[note 3] rose.¹²", "It fell. Then it rose."),
        ("_any_thing **a *b* c** _two\nlines_", "anything a b c two lines"),
        ("<p>Al &amp; <b>Bo</b>&nbsp;ran</p>\x1b[1mR&notes; <3", "Al & Bo ran.\n\nR&notes; <3"),
        ("It was ap-\n\n\fproved.", "It was approved."),
        ("a ﬁne\xa0da\u200by", "a fine day"),
        (f"== Life ==\nAnn left {'=' * 4000} then.", "Life.\n\nAnn left then."),
        (
            "Al (00:12): I booked it\nBo: So did\nI.\nCOLIN. Go.",
            "Al (00:12): I booked it.\n\nBo: So did I.\n\nCOLIN. Go.",
        ),
        (
            BOOK.replace("\n\nThe f", "\nProduced by Al\nand Bo\n\nThe f") + f"\n{OLDER_BOOK}",
            "The ferryman raised the sail.\n\nThe ferryman raised the sail.",
        ),
    ],
    ids=lambda text: text[:12],
)
def test_what_is_cleaned(text, expected):
    assert clean_text(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "[T]he man walk[s] to [the] U.S.A. with a B.Sc. from Amazon.Com for 1,000.50.",
        "See www.a.org/b.Html or Jo.Lind@a.org, and pass --verbose to a_b_c in U.S.–Mexico.",
        "Mr. B-- said f*** to 2 * 3 * 4 m² in 1914--18, and—then to Miss ____ too.",
        "End of Project Gutenberg feared. Readers protest.",
        "“We sold it,” she said.\n\n“Why?”",
    ],
)
def test_what_only_looks_like_noise_stays(text):
    assert clean_text(text) == text


@given(st.lists(st.sampled_from([*'a _*-—.\n\t"#|\xad\u0301\0', "Ann", "[1]", "ap-\n", "=" * 20])))
def test_every_character_leads_back_to_its_place(pieces):
    text, origins = clean(source := "".join(pieces))
    edges = origins.tolist()
    assert len(edges) == len(text) and edges == sorted(edges)
    assert all(source[a:b] == c for c, (a, b) in zip(text, edges) if c in 'A"')


@pytest.mark.parametrize("run_", ["=" * 4000, "(" * 4000, "a" + "'s" * 2000], ids=len)
def test_a_long_row_of_symbols_is_one_token(host, run_):
    doc = tokenize(host, text := f"Ann didn't go. {run_} Bo did.")
    assert doc.text == text and len(doc) == 9 and doc[2].norm_ == "not"


def test_the_command_dates_a_record_and_can_leave_its_text_alone(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("date,text\n08/03/2021,The mill closed yesterday. Ann paid the ta\xadxes.\n")
    command = ("annotate", path, "--preset", "fast", "--date-order", "dmy")
    cleaned, raw = (json.loads(run(*command, *more)) for more in ([], ["--no-clean"]))
    assert cleaned["date"] == "2021-03-08" and cleaned["meta"]["date"] == "08/03/2021"
    assert cleaned["incidents"][0]["time"]["value"] == "2021-03-07"
    assert cleaned["text"] == raw["text"] and cleaned["chapters"] == []
