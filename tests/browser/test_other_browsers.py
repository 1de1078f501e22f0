"""Each page, typing, the clipboard and Arabic, in Firefox and WebKit. Then browsers and hosts with other colours."""

import json
import time

import pytest
from playwright.sync_api import expect

import explorer
from explorer.ui.navigation import PAGES
from tests.browser import engines
from tests.browser.joining import ARABIC, MEASURE_JOINING, assert_joined

pytestmark = pytest.mark.browser

CONTROL = "\ue009"
# The elements that match, in the page or in a component's shadow root.
ALL = """((selector) => [document, ...[...document.querySelectorAll("*")].map((each) => each.shadowRoot)]
  .flatMap((root) => (root ? [...root.querySelectorAll(selector)] : [])))"""
SHOWN_BY = {
    "chat": ".cells .by-template",
    "dataset": "[data-testid=total]",
    "segment": ".t",
    "pipeline": "[data-testid=stage] code",
    "merges": "[data-testid=pieces] bdi",
    "train": "[data-testid=training] .t",
    "vocabulary": "[data-testid=chart] [data-tip]",
    "health": "[data-testid=verdict]",
    "compare": ".several-panels .t",
    "lessons": "[data-testid=lesson-question]",
}
VIEW, INPUT = "[data-testid=token-view]", "[data-testid=text-input]"


@pytest.fixture(scope="module", params=[engines.firefox, engines.webkit])
def browser(request):
    with request.param() as started:
        yield started


def find(selector):
    return f"{ALL}({json.dumps(selector)})"


def wait_for(browser, expression):
    deadline = time.monotonic() + 40
    while not (value := browser.run(expression)):
        assert time.monotonic() < deadline, browser.run("document.body.innerText")
        time.sleep(0.1)
    return value


def click(browser, selector):
    box = wait_for(browser, f"{find(selector)}[0]?.getBoundingClientRect().toJSON()")
    move = {"type": "pointerMove", "x": int(box["x"] + box["width"] / 2), "y": int(box["y"] + box["height"] / 2)}
    presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
    browser.perform({"type": "pointer", "id": "mouse", "actions": [move, *presses]})


def press(browser, keys, held=""):
    strokes = [(kind, key) for key in keys for kind in ("keyDown", "keyUp")]
    strokes = [("keyDown", held), *strokes, ("keyUp", held)] if held else strokes
    browser.perform({"type": "key", "id": "keys", "actions": [{"type": kind, "value": key} for kind, key in strokes]})


def wait_for_text(browser, text):
    wait_for(browser, f"{find(VIEW)}[0]?.textContent === {json.dumps(text)}")


@pytest.mark.parametrize("page", PAGES)
def test_each_page_draws(browser, app_url, page):
    browser.open(f"{app_url}/{page}?tokenizer=demo-bpe&tokenizer=protein&text=Hello+world")
    wait_for(browser, f"{find(SHOWN_BY[page])}.some((each) => each.getBoundingClientRect().width > 0)")
    assert browser.run(f"{find('[data-testid=stException], .message.error')}.length") == 0


def test_typing_copying_pasting_and_undoing(browser, app_url):
    browser.open(f"{app_url}/?tokenizer=bpe-hello&text=Hello")
    wait_for_text(browser, "Hello")
    click(browser, INPUT)
    press(browser, " world")
    wait_for_text(browser, "Hello world")
    assert browser.run(f"new Set({find(f'{VIEW} .t')}.map((t) => getComputedStyle(t).backgroundColor)).size") == 2

    for action, pasted in {"ids": "[31, 29]", "link": f"{app_url}/?tokenizer=bpe-hello&text=Hello+world"}.items():
        click(browser, ".saving summary")
        click(browser, f"[data-action={action}]")
        wait_for(browser, f"{find('.flash')}[0].textContent.toLowerCase().includes('{action} copied')")
        click(browser, INPUT)
        press(browser, "av", held=CONTROL)
        wait_for_text(browser, pasted)
        press(browser, "z", held=CONTROL)
        wait_for_text(browser, "Hello world")


def test_arabic_stays_joined_and_right_to_left(browser, app_url):
    browser.open(f"{app_url}/?tokenizer=demo-bpe&text={ARABIC}")
    wait_for(browser, f"{find(VIEW)}[0]?.dataset.chars === '5'")
    assert_joined(browser.run(f"({MEASURE_JOINING})({find(VIEW)}[0])"))


@pytest.mark.parametrize(
    ("name", "look"), [("demo-bpe", "byte"), ("demo-wordpiece", "unknown"), ("char-english", "lost")]
)
def test_a_tokens_line_is_drawn(browser, app_url, name, look):
    browser.open(f"{app_url}/?tokenizer={name}&text=語")
    assert wait_for(browser, f"{find(f'.t.{look}')}.map((t) => getComputedStyle(t).textDecorationLine).pop()") != "none"


@pytest.mark.parametrize("has_light_dark", [True, False])
def test_tokens_have_their_colours_in_colabs_themes_with_and_without_light_dark(visit, has_light_dark):
    html = explorer.segment("bpe-hello", "Hello world")._repr_html_()
    assert "light-dark(" in html
    looks = {}
    for theme in ("light", "dark"):
        shown = html if has_light_dark else html.replace("light-dark(", "unheard-of(")
        visit.page.set_content(f'<html theme="{theme}"><body>{shown}')
        token = visit.view.locator(".t").first
        expect(token).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")
        looks[theme] = token.evaluate("(t) => ['color', 'backgroundColor'].map((name) => getComputedStyle(t)[name])")
    assert all(light != dark for light, dark in zip(looks["light"], looks["dark"], strict=True))
