"""Remake docs/images/view.png from the sample story. Needs playwright, and chromium on PATH."""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from spacy_scripts.data import DATA
from spacy_scripts.pipeline.assemble import load_pipeline
from spacy_scripts.visualize.page import render

doc = load_pipeline("en_core_web_sm")((DATA / "sample.txt").read_text("utf-8"))
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1360, "height": 680})
    page.set_content(render(doc, title="The ferry"))
    page.locator("#cast button").first.click()
    page.screenshot(path=Path(__file__).parent.parent / "docs" / "images" / "view.png")
