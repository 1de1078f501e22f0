"""What holds on all pages alike."""

import json

import pytest
from playwright.sync_api import expect

from explorer.paths import ROOT
from explorer.ui.navigation import GROUPS, PAGES
from tests.tokenizer_files import BUNDLED, added, bpe, tokenizer_file

pytestmark = pytest.mark.browser

AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
SECTIONS = ["Vocabulary", "Corpus", "Languages", "Verify"]
HOSTILE = [
    "<img src=x onerror=window.hacked=1>",
    "![](http://outside.example/a.png)",
    "**bold**",
    "$x$",
    "\x1b[31m",
    "=1+1",
    "</script>",
]
# Anything of the user's that was taken for markup, in the page or in a component's shadow root.
MARKUP = "img[src=x], img[src*='outside.example'], a[href*='outside.example'], .katex, strong:text-is('bold')"


def views_of(visit, page):
    """Open a page, and each of its sections in turn."""
    yield visit.open(page)
    for section in SECTIONS if page == "compare" else []:
        visit.main.get_by_role("tab", name=section).click()
        yield visit.settle()


def errors(visit):
    return visit.messages.and_(visit.page.get_by_role("alert")).all_text_contents() + visit.faults()


@pytest.mark.parametrize("page", PAGES)
def test_a_cold_deep_link_opens_the_page_with_the_whole_menu(visit, page):
    visit.open(page)
    expect(visit.page).to_have_title(f"{page.capitalize()} · Tokenizer Explorer")
    bar = visit.page.locator("[data-testid=stTopNavLink], [data-testid=stTopNavSection]").filter(visible=True)
    expect(bar).to_contain_text([*map(str.capitalize, GROUPS[""]), *filter(None, GROUPS)])
    expect(
        visit.main.locator(".t, .tx td, [data-testid=stMetric], .tx p").filter(visible=True).first
    ).to_be_in_viewport()
    assert not errors(visit)


@pytest.mark.parametrize("name", BUNDLED)
def test_no_page_is_broken_with_a_bundled_tokenizer(visit, name):
    visit.open(tokenizer=name)
    for page in PAGES[1:]:
        visit.switch_to(page.capitalize())
        expect(visit.page).to_have_title(f"{page.capitalize()} · Tokenizer Explorer")
        assert not errors(visit.settle()), page


def test_no_page_is_broken_with_no_text(visit):
    visit.open().write("")
    for page in PAGES:
        assert not errors(visit.open(page)), page


def test_users_text_stays_text(visit):
    text = " ".join(HOSTILE)
    letters = sorted(set(text))
    model = bpe([*letters, "**", *HOSTILE], ["**"], unk_token=HOSTILE[1] + "?")
    splitter = {"type": "Split", "pattern": {"String": HOSTILE[0] + "!"}, "behavior": "Isolated", "invert": False}
    config = json.loads(
        tokenizer_file(model, pre_tokenizer=splitter, added_tokens=[added(each) for each in HOSTILE[:2]])
    )
    name = "**bold** $x$ <img src=x>.json"
    visit.open().upload((name, json.dumps(config | {HOSTILE[0]: 1}).encode()), (name, HOSTILE[1].encode()))
    expect(visit.messages).to_contain_text(name)
    expect(visit.page.locator(MARKUP)).to_have_count(0)
    visit.write(text + " é")
    assert visit.view.text_content() == text + " é"
    for page in PAGES:
        for _ in views_of(visit, page):
            expect(visit.selected).to_have_value(name.removesuffix(".json"))
            visit.page.locator("[data-testid=stExpander] summary").evaluate_all("all => all.forEach((e) => e.click())")
            expect(visit.settle().page.locator(MARKUP)).to_have_count(0)
            assert not visit.faults() and visit.page.evaluate("window.hacked") is None, page


def test_a_tokenizer_that_cannot_encode_gets_a_message_and_still_opens_on_vocabulary_and_health(visit):
    splitter = {"type": "Split", "pattern": {"Regex": "(a+)+$"}, "behavior": "Isolated", "invert": False}
    visit.open().write("a" * 60 + "b").upload(("loops.json", tokenizer_file(bpe("ab"), pre_tokenizer=splitter)))
    for page in ("segment", "pipeline", "merges", "compare"):
        expect(visit.open(page).main.get_by_text("backtracks").first).to_be_visible()
    for page in ("vocabulary", "health"):
        assert not errors(visit.open(page))
    visit.open().choose("demo-bpe").write("still works")


@pytest.mark.parametrize("page", PAGES)
def test_a_phone_needs_no_sideways_scrolling(new_visit, page):
    visit = new_visit(viewport={"width": 390, "height": 800}, has_touch=True)
    for _ in views_of(visit, page):
        assert visit.main.evaluate("main => main.scrollWidth <= main.clientWidth")


def test_a_phone_reaches_every_page_from_the_menu(new_visit):
    visit = new_visit(viewport={"width": 390, "height": 800}, has_touch=True).open()
    visit.page.get_by_test_id("stExpandSidebarButton").click()
    links = visit.page.get_by_test_id("stSidebarNavLink")
    expect(links).to_have_text([*map(str.capitalize, PAGES)])
    expect(links.last).to_be_in_viewport()


@pytest.mark.skipif(not AXE.exists(), reason="run `npm install` first")
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_our_components(new_visit, scheme):
    visit, found = new_visit(color_scheme=scheme), []
    visit.open(text="Hello 語 <|endoftext|> wörld")
    for page in PAGES:
        for _ in views_of(visit, page):
            visit.page.wait_for_timeout(700)
            visit.page.evaluate(AXE.read_text("utf-8") + ";0")
            found += visit.page.evaluate(
                """async (page) => {
                  const { violations } = await axe.run("[data-testid^=stBidiComponent], .message");
                  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
                  return serious.map(({ id, nodes }) => `${page}: ${id}: ${nodes[0].html.slice(0, 150)}`);
                }""",
                page,
            )
    assert not found
