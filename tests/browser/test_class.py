"""Several visitors on one server."""

import sys

import pytest
from playwright.sync_api import expect

from tests.browser.app import Visit, running_app
from tests.tokenizer_files import SLOW_REGEX_FILE, SLOW_REGEX_TEXT, bundled_path

pytestmark = pytest.mark.browser

MEGABYTE_FILE = bundled_path("bpe-hello").read_bytes().ljust(2**20)
SMALL_SERVER = "from explorer import limits; limits.ALL_VISITORS_BYTES = 2 * limits.MB; import explorer.cli.__main__"


def test_one_visitors_slow_tabs_do_not_hold_up_anothers_page(new_visit):
    with running_app() as server:
        other = new_visit(server.url).open(text="warm").switch_to("Pipeline")
        slow = new_visit(server.url).open().upload(("slow.json", SLOW_REGEX_FILE))
        tabs = [Visit(slow.page.context.new_page(), server.url).open("pipeline") for _ in range(3)]
        for number, tab in enumerate(tabs):
            tab.paste(SLOW_REGEX_TEXT + "b" * number)
        other.input.fill("not kept waiting")
        expect(other.page.get_by_test_id("stage").last).to_contain_text("waiting")
        assert not any(tab.messages.count() for tab in tabs)


def test_a_full_server_makes_room_at_the_cost_of_whoever_left_first_and_tells_them(new_visit):
    with running_app(command=[sys.executable, "-c", SMALL_SERVER]) as server:
        first, second, third = (new_visit(server.url).open() for _ in range(3))
        for visit in (first, second):
            visit.upload(("mine.json", MEGABYTE_FILE)).write("Hello world")
        expect(third.upload(("late.json", MEGABYTE_FILE)).messages).to_contain_text("The server is full")
        for visit in (first, second):
            visit.page.goto("about:blank")
        expect(third.press("Dismiss").upload(("late.json", MEGABYTE_FILE)).selected).to_have_value("late")

        expect(first.open().messages.first).to_contain_text("let go of your files: mine")
        expect(first.input).to_have_value("Hello world")
        expect(second.open().chips).to_have_text(["31", "29"])
        expect(second.messages).to_have_count(0)
