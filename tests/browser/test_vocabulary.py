"""The Vocabulary page, in a real browser."""

import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.tokenizer_files import BUNDLED, bpe, tokenizer_file

pytestmark = pytest.mark.browser


def rows(visit):
    return visit.page.get_by_test_id("token-table").locator("tr[data-action]")


def card(visit):
    return visit.page.get_by_test_id("token-card")


def charts(visit):
    return visit.main.get_by_test_id("chart")


def search(visit, text):
    visit.main.get_by_label("Search", exact=True).fill(text)


@pytest.mark.parametrize("name", BUNDLED)
def test_every_section_draws_for_a_bundled_tokenizer(visit, name):
    visit.open("vocabulary", tokenizer=name)
    expect(charts(visit)).to_have_count(3)
    expect(card(visit)).to_be_visible()
    for section in visit.main.get_by_role("radio").all()[1:]:
        section.click()
        visit.settle()
        expect(charts(visit).first.locator("[data-tip]").first).to_be_attached()
    expect(visit.messages).to_have_count(0)


def test_a_click_on_a_chart_filters_the_table_until_it_is_cleared(visit):
    visit.open("vocabulary", tokenizer="bpe-hello")
    expect(rows(visit)).to_have_count(32)
    visit.click_bar("special")
    expect(rows(visit)).to_have_text([re.compile("endoftext")])
    visit.main.get_by_role("button", name="Show all").click()
    expect(rows(visit)).to_have_count(32)
    visit.settle()
    visit.click_bar("single byte")
    expect(rows(visit)).to_have_count(13)
    visit.click_bar("special", modifiers=["Shift"])
    expect(rows(visit)).to_have_count(14)
    visit.click_bar("special")
    expect(rows(visit)).to_have_count(1)
    visit.click_bar("special")
    expect(rows(visit)).to_have_count(32)


def test_a_mark_shows_its_figures_under_the_pointer(visit):
    visit.open("vocabulary", tokenizer="bpe-hello").main.locator('[data-tip^="single byte:"]').hover()
    expect(visit.main.locator(".tip:visible")).to_have_text("single byte: 13 tokens, 40.6%")


def test_search_then_open_a_token_and_follow_its_merges_by_keyboard(visit):
    visit.open("vocabulary", tokenizer="bpe-hello")
    search(visit, "tes")
    expect(rows(visit)).to_have_count(2)
    visit.page.get_by_label("Open token 30").press("Enter")
    expect(card(visit)).to_contain_text("20 74 65 73 74")
    expect(visit.page.get_by_label("Open token 30")).to_be_focused()
    card(visit).get_by_role("button", name="Ġtes 26").click()
    expect(card(visit)).to_contain_text("Builds 1 token")


def test_a_bad_regex_says_why_and_the_next_one_works(visit):
    visit.open("vocabulary", tokenizer="bpe-hello")
    visit.main.get_by_role("combobox").click()
    visit.page.get_by_role("option", name="Regex").click()
    search(visit, "(")
    expect(visit.messages).to_contain_text("not a valid regex")
    search(visit, "^H.+o$")
    expect(rows(visit)).to_have_text([re.compile("Hello")])


def test_the_table_has_one_page_and_a_download_has_them_all(visit):
    visit.open("vocabulary", tokenizer="char-english")
    expect(rows(visit)).to_have_count(50)
    visit.main.get_by_role("button", name="Next").click()
    expect(rows(visit)).to_have_count(25)
    visit.main.get_by_role("button", name="Download").last.click()
    with visit.page.expect_download() as download:
        visit.page.get_by_role("button", name="Parquet").click()
    assert list(pd.read_parquet(download.value.path()).id) == list(range(75))


def test_a_token_on_segment_opens_here(visit):
    visit.open(tokenizer="bpe-hello")
    visit.view.get_by_text("Hello").click()
    visit.main.get_by_role("button", name="Vocabulary").click()
    expect(card(visit)).to_contain_text("48 65 6C 6C 6F")


def test_tokens_stay_text(visit):
    hostile = ['"><img src=//x.invalid/a>', "![](//x.invalid/b)", "$x$"]
    visit.open("vocabulary").upload(("odd.json", tokenizer_file(bpe(hostile))))
    expect(rows(visit)).to_have_count(3)
    expect(card(visit)).to_contain_text('"><img·src=//x.invalid/a>')
    visit.main.get_by_role("radio", name="Longest").click()
    expect(charts(visit).first).to_contain_text("![](//x.invalid/b)")


def test_the_default_search_takes_a_range_of_ids_and_the_csv_has_plain_bytes(visit):
    search(visit.open("vocabulary", tokenizer="demo-bpe"), "100-120")
    expect(rows(visit)).to_have_count(21)
    visit.main.get_by_role("button", name="Download").last.click()
    table = pd.read_csv(visit.download(re.compile("^CSV")).path(), dtype=str)
    assert list(table.id) == [str(each) for each in range(100, 121)]
    assert all(bytes.fromhex(each) for each in table.bytes)
