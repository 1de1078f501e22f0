"""The Pipeline page."""

import pytest
from playwright.sync_api import expect

from explorer import limits
from tests.tokenizer_files import BUNDLED, hub_path

pytestmark = pytest.mark.browser


def test_the_stages_follow_the_typing(visit):
    stages = visit.open("pipeline", tokenizer="demo-wordpiece").page.get_by_test_id("stage")
    names = ["Added tokens", "Normalizer", "Pre-tokenizer", "Model", "Post-processor", "Decoder"]
    expect(stages.locator(".which b")).to_have_text(names)
    visit.input.fill("Café [MASK]")
    expect(stages.nth(1).locator("del")).to_have_text(["C", "é"])
    expect(stages.nth(1).locator("ins")).to_have_text(["c", "e"])
    expect(stages.nth(2).locator(".output .chip")).to_have_text(["cafe", "[MASK]"])
    expect(stages.nth(4).locator(".is-template")).to_have_text(["[CLS]2", "[SEP]3"])
    expect(stages.last.locator(".output")).to_have_text("cafe [MASK]")


def test_an_empty_and_a_very_long_text(visit):
    page = visit.open("pipeline", tokenizer="demo-bpe").page
    visit.input.fill("word " * 20_000)
    expect(visit.main).to_contain_text(f"the first {limits.PIPELINE_PAGE_CHARS:,} of 100,000 characters")
    visit.input.fill("")
    expect(visit.main).not_to_contain_text("100,000")
    expect(page.get_by_test_id("stage").nth(1)).to_contain_text("This file has no normalizer")


def test_every_bundled_tokenizer_on_a_phone(new_visit):
    visit = new_visit(viewport={"width": 390, "height": 800})
    for name in BUNDLED:
        pipeline = visit.open("pipeline", tokenizer=name).page.get_by_test_id("pipeline")
        expect(pipeline.locator(".chip").first).to_be_visible()
        expect(pipeline.locator(".problem")).to_have_count(0)
        assert visit.main.evaluate("main => main.scrollWidth <= main.clientWidth")


def test_a_loss_past_what_is_shown_is_in_the_verdict(visit):
    pipeline = visit.open("pipeline", tokenizer="char-english").page.get_by_test_id("pipeline")
    visit.input.fill("ab " * 1000)
    expect(visit.main).to_contain_text("of 3,000 characters")
    expect(pipeline).to_contain_text("✓ Decodes back")
    visit.input.press("Control+End")
    visit.page.keyboard.insert_text("é")
    expect(pipeline).to_contain_text("1 character lost")
    expect(pipeline).not_to_contain_text("✓ Decodes back")


@pytest.mark.hub
@pytest.mark.parametrize(("page", "marks"), [("", ".cells .removed:not(.blank)"), ("pipeline", ".running del")])
def test_stripped_marks_can_be_seen(visit, page, marks):
    visit.open(page, text="नमस्ते مُحَمَّد น้ำ").upload(hub_path("bert"))
    expect(visit.main).to_contain_text("7 characters removed")
    drawn = visit.main.locator(marks).all()
    assert len(drawn) == 6 and all(each.bounding_box()["width"] > 5 for each in drawn)
