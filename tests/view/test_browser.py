"""The page in Chromium. Each test also fails on an error in it, or a request from it."""

import shutil
from types import SimpleNamespace

import pytest
import spacy

from spacy_scripts.data import DATA
from spacy_scripts.visualize import content
from spacy_scripts.visualize.page import render

SAMPLE = (DATA / "sample.txt").read_text("utf-8")
MARKUP = '</script><script>document.title = "ran"</script><img src=x onerror="alert(1)"><!--'


@pytest.fixture(scope="module")
def tab():
    api = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no chromium on PATH")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser.new_page(viewport={"width": 1360, "height": 760}, offline=True)
        browser.close()


@pytest.fixture
def show(tab, tmp_path):
    file, faults = tmp_path / "page.html", []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: faults.append(message.text),
        "request": lambda request: request.url == file.as_uri() or faults.append(request.url),
    }

    def show(html):
        file.write_text(html, "utf-8")
        tab.goto(file.as_uri())
        return tab

    for name, listener in listeners.items():
        tab.on(name, listener)
    yield show
    for name, listener in listeners.items():
        tab.remove_listener(name, listener)
    assert faults == []


@pytest.fixture(scope="module")
def sample(nlp, model):
    return render(nlp(SAMPLE), model=model)


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def click(page, within, words):
    page.locator(f"{within} button", has_text=words).first.click()


def test_a_character_has_a_profile_and_a_timeline(show, sample):
    page = show(sample)
    assert texts(page, "#profile h2") == ["Captain Marta Quill"]
    assert texts(page, "#profile dt") == ["Does", "Is", "With"]
    click(page, "#cast", "Owen Pike")
    assert texts(page, "#timeline b") == ["climb down", "open", "clean", "restart", "thank"]
    assert texts(page, "#text .own") == ["climbed", "opened", "cleaned", "restarted", "thanked"]
    assert texts(page, "#profile dt:text-is('Done to') + dd span") == ["thank"]
    click(page, "#profile dl", "Marta")
    assert texts(page, "#timeline b") == ["thank"]
    click(page, "#timeline", "thank")
    assert texts(page, "#text [aria-current]") == ["thanked"]


def test_a_profile_tells_what_is_common_from_what_is_typical(show, nlp):
    habits = "laughed slept cried jumped smiled shouted waited danced".split()
    mina = ["walked"] * 4 + ["sang"] * 3 + habits
    text = "".join(f"Mina {verb}. " for verb in mina) + "Tomas walked. " * 20
    page = show(render(nlp(f"{text}If Mina sings, we will leave."), max_expected=0))
    click(page, "#cast", "Mina")
    assert texts(page, "#profile dt:text-is('Does') + dd button")[:2] == ["walk4", "sing3"]
    assert texts(page, "#profile dt:text-is('Typically') + dd button") == ["sing3"]


def test_an_event_has_its_relations_and_expectations(show, sample):
    page = show(sample)
    click(page, "#text", "frightened")
    assert texts(page, "#event h2") == ["Captain Marta Quill frightened"]
    assert texts(page, "#expected h4") == ["Reason", "Result", "Next step"]
    guesses = texts(page, "#expected li")
    assert len(guesses) == 9 and all("Captain Marta Quill" in guess for guess in guesses)
    click(page, "#event", "explicit: “but”")
    assert texts(page, "#text [aria-current]") == ["wake"]


def test_the_keyboard_moves_between_events(show, sample):
    page = show(sample)
    page.locator("#timeline button").first.focus()
    page.keyboard.press("ArrowDown")
    assert texts(page, "#text [aria-current]") == ["called"]
    for key, expected in [("Tab", "called"), ("ArrowLeft", "grabbed"), ("End", "lose")]:
        page.keyboard.press(key)
        assert texts(page, "#text :focus") == texts(page, "#text [aria-current]") == [expected]


def test_arrows_join_their_words_and_tell_the_kinds_apart(show, nlp, monkeypatch):
    doc = nlp("Priya wept because she missed the train. Her alarm had failed.")
    stated = [r for r in doc._.discourse_relations if r.kind == "explicit"]
    first, second = map(list, doc.sents)
    facts = {"kind": "implicit", "sense": "Contingency.Cause.Reason", "score": 0.7}
    inferred = SimpleNamespace(connective=[], arg1_tokens=first, arg2_tokens=second, **facts)
    monkeypatch.setattr(content, "get_discourse_relations", lambda doc: [*stated, inferred])
    page = show(render(doc, max_expected=0))
    dashes = "lines => lines.map(line => getComputedStyle(line).strokeDasharray != 'none')"
    assert page.locator("#arrows .line").evaluate_all(dashes) == [False, True]
    assert "implicit, 70% likely" in texts(page, "#event .relation.implicit")[0]
    tip = page.evaluate("document.querySelector('.explicit .tip').getBoundingClientRect().toJSON()")
    word = page.locator("#text button", has_text="missed").bounding_box()
    assert word["x"] < tip["x"] < word["x"] + word["width"] and abs(tip["bottom"] - word["y"]) < 4
    page.uncheck("#implicit")
    assert page.locator("#arrows g").count() == page.locator("#arrows .explicit").count() == 1


def test_markup_stays_text_and_emoji_shift_nothing(show, nlp, model):
    text = f'👩‍👩‍👧 𝒜 {MARKUP}\r\n\r\nMina 🚲 typed "<b>&amp;</b>". She laughed.'
    doc = nlp(text)
    page = show(render(doc, title=MARKUP, model=model))
    assert page.title() == MARKUP and texts(page, "#text") == [text]
    assert texts(page, "#text button") == [event.trigger.text for event in doc._.events]
    assert "laughed" in texts(page, "#text button")
    assert page.locator("img, #text b").count() == 0 and page.locator("script").count() == 2


def test_a_timeline_leads_across_pages_and_documents_stay_apart(show, nlp, monkeypatch):
    monkeypatch.setattr(content, "_PAGE_CHARACTERS", 400)
    others = [spacy.blank("en")(text) for text in ("No layers here.", "")]
    page = show(render([nlp(SAMPLE), *others], max_expected=0))
    assert "thanked" not in texts(page, "#text button")
    click(page, "#timeline", "thank")
    assert texts(page, "#text [aria-current]") == ["thanked"]
    assert "--max-expected" in texts(page, "#event")[0]
    page.select_option("#pages", label="Document 2")
    assert texts(page, "#text") == ["No layers here."] and texts(page, "#profile") == [""]
    assert "event_extractor" in page.inner_text("#missing")
    page.click("#next")
    assert texts(page, "#text") == [""] and page.is_disabled("#next")


def test_two_pages_in_a_notebook_do_not_interfere(show, sample):
    page = show(f'<meta charset="utf-8">{sample._repr_html_() * 2}')
    first, second = page.frames[1:]
    click(first, "#cast", "Owen Pike")
    assert texts(first, "#profile h2") == ["Owen Pike"]
    assert texts(second, "#profile h2") == ["Captain Marta Quill"]
