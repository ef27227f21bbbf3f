"""The page in Firefox. It takes seconds to start, so one test goes through the page."""

import shutil

import pytest

from .records import mill, page_of

TEXTS = "return [...document.querySelectorAll(arguments[0])].map((node) => node.textContent)"


@pytest.fixture
def firefox(tmp_path):
    driver = pytest.importorskip("marionette_driver.marionette")
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("there is no firefox on PATH")
    log = str(tmp_path / "gecko.log")
    firefox = driver.Marionette(bin=program, headless=True, port=0, gecko_log=log)
    try:
        firefox.start_session()
        firefox.timeout.implicit = 30
        yield firefox
    finally:
        firefox.cleanup()


def test_a_reader_finds_their_way_in_firefox(firefox, tmp_path):
    def texts(selector):
        return firefox.execute_script(TEXTS, [selector])

    def click(id, words):
        path = f"//*[@id='{id}']//*[self::button or @role='button'][contains(., '{words}')]"
        firefox.find_element("xpath", path).click()

    (file := tmp_path / "page.html").write_text(page_of(mill()), "utf-8")
    firefox.set_window_rect(width=1300, height=760)
    firefox.navigate(file.as_uri())
    assert texts("#cast .name") == ["Ada", "Tom", "Noor"] and len(texts("#network g")) == 4
    assert texts("#arrows text") == ["because", "so?"]
    click("text", "wept")
    click("event", "because of")
    assert texts("#text [aria-current]") == ["missed"]
    firefox.find_element("id", "search").send_keys("Tom flee")
    click("results", "fled")
    firefox.refresh()
    assert texts("#text [aria-current]") == ["fled"]
    firefox.go_back()
    click("tabs", "Why")
    assert texts("#text [aria-current]") == ["missed"] and texts("#incidents .badge") == ["stated"]
