import pytest
from playwright.sync_api import expect

import explorer

pytestmark = pytest.mark.browser

NAMES = ["demo-bpe", "demo-wordpiece", "char-english"]


def test_panels_follow_the_keys_and_light_the_same_characters(visit):
    visit.open("compare", tokenizer=NAMES).write("The dog")
    visit.page.keyboard.type(" é")
    for view, count in zip(visit.views.all(), explorer.compare(NAMES, "The dog é").summary.tokens, strict=True):
        expect(view).to_have_attribute("data-chars", "9")
        expect(view).to_have_attribute("data-count", str(count))
    expect(visit.main.locator(".heading").last).to_contain_text("1 character lost")
    visit.view.locator(".t").first.hover()
    expect(visit.views.last.locator(".lit")).to_have_text([*"The"])


def test_disagreements_can_be_stepped_through(visit):
    text = "the unfriendliness of " + "the " * 2000 + "unfriendliness"
    spans = explorer.compare(NAMES[:2], text).disagreements
    visit.open("compare", tokenizer=NAMES[:2]).write(text)
    for button, number in [("Next", 1), ("Next", 2), ("Previous", 1), ("Previous", len(spans))]:
        visit.page.get_by_role("button", name=f"{button} disagreement").click()
        expect(visit.main.locator(".status")).to_have_text(f"Disagreement {number} of {len(spans)}")
        spotlit = visit.views.last.locator(".spotlit")
        assert "".join(spotlit.all_text_contents()) == text[slice(*spans[number - 1])]
        expect(spotlit.first).to_be_in_viewport()
