"""Each tab owns its text and choices, and nothing replaces typed text without a way back."""

import re

import pytest
from playwright.sync_api import expect

import explorer
from explorer import limits
from explorer.tokenizer.sources.bundled import catalog
from tests.analysis.health.cases import FOUR_DEFECTS
from tests.browser.app import Visit, free_port, running_app
from tests.tokenizer_files import bundled_path

pytestmark = pytest.mark.browser

HELLO = ("mine.json", bundled_path("bpe-hello").read_bytes())


def second_tab(visit):
    return Visit(visit.page.context.new_page(), visit.url)


def decode(visit, ids):
    visit.page.get_by_text("Decode ids").click()
    visit.page.get_by_role("textbox", name="Ids", exact=True).fill(str(ids))
    visit.page.keyboard.press("Enter")
    return visit.settle()


def test_a_link_in_a_second_tab_leaves_the_first_alone_and_both_have_the_uploads(visit):
    visit.open().upload(HELLO).write("Hello this is").tick("Show spaces")
    other = second_tab(visit).open(tokenizer="protein", text="MKV")
    assert "mine" in other.tokenizer_names()
    for tab, name, text in [(visit, "mine", "Hello this is"), (other, "protein", "MKV")] * 2:
        expect(tab.reload().input).to_have_value(text)
        expect(tab.selected).to_have_value(name)
    expect(visit.view.locator("i.space")).to_have_count(2)


def test_a_duplicated_tab_starts_as_a_copy_and_goes_its_own_way(visit):
    visit.open().write("the original")
    with visit.page.expect_popup() as opened:  # which, like a duplicate, gets a copy of the tab's storage
        visit.page.evaluate("open(location.href)")
    twin = Visit(opened.value, visit.url)
    expect(twin.input).to_have_value("the original")
    twin.settle().choose("protein").write("MKV")
    expect(visit.switch_to("Pipeline").input).to_have_value("the original")
    expect(visit.reload().selected).to_have_value("demo-bpe")


def by_health(visit):
    visit.switch_to("Health").page.locator("[data-code=missing-bytes]").get_by_text("Open on Segment").click()


def by_decode(visit):
    decode(visit, explorer.segment(explorer.load(FOUR_DEFECTS), "the").ids).press("Use as the text")


def by_link(visit):
    visit.open(text="from a link")


def by_file(visit):
    visit.open_text_file(b"from a file")


@pytest.mark.parametrize("replace", [by_health, by_decode, by_link, by_file])
def test_a_text_that_is_replaced_can_be_brought_back_even_after_a_reload(visit, replace):
    visit.open().upload(("mine.json", FOUR_DEFECTS)).write("my homework")
    replace(visit)
    expect(visit.input).not_to_have_value("my homework")
    visit.reload().press("Undo: bring it back")
    expect(visit.input).to_have_value("my homework")
    expect(visit.view).to_have_attribute("data-chars", "11")
    expect(visit.page.get_by_text("was put aside")).to_be_hidden()


def test_a_sample_is_replaced_without_a_word(visit):
    visit.open().choose("protein")
    expect(visit.input).to_have_value(catalog()["protein"].sample)
    expect(visit.open(text="MKV").page.get_by_text("was put aside")).to_be_hidden()


def test_decoded_text_keeps_its_outer_line_breaks_and_gains_no_escapes(visit):
    half_an_emoji = explorer.segment("demo-bpe", "😀").ids[:2]
    line_break = explorer.segment("demo-bpe", "\n").ids
    decode(visit.open(), [*line_break, *half_an_emoji, *line_break])
    shown = visit.page.get_by_test_id("decoded").text_content()
    assert shown.startswith("\n\\xf0\\x9f") and shown.endswith("\n")
    expect(visit.press("Use as the text").input).to_have_value("\n\ufffd\n")


def test_a_second_text_over_its_limit_is_refused_and_kept(visit):
    second = visit.open().tick("Add a second text").page.get_by_label("Second text", exact=True)
    second.fill("a" * (limits.SECOND_TEXT_CHARS + 1))
    expect(visit.main.get_by_role("alert")).to_contain_text(f"limit of {limits.SECOND_TEXT_CHARS:,}")
    assert len(second.input_value()) == limits.SECOND_TEXT_CHARS + 1


def test_vocabulary_keeps_its_search_and_chart_filter_through_a_page_switch_and_a_reload(visit):
    rows = visit.open("vocabulary", tokenizer="bpe-hello").page.get_by_test_id("token-table").locator("[data-action]")
    expect(rows).to_have_count(32)
    visit.click_bar("single byte")
    expect(rows).to_have_count(13)
    visit.main.get_by_label("Search", exact=True).fill("t")
    expect(rows).to_have_count(1)
    for come_back in (lambda: visit.switch_to("Segment").switch_to("Vocabulary"), visit.reload):
        expect(come_back().main.get_by_label("Search", exact=True)).to_have_value("t")
        expect(rows).to_have_count(1)
    visit.click_bar("special")
    expect(rows).to_have_text([re.compile("endoftext")])


def test_merges_keeps_its_word_through_a_change_of_tokenizer(visit):
    word = visit.open("merges", text="one little yellow house").page.get_by_test_id("words")
    visit.press("·yellow")
    for name in ("demo-wordpiece", "demo-unigram", "demo-bpe"):
        visit.choose(name)
        expect(word.locator("[aria-pressed=true]")).to_have_text(re.compile("^·?yellow$"))


def test_a_corpus_typed_on_train_outlasts_a_click_on_the_menu(visit):
    box = visit.open("train").pick("Corpus", "Type your own").main.get_by_role("textbox", name="Text to learn from")
    box.fill("not confirmed with Enter")
    visit.switch_to("Segment").switch_to("Train")
    expect(box).to_have_value("not confirmed with Enter")


@pytest.mark.hub
def test_lessons_keep_the_choice_of_gpt2(visit):
    visit.open("lessons", lesson="code").press("GPT-2", "radio").switch_to("Segment").switch_to("Lessons")
    expect(visit.main.locator(".heading .name").first).to_have_text("gpt2")
    expect(visit.reload().main.locator(".heading .name").first).to_have_text("gpt2")


def test_after_a_restart_a_lost_upload_is_named_until_it_is_added_again(new_visit):
    port = free_port()
    with running_app(port=port) as server:
        visit = new_visit(server.url).open().upload(HELLO).write("Hello world")
    with running_app(port=port):
        expect(visit.messages.filter(has_text="no longer has: mine")).to_be_visible(timeout=90_000)
        missing = visit.settle().messages.filter(has_text="“mine” is not loaded here")
        expect(missing).to_contain_text("the selected tokenizer is demo-bpe")
        expect(visit.input).to_have_value("Hello world")
        expect(visit.input).to_be_focused()
        expect(visit.upload(HELLO).chips).to_have_text(["31", "29"])
        expect(missing).to_have_count(0)
