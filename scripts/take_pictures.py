"""`python -m scripts.take_pictures` redraws the picture of each page in docs/app.md."""

from playwright.sync_api import sync_playwright

from explorer.paths import ROOT
from explorer.ui.navigation import PAGES
from tests.browser.app import Visit, chromium_options, running_app

QUERIES = {
    "pipeline": {"tokenizer": "demo-wordpiece", "text": "Café au lait, please!"},
    "merges": {"text": "the hippopotamus"},
    "chat": {"tokenizer": "demo-chat"},
    "dataset": {"tokenizer": "demo-chat"},
    "health": {"tokenizer": "protein"},
    "compare": {"text": "The unfriendliness of 12345 cafés 🍓"},
    "lessons": {"lesson": "algorithms"},
}
PRESSED_TWICE = {"merges": "Next", "train": "Next"}

with running_app() as server, sync_playwright() as playwright:
    browser = playwright.chromium.launch(**chromium_options())
    for name in PAGES:
        page = browser.new_context(viewport={"width": 1280, "height": 720}).new_page()
        Visit(page, server.url).open("" if name == "segment" else name, **QUERIES.get(name, {}))
        if name in PRESSED_TWICE:
            page.get_by_role("button", name=PRESSED_TWICE[name], exact=True).dblclick()
        page.wait_for_timeout(4000 if name == "chat" else 1000)
        page.screenshot(path=ROOT / "docs" / "pictures" / f"{name}.png")
