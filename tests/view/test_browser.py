"""The page in Chromium. Each test also fails on an error in it, or a request from it."""

import json
from pathlib import Path

import pytest
import spacy

from spacy_scripts.aliases import read_aliases
from spacy_scripts.data import DATA
from spacy_scripts.visualize import content, expectations
from spacy_scripts.visualize.page import render

from .browsers import DESKTOP, PHONE, button, chromium, click, showing, texts
from .records import Story, long_walk, mill, news, page_of

SAMPLE = (DATA / "sample.txt").read_text("utf-8")
MARKUP = '</script><script>document.title = "ran"</script><img src=x onerror="alert(1)"><!--'
TRIGGERS = "#text [role=button]"
PICKED = "#text [aria-current]"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page(**DESKTOP, offline=True)


@pytest.fixture
def show(tab, tmp_path):
    with showing(tab, tmp_path / "page.html") as show:
        yield show


@pytest.fixture(scope="module")
def story():
    return page_of(mill())


@pytest.fixture(scope="module")
def walk():
    return page_of(long_walk())


def top_line(page):
    """The first trigger that is in view."""
    return page.evaluate(
        """() => [...document.querySelectorAll("#text [role=button]")].find((word) =>
            word.getBoundingClientRect().top >= reader.getBoundingClientRect().top).textContent"""
    )


def scroll_to(page, pixels):
    with page.expect_navigation():  # the place goes into the address
        page.evaluate(f"reader.scrollTop = {pixels}")


def find(page, query):
    page.fill("#search", query[:-1])
    page.press("#search", query[-1])
    page.press("#search", "Enter")
    return texts(page, "#guide [role=status] button")


def test_it_opens_on_the_cast_and_their_network(show, story):
    page = show(story)
    assert texts(page, "#cast .name") == ["Ada", "Tom", "Noor"]
    assert texts(page, "#cast .aliases") == ["also Ada Finch", "also the miller"]
    assert sorted(texts(page, "#network g title")) == [
        "Ada acts on Tom: 1 time",
        "Ada speaks to Tom: 1 time",
        "Tom acts on Ada: 1 time",
        "Tom speaks to Ada: 1 time",
    ]
    page.locator("#network g", has_text="Tom acts on Ada").dispatch_event("click")
    assert texts(page, "#timeline b") == ["thanked"]


def test_a_character_has_a_profile_and_a_timeline(show, story):
    page = show(story)
    click(page, "#cast", "the miller")
    assert texts(page, "#profile h2") == ["Tom"]
    assert texts(page, "#timeline b") == ["mended", "rescued", "fled", "thanked"]
    assert texts(page, "#timeline .heading") == ["I. The mill", "II. The storm"]
    assert texts(page, "#timeline .inferred") == [
        "probably says to AdaIt is broken.",
        "The miller mended the wheel.",
        "He thanked Ada.",
    ]
    assert "mended" in texts(page, "#profile section:has(h3:text-is('Key events')) b")
    assert texts(page, "#text .own") == ["mended"]
    assert texts(page, "#profile dt:text-is('Done to') + dd span") == ["rescue"]
    click(page, "#profile dt:text-is('Acts on') + dd", "Ada")
    assert texts(page, "#timeline b") == ["thanked"]
    click(page, "#timeline", "thank")
    assert texts(page, PICKED) == ["thanked"]
    assert texts(page, "#event dd")[0] == "He, taken to be Tom"


def test_a_profile_tells_what_is_common_from_what_is_typical(show, nlp):
    habits = "laughed slept cried jumped smiled shouted waited danced".split()
    mina = ["walked"] * 4 + ["sang"] * 3 + habits
    text = "".join(f"Mina {verb}. " for verb in mina) + "Tomas walked. " * 20
    page = show(render(nlp(f"{text}If Mina sings, we will leave."), max_expected=0))
    click(page, "#cast", "Mina")
    assert texts(page, "#profile dt:text-is('Does') + dd button")[:2] == ["walk4", "sing3"]
    assert texts(page, "#profile dt:text-is('Typically') + dd button") == ["sing3"]


def test_a_guessed_speaker_looks_like_a_guess(show, story):
    page = show(story)
    labelled = page.locator("#text [data-speaker]")
    assert labelled.evaluate_all("all => all.map(quote => quote.dataset.speaker)") == [
        "Ada",
        "Tom?",
    ]
    labelled.last.click()
    assert texts(page, "#event dd") == ["Tom no speech tag · a guess, 60% likely", "probably Ada"]


def test_corrections_apply_at_once_and_download_as_aliases(show, story, tmp_path):
    page = show(story, "#who=Tom")
    page.click("#correct summary")
    click(page, "#split", "the miller")
    assert texts(page, "#timeline b") == ["rescued", "fled", "thanked"]
    page.click("#correct summary")
    page.select_option("#same-as", "Noor")
    click(page, "#correct", "Merge in")
    page.click("#correct summary")
    page.fill("#new-name", "Thoma")
    page.press("#new-name", "s")
    page.press("#new-name", "Enter")
    page.reload()
    assert texts(page, "#timeline b") == ["shivered", "rescued", "fled", "thanked"]
    with page.expect_download() as download:
        click(page, "#profile", "Download")
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    assert json.loads(file.read_text()) == {"the miller": [], "Thomas": ["Tom", "Noor"]}
    assert read_aliases(file)["noor"] == "Thomas"
    page.click("#to-cast")
    assert texts(page, "#cast .name") == ["Ada", "Thomas", "the miller"]
    click(page, "#guide", "Discard")
    assert texts(page, "#cast .name") == ["Ada", "Tom", "Noor"]


def test_news_has_a_timeline_of_incidents_with_their_causes(show):
    page = show(page_of(*news()))
    assert texts(page, "#headline, #date") == ["Plane down in Tromsø", "9 March 2021"]
    click(page, "#tabs", "Why")
    assert texts(page, "#incidents .heading") == ["2 November 2020", "8 March 2021"]
    assert texts(page, "#incidents .inferred .item > b") == ["barn fire"]
    click(page, "#incidents", "2 reports")
    assert texts(page, "#event dd")[1:] == ["Monday (8 March 2021)", "Tromsø"]
    assert texts(page, "#event .relation") == [
        "This may be because of: icesuspected “led to” · according to Police",
        "This is not because of: fatiguedenied “caused by” · according to The airline",
        "This is because of: a stallstated “due to”",
    ]
    assert texts(page, "#event .card b") == ["crashed", "crash", "accident", "crash"]
    click(page, "#event", "a stall")
    assert texts(page, "#headline, #text .picked") == ["Crash explained", "stall"]


def test_a_relation_reads_from_either_end_and_every_card_leads_on(show, story):
    page = show(story)
    click(page, "#text", "wept")
    assert texts(page, "#event .relation") == [
        "This is because of: she missed the ferrystated “because”"
    ]
    click(page, "#event", "because of")
    assert texts(page, PICKED) == ["missed"]
    assert texts(page, "#event .relation > :is(b, span)") == ["This is the reason for:", "Ada wept"]
    page.click("#next")
    click(page, "#text", "fled")
    click(page, "#event", "The rope")  # a clause that has no event
    assert texts(page, "#text .picked") == ["rotten"]
    click(page, "#event", "This is the reason for")
    assert texts(page, PICKED) == ["fled"]


def test_arrows_join_their_words_and_tell_the_kinds_apart(show, story):
    page = show(story)
    assert texts(page, "#arrows text") == ["because", "so?"]
    dashes = "lines => lines.map(line => getComputedStyle(line).strokeDasharray != 'none')"
    assert page.locator("#arrows .line").evaluate_all(dashes) == [False, True]
    click(page, "#text", "boiled")
    assert "a guess, 70% likely" in texts(page, "#event .relation.implicit")[0]
    tip = page.evaluate("document.querySelector('.explicit .tip').getBoundingClientRect().toJSON()")
    word = button(page, "#text", "missed").bounding_box()
    assert word["x"] < tip["x"] < word["x"] + word["width"] and abs(tip["bottom"] - word["y"]) < 4
    page.click("#legend summary")
    page.uncheck("#implicit")
    assert page.locator("#arrows g").count() == page.locator("#arrows .explicit").count() == 1
    page.check("#unlikely")
    assert texts(page, "#arrows text") == ["because", "but?"]


def test_predictions_are_sentences_or_are_left_out(show, monkeypatch):
    def predict(events, model):
        for event in events:
            sure = event["words"][1] == "rescue"
            event["expected"] = [[], [("Tom is safe.", 0.8)] * sure, []]

    monkeypatch.setattr(expectations, "_predict", predict)
    page = show(page_of(mill(), model=object()))
    click(page, "#text", "wept")
    assert "too unsure" in page.inner_text("#expected")
    click(page, "#tabs", "What next")
    assert texts(page, "#predictions .item") == ["Ada rescued Tom.Tom is safe. 80%"]
    click(page, "#predictions", "rescued")
    assert texts(page, "#expected :is(h4, li)") == ["What may come of it", "Tom is safe. 80%"]


def test_search_finds_words_deeds_and_people_in_closed_parts(show, story):
    page = show(story)
    assert find(page, "ada rescued tom") == ["Deeds1", "Words1"]
    click(page, "#guide", "Words")
    click(page, "#results", "rescued")
    assert "".join(texts(page, "#text .picked")) == "Ada rescued Tom"
    assert find(page, "CAFE was cold") == ["Words1"]
    assert find(page, "Tom mend") == ["Deeds1"] and texts(page, "#results b") == ["mended"]
    assert find(page, "storm") == ["Words1", "Titles1"]
    assert find(page, "(.*") == [] and "Nothing was found" in page.inner_text("#guide")
    assert find(page, "miller") == ["People1", "Words1"]
    click(page, "#results", "Tom")
    assert texts(page, "#profile h2") == ["Tom"]


def test_the_browsers_own_find_crosses_an_event(show, story):
    assert show(story).evaluate("find('Finch lit the stove')")


def test_back_reload_and_a_shared_link_keep_what_is_picked(show, story):
    page = show(story)
    click(page, "#cast", "the miller")
    click(page, "#timeline", "fled")
    link = "#" + page.url.partition("#")[2]
    page.reload()
    assert texts(page, f"#guide h2, {PICKED}") == ["Timeline of Tom", "fled"]
    page.go_back()
    assert texts(page, f"{PICKED}, #profile h2") == ["Tom"]
    assert texts(page, "#pages :checked") == ["I. The mill"]
    page.go_back()
    assert page.is_visible("#network")
    assert texts(show(story, link), PICKED) == ["fled"]
    mistyped = show(story, "#tab=constructor&who=Bo&at=9-99999&top=-x&pane=2&names=[[1]]")
    assert texts(mistyped, "#cast .name") == ["Ada", "Tom", "Noor"]


def test_the_place_survives_a_toggle_and_a_reload(show, walk):
    page = show(walk)
    scroll_to(page, 5000)
    line, height = top_line(page), page.evaluate("reader.scrollHeight")
    page.click("#legend summary")
    page.uncheck("#explicit")
    page.uncheck("#implicit")
    assert page.evaluate("reader.scrollHeight") < 0.9 * height
    assert top_line(page) == line != "walked0"
    page.reload()
    assert top_line(page) == line


def test_the_timeline_follows_the_text(show, walk):
    page = show(walk, "#who=Ada")
    assert "walked110" not in texts(page, "#timeline b")
    scroll_to(page, 5500)
    first = page.locator("#timeline .in-view").first
    assert first.locator("b").text_content() == top_line(page)
    assert 0 < first.bounding_box()["y"] < DESKTOP["viewport"]["height"]


def test_the_keyboard_skips_to_the_text_and_moves_between_events(show, story):
    page = show(story, "#who=Ada")
    for key in ("Tab", "Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    assert texts(page, "#text :focus") == texts(page, PICKED) == ["lit"]
    for key, expected in [("ArrowRight", "boiled"), ("ArrowLeft", "lit"), ("End", "shivered")]:
        page.keyboard.press(key)
        assert texts(page, "#text :focus") == texts(page, PICKED) == [expected]
    page.locator("#timeline button").first.focus()
    page.keyboard.press("ArrowDown")
    assert texts(page, PICKED) == ["wept"]


def test_a_phone_shows_one_full_pane_at_a_time(browser, story, tmp_path):
    def shown():
        panes = [page.locator(name) for name in ("#guide", "main", "#detail")]
        (pane,) = (pane for pane in panes if pane.is_visible())
        assert pane.bounding_box()["width"] == 390 and pane.bounding_box()["height"] > 600
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        return texts(page, "#panes [aria-pressed=true]")[0]

    with showing(browser.new_page(**PHONE), tmp_path / "page.html") as show:
        page = show(story)
        assert shown() == "Guide"
        button(page, "#cast", "the miller").tap()
        assert shown() == "Details"
        button(page, "#profile", "fled").tap()
        assert shown() == "Text" and texts(page, PICKED) == ["fled"]
        button(page, "#text", "thanked").tap()
        assert shown() == "Details" and texts(page, "#event h2") == ["Tom · thank · Ada"]
        page.go_back()
        assert shown() == "Text"
        button(page, "#panes", "Guide").tap()
        assert shown() == "Guide" and page.is_visible("#timeline")


def test_markup_stays_text_and_emoji_shift_nothing(show, nlp, model):
    text = f'👩‍👩‍👧 𝒜 {MARKUP}\r\n\r\nMina 🚲 typed "<b>&amp;</b>". She laughed.'
    doc = nlp(text)
    page = show(render(doc, title=MARKUP, model=model))
    assert page.title() == MARKUP and texts(page, "#text") == [text]
    assert texts(page, f"{TRIGGERS}:not(.noun)") == [event.trigger.text for event in doc._.events]
    assert "laughed" in texts(page, TRIGGERS)
    assert page.locator("img, #text b").count() == 0 and page.locator("script").count() == 2


def test_a_full_name_is_one_person_in_all_documents(show):
    stories = [Story(f"Ada Finch {verb}. The pilot left.", verb) for verb in ("sang", "won")]
    for story in stories:
        story.person("Ada Finch", "Ada Finch")
        story.person("The pilot", "The pilot")
    assert texts(show(page_of(*stories)), "#cast .name") == ["Ada Finch", "The pilot", "The pilot"]


def test_a_timeline_leads_across_pages_and_documents_stay_apart(show, nlp, monkeypatch):
    monkeypatch.setattr(content, "_PAGE_CHARACTERS", 400)
    others = [spacy.blank("en")(text) for text in ("No layers here.", "")]
    page = show(render([nlp(SAMPLE), *others], max_expected=0))
    assert "thanked" not in texts(page, TRIGGERS)
    click(page, "#cast", "Marta")
    click(page, "#timeline", "thank")
    assert texts(page, PICKED) == ["thanked"]
    assert "--max-expected" in texts(page, "#event")[0]
    page.select_option("#pages", label="Document 2")
    assert texts(page, "#text") == ["No layers here."] and texts(page, "#text .mention") == []
    assert "event_extractor" in page.inner_text("#missing")
    page.click("#next")
    assert texts(page, "#text") == [""] and page.is_disabled("#next")


def test_two_pages_in_a_notebook_do_not_interfere(show, story):
    page = show(f'<meta charset="utf-8">{story._repr_html_() * 2}')
    first, second = page.frames[1:]
    steps = page.evaluate("history.length")
    click(first, "#cast", "the miller")
    assert texts(first, "#profile h2") == ["Tom"] and second.is_visible("#cast")
    assert page.evaluate("history.length") == steps and Path(page.url).name == "page.html"
