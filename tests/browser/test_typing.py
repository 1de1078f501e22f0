"""No lost key, moved caret or stale result, whatever the typist or the server does."""

import re

import pytest
from playwright.sync_api import expect

import explorer
from explorer import limits
from tests.browser.app import OVERLONG_TEXT, free_port, running_app

pytestmark = pytest.mark.browser


def shows(visit, text):
    expect(visit.view).to_have_attribute("data-chars", str(len(text)))
    expect(visit.view).to_have_attribute("data-count", str(explorer.segment("demo-bpe", text).count))
    assert visit.input.input_value() == text


def put_caret(visit, position):
    visit.input.evaluate("(input, at) => { input.focus(); input.setSelectionRange(at, at); }", position)


def test_fast_typing_in_the_middle_then_undo(visit):
    visit.open().write("😀 before after")
    classes = visit.view.locator(".t").evaluate_all("all => all.slice(0, 2).map((t) => t.className)")
    put_caret(visit, 9)
    typed = " the quick brown 🦊 jumps" * 4
    visit.page.keyboard.type(typed)
    shows(visit, f"😀 before{typed} after")
    assert visit.view.text_content() == f"😀 before{typed} after"
    assert visit.view.locator(".t").evaluate_all("all => all.slice(0, 2).map((t) => t.className)") == classes
    visit.page.keyboard.press("ControlOrMeta+z")
    undone = visit.input.input_value()
    assert len(undone) < len(f"😀 before{typed} after")
    shows(visit, undone)


def test_composition_with_an_input_method(visit):
    visit.open().write("ab")
    put_caret(visit, 1)
    session = visit.page.context.new_cdp_session(visit.page)
    for composing in ("n", "に", "にほ"):
        session.send("Input.imeSetComposition", {"text": composing, "selectionStart": 1, "selectionEnd": 1})
        expect(visit.view).to_have_text(f"a{composing}b")
    session.send("Input.insertText", {"text": "日本"})
    visit.page.keyboard.type("!")
    shows(visit, "a日本!b")


def test_typing_through_the_reruns_of_another_page(visit):
    visit.open("pipeline").input.fill("")
    visit.input.press_sequentially("one two", delay=340)
    visit.page.keyboard.type(" three")
    visit.switch_to("Segment")
    shows(visit, "one two three")


def test_a_million_characters_can_be_pasted_scrolled_and_edited(visit):
    text = "".join(f"line {number} of a long text, with more words to fill it\n" for number in range(20_000))
    assert len(text) > 1_000_000
    visit.open().paste(text)
    shows(visit, text)
    for fraction, expected in [(0, "line 0 of"), (0.5, re.compile(r"line 10\d{3} of")), (1, "line 19999 of")]:
        visit.view.evaluate("(view, at) => (view.scrollTop = at * (view.scrollHeight - view.clientHeight))", fraction)
        expect(visit.view).to_contain_text(expected)
        assert visit.view.locator(".t").count() < 3000
    put_caret(visit, 500_000)
    visit.page.keyboard.type("XYZ")
    shows(visit, text[:500_000] + "XYZ" + text[500_000:])
    expect(visit.view).to_contain_text("XYZ")


def test_a_reply_that_comes_between_a_scroll_and_its_event_does_not_undo_it(visit):
    visit.page.add_init_script("""window.WebSocket = class extends WebSocket {
      constructor(url, protocols) {
        super(url, protocols);
        if (this.url.endsWith("typing")) this.addEventListener("message", () => window.onReply?.());
      }
    }""")
    visit.open().paste("".join(f"<{number}> and some words\n" for number in range(5000)))
    expect(visit.view).to_contain_text("<4999>")
    visit.view.evaluate("""(view) => {
      window.onReply = () => { view.scrollTop = 0; window.onReply = null; };
      view.scrollTop = view.scrollHeight / 2;
    }""")
    expect(visit.view).to_contain_text("<0>")


def test_scrolling_by_wheel_passes_every_line(visit):
    visit.open().write("".join(f"<{number}> and some words\n" for number in range(400)))
    visit.view.evaluate("(view) => (view.scrollTop = 0)")
    visit.view.hover()
    seen = []
    top_line = """(view) => {
      const cells = [...view.querySelectorAll(".t")];
      const first = cells.findIndex((t) => t.offsetTop >= view.scrollTop);
      return +cells.slice(first).map((t) => t.textContent).join("").match(/<(\\d+)>/)?.[1];
    }"""
    expect(visit.view).to_contain_text("<0>")
    for _ in range(25):
        visit.page.mouse.wheel(0, 100)
        visit.page.wait_for_timeout(150)
        seen.append(visit.view.evaluate(top_line))
    assert seen == sorted(seen) and 40 < seen[-1] < 90


def test_text_over_the_limit_is_refused_and_kept(visit):
    visit.open().paste(OVERLONG_TEXT)
    expect(visit.page.get_by_text("over the limit")).to_be_visible()
    assert visit.input.evaluate("(input) => input.value.length") == limits.TEXT_CHARS + 1
    visit.paste("short")
    shows(visit, "short")


def test_the_text_outlives_the_server(new_visit):
    port = free_port()
    with running_app(port=port) as server:
        visit = new_visit(server.url).open().write("kept")
    expect(visit.page.get_by_text("The server is not answering")).to_be_visible()
    visit.paste("kept, and more")
    with running_app(port=port):
        expect(visit.view).to_have_attribute("data-chars", "14", timeout=90_000)
        shows(visit, "kept, and more")
        expect(visit.page.get_by_text("The server is not answering")).to_be_hidden()
