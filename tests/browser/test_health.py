"""The Health page, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.analysis.health.cases import DEFECTS, FOUR_DEFECTS, byte_bpe, check, codes, split

pytestmark = pytest.mark.browser


def finding(visit, code):
    return visit.page.locator(f'[data-testid="finding"][data-code="{code}"]')


def verdict(visit):
    return visit.page.get_by_test_id("verdict")


@pytest.fixture
def defective(visit):
    visit.open("health").upload(("mine.json", FOUR_DEFECTS))
    expect(verdict(visit)).to_contain_text("mine: 2 errors, 2 warnings")
    return visit


def test_the_default_tokenizer_is_healthy_and_offers_no_repair(visit):
    expect(verdict(visit.open("health"))).to_contain_text("demo-bpe is healthy")
    expect(visit.main.get_by_text("Repaired copy")).to_have_count(0)


def test_an_example_opens_on_segment_and_shows_the_loss(defective):
    finding(defective, "missing-bytes").get_by_role("button", name="Open on Segment").click()
    expect(defective.input).to_have_value("the é the")
    expect(defective.main.get_by_text("1 character lost")).to_be_visible()


def test_a_token_opens_on_vocabulary(defective):
    finding(defective, "unreachable-no-merge").get_by_role("button", name="Ġorphan").click()
    expect(defective.page.get_by_test_id("token-card")).to_contain_text("No merge builds it")


def test_many_tokens_are_listed_on_vocabulary(visit):
    (unused,) = [case[2] for case in DEFECTS if case[0] == "byte-fallback-off"]
    visit.open("health").upload(("bytes.json", unused))
    finding(visit, "byte-fallback-off").get_by_role("button", name="List on Vocabulary").click()
    expect(visit.main.get_by_text("256 of 261 tokens")).to_be_visible()


def test_the_download_has_the_chosen_repairs(defective):
    defective.main.get_by_test_id("stCheckbox").get_by_text("Truncation is left").click()
    with defective.settle().page.expect_download() as download:
        defective.main.get_by_role("button", name="Download").click()
    left = codes(check(download.value.path().read_bytes()), "error", "warning")
    assert (download.value.suggested_filename, left) == (
        "mine-repaired.json",
        {"saved-truncation", "unreachable-no-merge"},
    )


def test_the_repaired_copy_joins_the_list_and_is_ready_to_compare(defective):
    defective.main.get_by_role("button", name="Add to my tokenizers").first.click()
    expect(verdict(defective)).to_contain_text("mine repaired: 1 warning")
    expect(defective.settle().switch_to("Compare").views).to_have_count(2)


def test_a_file_that_cannot_encode_opens_here_and_on_vocabulary(visit):
    visit.open("health").upload(("stuck.json", byte_bpe(pre_tokenizer=split("(x|xx)+$"))))
    expect(finding(visit, "cannot-encode")).to_contain_text("backtracks")
    expect(visit.switch_to("Vocabulary").page.get_by_test_id("token-table")).to_contain_text("<eos>")
