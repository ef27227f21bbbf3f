"""Remake docs/images/view.png from a page of `view`. Needs playwright, and chromium on PATH.

The picture is of Stevenson's "The Strange Case of Dr Jekyll and Mr Hyde", as the page opens:

    spacy-scripts view jekyll.txt --title "Dr Jekyll and Mr Hyde" -o jekyll.html
    python scripts/screenshot.py jekyll.html
"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1360, "height": 760})
    page.goto(Path(sys.argv[1]).resolve().as_uri())
    page.screenshot(path=Path(__file__).parent.parent / "docs" / "images" / "view.png")
