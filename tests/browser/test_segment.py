import json
import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

import explorer
from explorer.tokenizer.sources.bundled import catalog
from tests.browser.app import CLIPBOARD
from tests.browser.joining import ARABIC, MEASURE_JOINING, assert_joined

pytestmark = pytest.mark.browser


def test_the_first_screen_shows_coloured_tokens(visit):
    sample = catalog()["demo-bpe"].sample
    visit.open()
    expect(visit.view).to_have_attribute("data-count", str(explorer.segment("demo-bpe", sample).count))
    expect(visit.view).to_be_in_viewport(ratio=1)
    assert visit.view.text_content() == sample
    fills = visit.view.locator(".t").evaluate_all("all => all.map((t) => getComputedStyle(t).backgroundColor)")
    assert all(left != right for left, right in pairwise(fills))
    expect(visit.page.get_by_text("Decodes back to this text")).to_be_visible()


def test_lost_text_is_marked_and_explained(visit):
    visit.open(tokenizer="char-english").write("café")
    expect(visit.view.locator(".lost")).to_have_text("é")
    expect(visit.main.locator(".notes")).to_contain_text("would fail on this text")
    expect(visit.main.locator(".legend")).to_contain_text("lost")
    visit.page.get_by_text("Decodes to a different text, because of the model").click()
    expect(visit.main.locator(".diff del")).to_have_text("é")


def test_arabic_stays_joined_and_right_to_left(visit):
    visit.open().write(ARABIC)
    expect(visit.view.locator(".several")).to_have_count(5)
    assert_joined(visit.view.evaluate(MEASURE_JOINING))


def test_a_cluster_stays_whole_and_opens_into_its_bytes(visit):
    visit.open().write("👩‍🚀")
    cluster = visit.view.locator(".t")
    expect(cluster).to_have_attribute("data-n", str(explorer.segment("demo-bpe", "👩‍🚀").count))
    cluster.click()
    card = visit.main.locator(".detail")
    expect(card).to_contain_text("U+200D ZERO WIDTH JOINER")
    assert " ".join(card.locator("td:nth-child(4)").all_text_contents()) == "👩‍🚀".encode().hex(" ").upper()
    assert "\ufffd" not in card.text_content()


def test_views_are_linked_and_tokens_are_reached_by_keyboard(visit):
    visit.open(tokenizer="bpe-hello").write("Hello world")
    expect(visit.chips).to_have_text(["31", "29"])
    visit.page.get_by_role("button", name="Bytes").click()
    expect(visit.chips.first).to_have_text("48 65 6C 6C 6F")
    visit.page.get_by_role("button", name="Pieces").click()
    expect(visit.chips).to_have_text(["Hello", "Ġworld"])
    visit.view.locator(".t").last.hover()
    expect(visit.main.locator(".chips .lit")).to_have_text("Ġworld")
    visit.view.focus()
    visit.page.keyboard.press("ArrowRight")
    visit.page.keyboard.press("ArrowRight")
    expect(visit.main.locator(".detail td").first).to_have_text("29")
    expect(visit.main.locator(".detail")).to_contain_text("5–11")


@pytest.mark.parametrize("page", ["Merges", "Vocabulary"])
def test_a_token_card_links_to_other_pages(visit, page):
    visit.open(tokenizer="bpe-hello").write("Hello world")
    visit.view.locator(".t").last.click()
    visit.main.locator(".detail").get_by_role("button", name=page).click()
    expect(visit.page).to_have_url(re.compile(f"/{page.lower()}"))
    expect(visit.main.get_by_text("world").filter(visible=True).first).to_be_visible()


def test_switches(visit):
    visit.open(tokenizer="protein").write("MK-V")
    expect(visit.view).to_have_attribute("data-count", "6")
    expect(visit.view.locator(".special")).to_have_text("-")
    visit.tick("Pad and cut off as the file says")
    expect(visit.view.locator(".padding")).to_have_count(10)
    expect(visit.view).to_have_attribute("data-count", "6")
    visit.tick("Pad and cut off as the file says")
    visit.tick("Add the post-processor's tokens")
    expect(visit.view).to_have_attribute("data-count", "4")
    visit.tick("Add a second text")
    visit.page.get_by_label("Second text", exact=True).fill("AC")
    expect(visit.chips.locator("small")).to_have_text([*"000011"])


def test_typed_specials_as_plain_text_and_visible_spaces(visit):
    visit.open().write("a\u200b <|endoftext|>")
    expect(visit.view.locator(".special")).to_have_count(1)
    visit.tick("Treat typed special tokens as plain text")
    expect(visit.view.locator(".special")).to_have_count(0)
    visit.tick("Show spaces")
    expect(visit.view.locator("i.space")).to_have_count(1)
    expect(visit.view.locator("[data-mark=ZWSP]")).to_be_visible()


def test_truncation_is_marked_on_request(visit):
    config = json.loads(explorer.load("bpe-hello").data)
    config["truncation"] = {"max_length": 2, "stride": 0, "strategy": "LongestFirst", "direction": "Right"}
    visit.open().upload(("short.json", json.dumps(config).encode())).write("Hello world this is")
    expect(visit.view).to_have_attribute("data-count", "4")
    visit.tick("Pad and cut off as the file says")
    expect(visit.view.locator(".cut")).to_have_text([" this", " is"])


def test_decoding_pasted_ids(visit):
    visit.open(tokenizer="bpe-hello").page.get_by_text("Decode ids").click()
    field = visit.page.get_by_role("textbox", name="Ids", exact=True)
    field.fill("[31, 77]")
    field.press("Enter")
    expect(visit.messages).to_contain_text("Not in this vocabulary: 77")
    field.fill("[31, 30]")
    field.press("Enter")
    visit.page.get_by_role("button", name="Use as the text").click()
    expect(visit.input).to_have_value("Hello test")
    expect(visit.view).to_have_text("Hello test")


def test_copying_and_downloading(new_visit):
    visit = new_visit(permissions=CLIPBOARD).open(tokenizer="char-english").write("=a & b?")
    ids = explorer.segment("char-english", "=a & b?").ids
    assert visit.copy("ids") == str(ids)
    expect(visit.page.get_by_text("Ids copied")).to_be_visible()
    assert json.loads(visit.open_save_menu().download("Download JSON").path().read_bytes())["ids"] == ids
    assert b'"piece"' in visit.open_save_menu().download("Download CSV").path().read_bytes()

    assert "text=" not in visit.page.url
    friend = new_visit()
    friend.page.goto(visit.copy("a link"))
    expect(friend.input).to_have_value("=a & b?")
    expect(friend.selected).to_have_value("char-english")


def test_an_opened_file_keeps_its_line_ends_through_edits_and_undo(visit):
    visit.open().open_text_file("one\r\ntwö\r\nthree".encode("utf-8-sig"))
    expect(visit.view).to_have_attribute("data-chars", "15")
    visit.input.evaluate("(input) => { input.focus(); input.setSelectionRange(7, 7); }")
    visit.page.keyboard.type("!")
    expect(visit.view).to_have_attribute("data-chars", "16")
    assert visit.view.text_content() == "one\r\ntwö!\r\nthree"

    visit.page.keyboard.press("ControlOrMeta+a")
    visit.page.keyboard.press("Delete")
    expect(visit.view).to_have_attribute("data-chars", "0")
    visit.page.keyboard.press("ControlOrMeta+z")
    expect(visit.view).to_have_attribute("data-chars", "16")
    assert visit.view.text_content() == "one\r\ntwö!\r\nthree"

    visit.open_text_file("twö".encode("utf-16"))
    expect(visit.page.get_by_text("not UTF-8")).to_be_visible()
    expect(visit.view).to_have_attribute("data-chars", "16")
