"""The Merges page, and the same stepper in a notebook's HTML."""

import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

import explorer
from explorer.analysis.trace.first_merges import first_merges
from tests.tokenizer_files import BUNDLED

pytestmark = pytest.mark.browser

HELLO = {"tokenizer": "bpe-hello", "text": "Hello world this is a test"}


def expect_pieces(page, pieces):
    expect(page.get_by_test_id("pieces").locator("bdi:visible")).to_have_text(pieces.split())


def caption(page):
    return page.get_by_test_id("caption").locator("p:visible")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def chosen_word(page):
    return page.get_by_test_id("words").locator("[aria-pressed=true]")


def test_stepping_needs_no_server(visit):
    page, sent = visit.page, []
    page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    visit.open("merges", **HELLO)
    button(page, "·test").click()
    expect_pieces(page, "· t e s t")
    expect(page.locator(".pair > :visible")).to_have_text(["2", "no merge", "4", "no merge"])
    expect(caption(page)).to_contain_text("· + t has the lowest rank, 2")
    page.wait_for_timeout(600)
    sent.clear()

    button(page, "Next").click()
    expect_pieces(page, "·t e s t")
    page.keyboard.press("ArrowRight")
    button(page, "Raw").click()
    expect_pieces(page, "Ġt es t")
    button(page, "Last step").click()
    expect_pieces(page, "Ġtest")
    expect(caption(page)).to_contain_text("BPE stops: 1 token")
    button(page, "Back").click()
    expect_pieces(page, "Ġtes t")
    page.get_by_role("slider", name="Step").fill("1")
    expect_pieces(page, "Ġt e s t")
    button(page, "First step").click()
    button(page, "Play").click()
    expect(page.get_by_test_id("step")).to_have_text("Step 4 of 4")
    expect(button(page, "Play")).to_be_visible()
    assert not sent


def test_keys_work_at_once_and_a_rerun_keeps_the_step(visit):
    page = visit.open("merges", **HELLO).page
    expect(chosen_word(page)).to_have_text("·world")
    page.keyboard.press("ArrowRight")
    expect(page.get_by_test_id("step")).to_have_text(re.compile("Step 1 of"))
    page.get_by_text("Presentation size").click()
    expect(page.locator(".presenting .stepper")).to_be_visible()
    expect(page.get_by_test_id("step")).to_have_text(re.compile("Step 1 of"))
    chosen_word(page).press("ArrowDown")
    expect(chosen_word(page)).to_have_text("·this")


def test_the_whole_text_ends_in_its_tokens_and_follows_typing(visit):
    page = visit.open("merges", **HELLO).page
    button(page, "Whole text").click()
    expect(caption(page)).to_contain_text("This pair occurs 2 times, and the leftmost goes first")
    page.keyboard.press("End")
    expect_pieces(page, "Hello ·world ·this ·is ·a ·test")
    visit.input.fill("Hell")
    expect_pieces(page, "H e l l")
    visit.input.fill("")
    expect(page.get_by_test_id("stepper")).to_contain_text("Type some text")


def test_the_tree_grows_and_downloads(visit):
    page = visit.open("merges", tokenizer="bpe-hello", text=" test").page
    nodes = page.get_by_test_id("merge-tree").locator(".node:visible")
    expect(nodes).to_have_count(5)
    button(page, "Next").click()
    expect(nodes).to_have_count(6)
    with page.expect_download() as download:
        button(page, "Download SVG").click()
    drawing = ElementTree.parse(download.value.path())
    assert [text.text for text in drawing.iter("{http://www.w3.org/2000/svg}text")] == [*"·test", "·t", "2"]


def test_a_token_on_the_segment_page_opens_its_word_far_into_a_text(visit):
    page = visit.open(tokenizer="bpe-hello", text="Hello world " * 30 + "this is a test").page
    visit.view.get_by_text("this").click()
    button(page, "Merges").click()
    expect(chosen_word(page)).to_have_text("·this")
    expect(visit.main).to_contain_text("Passage 2 of 2")
    page.get_by_role("spinbutton", name="Passage").fill("1")
    page.keyboard.press("Enter")
    expect(button(page, "Hello")).to_be_visible()


def test_a_very_long_word_is_shown_in_parts(visit):
    page = visit.open("merges", tokenizer="demo-bpe").page
    visit.input.fill("thereandback" * 9000)
    expect(page.get_by_test_id("stepper")).to_contain_text("shown in parts")
    button(page, "Last step").click()
    expect(caption(page)).to_contain_text("BPE stops")


def test_first_merges_and_the_table(visit):
    page = visit.open("merges", **HELLO).page
    counts = first_merges("bpe-hello", HELLO["text"]).counts
    page.get_by_role("tab", name="First N merges").click()
    view = visit.views.filter(visible=True)
    expect(view).to_have_attribute("data-count", str(counts[9]))
    page.get_by_role("slider", name=re.compile("first N")).press("ArrowLeft")
    expect(view).to_have_attribute("data-count", str(counts[8]))
    expect(page.get_by_test_id("chart")).to_be_visible()

    page.get_by_role("tab", name="Merge table").click()
    expect(visit.main).to_contain_text("18 merges")
    page.get_by_label("Search the merges").fill("tes")
    expect(visit.main).to_contain_text("2 merges")
    with page.expect_download() as download:
        button(page, "Download CSV").click()
    assert download.value.path().read_text("utf-8").count("Ġtes") == 3


def test_wordpiece_and_unigram(visit):
    page = visit.open("merges", tokenizer="demo-wordpiece", text="unbelievably").page
    button(page, "Next").click()
    expect(page.get_by_test_id("tries").locator("li:visible").first).to_have_text("✗ unbelievably")
    expect(page.get_by_test_id("tries").locator("li:visible").last).to_have_text("✓ un")

    visit.open("merges", tokenizer="demo-unigram", text="carelessness")
    button(page, "Last step").click()
    expect(page.get_by_test_id("lattice").locator(".hot text:first-of-type")).to_have_text(["less", "ness", "·care"])
    expect(page.get_by_test_id("scores").filter(visible=True).locator("tr")).to_have_count(6)


def test_every_bundled_tokenizer_steps_to_the_librarys_tokens_on_a_phone(new_visit):
    visit = new_visit(viewport={"width": 390, "height": 800})
    for name in BUNDLED:
        page = visit.open("merges", tokenizer=name).page
        assert visit.main.evaluate("main => main.scrollWidth <= main.clientWidth")
        button(page, "Whole text").click()
        page.keyboard.press("End")
        count = explorer.segment(name, visit.input.input_value(), add_special_tokens=False).count
        expect(page.get_by_test_id("pieces").locator("bdi:visible")).to_have_count(count)


def test_the_stepper_works_in_a_notebook_page(visit):
    visit.page.set_content(explorer.trace("bpe-hello", " test")._repr_html_())
    button(visit.page, "Next").click()
    visit.page.keyboard.press("ArrowRight")
    expect_pieces(visit.page, "·t es t")


def test_any_number_of_first_merges_can_be_typed(visit):
    text = "the quick brown fox"
    box = visit.open("merges", text=text).press("First N merges", "tab").main.get_by_role("spinbutton", name="N")
    box.fill("229")
    box.press("Enter")
    expect(visit.main.get_by_test_id("stSlider").filter(visible=True)).to_contain_text("229")
    count = first_merges("demo-bpe", text).counts[229]
    expect(visit.views.filter(visible=True)).to_have_attribute("data-count", str(count))


def test_the_table_finds_a_pair_as_it_shows_it(visit):
    search = visit.open("merges", **HELLO).press("Merge table", "tab").page.get_by_label("Search the merges")
    for query in ("·t es", " t es", "Ġt es"):
        search.fill("")
        expect(visit.main.get_by_text("18 merges")).to_be_visible()
        search.fill(query)
        expect(visit.main.get_by_text("1 merge", exact=True)).to_be_visible()
