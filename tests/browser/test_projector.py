"""Stepping at Presentation size on 1280×720, with the keys or a clicker."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

EXPLANATIONS = {
    "demo-bpe": "[data-testid=caption] p:visible",
    "demo-wordpiece": "[data-testid=tries] li:visible >> nth=-1",
    "demo-unigram": "[data-testid=scores]:visible .best",
}
SCORE_PIXELS = "(text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a"


def present(visit, page, **query):
    visit.open(page, **query).page.get_by_text("Presentation size").click()
    expect(visit.main.locator(".presenting").first).to_be_visible()
    return visit.settle()


def step(visit):
    return visit.page.get_by_test_id("step")


@pytest.mark.parametrize(("name", "explanation"), EXPLANATIONS.items())
def test_each_steps_explanation_is_on_screen_without_scrolling(visit, name, explanation):
    present(visit, "merges", tokenizer=name, text="unbelievably")
    for number in (1, 2, 3):
        visit.page.keyboard.press("PageDown")
        expect(step(visit)).to_contain_text(f"Step {number} of")
        expect(visit.page.locator(explanation)).to_be_in_viewport(ratio=1)
        assert visit.main.evaluate("main => main.scrollTop") == 0


def test_unigrams_scores_can_be_read_at_a_projector_and_on_a_phone(new_visit):
    query = {"tokenizer": "demo-unigram", "text": "carelessness"}
    projector = present(new_visit(), "merges", **query)
    phone = new_visit(viewport={"width": 390, "height": 800}).open("merges", **query)
    for visit, least in [(projector, 14), (phone, 11)]:
        score = visit.press("Last step").page.get_by_test_id("lattice").locator(".hot text:last-of-type").first
        assert score.evaluate(SCORE_PIXELS) >= least


@pytest.mark.parametrize("page", ["merges", "train"])
def test_keys_step_wherever_a_click_left_the_focus(visit, page):
    present(visit, page, text="unbelievably").choose("bpe-hello" if page == "train" else "demo-unigram")
    expect(visit.page.get_by_test_id("lattice" if page == "merges" else "training")).to_be_visible()
    for first, last in [("ArrowRight", "PageDown"), ("PageDown", "ArrowRight")]:
        for key in ("Home", first, last, last, "PageUp"):
            visit.page.keyboard.press(key)
        expect(step(visit)).to_have_text(re.compile(r"^\w+ 2 of"))
        visit.page.get_by_text("Presentation size").click()
        visit.settle()


def test_in_the_text_box_arrows_move_the_caret_and_a_clicker_steps(visit):
    visit.open("merges", text="unbelievably").input.click()
    for key in ("PageDown", "ArrowLeft", "PageDown"):
        visit.page.keyboard.press(key)
    expect(step(visit)).to_contain_text("Step 2 of")
    assert visit.input.evaluate("(input) => input.selectionEnd") == len("unbelievably") - 1
