"""Open pages in the system's Chromium."""

import shutil
from contextlib import contextmanager

import pytest

DESKTOP = {"viewport": {"width": 1360, "height": 760}}
PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}


@contextmanager
def chromium():
    api = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no chromium on PATH")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@contextmanager
def showing(tab, file):
    """Gives a function that opens HTML. An error in the page, or a request from it, fails."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: faults.append(message.text),
        "request": lambda r: r.url.startswith((file.as_uri(), "blob:")) or faults.append(r.url),
    }

    def show(html, address=""):
        file.write_text(html, "utf-8")
        tab.goto(file.as_uri() + address)
        return tab

    for name, listener in listeners.items():
        tab.on(name, listener)
    yield show
    for name, listener in listeners.items():
        tab.remove_listener(name, listener)
    assert faults == []


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def button(page, within, words):
    return page.locator(f"{within} :is(button, [role=button])", has_text=words).first


def click(page, within, words):
    button(page, within, words).click()
