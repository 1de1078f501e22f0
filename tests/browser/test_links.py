"""A copied link shows its reader what its sender saw, or says why it cannot."""

import pytest
from playwright.sync_api import expect

from tests.browser.app import CLIPBOARD
from tests.tokenizer_files import bundled_path

pytestmark = pytest.mark.browser

HELLO, PROTEIN = (bundled_path(name).read_bytes() for name in ("bpe-hello", "protein"))


@pytest.fixture
def sender(new_visit):
    return new_visit(permissions=CLIPBOARD)


def follow(visit, link):
    return visit.open(link.removeprefix(f"{visit.url}/"))


def test_a_link_carries_the_options_and_the_second_text(sender, visit):
    sender.open(tokenizer="demo-wordpiece").write("a [MASK] & b").press("Pieces")
    for option in ("Add the post-processor's tokens", "Treat typed special tokens", "Show spaces", "Add a second text"):
        sender.tick(option)
    sender.page.get_by_label("Second text", exact=True).fill("c #d")
    expect(sender.chips.last).to_have_text("d1")
    follow(visit, sender.copy("a link"))
    expect(visit.chips).to_have_text(sender.chips.all_text_contents())
    assert visit.view.inner_html() == sender.view.inner_html()


def test_a_link_is_not_coloured_by_its_readers_own_options(sender, visit):
    link = sender.open(tokenizer="protein").write("MKV").copy("a link")
    follow(visit.open().tick("Add the post-processor's tokens"), link)
    expect(visit.view).to_have_attribute("data-count", sender.view.get_attribute("data-count"))


def test_a_link_to_an_upload_opens_only_on_the_same_file_whatever_its_name(sender, visit):
    link = sender.open().upload(("tokenizer.json", HELLO)).write("Hello world").copy("a link")
    follow(visit.open().upload(("tokenizer.json", PROTEIN)), link)
    expect(visit.messages).to_contain_text("The tokenizer that has its name is a different file")
    expect(visit.selected).to_have_value("demo-bpe")
    expect(visit.upload(("from the teacher.json", HELLO)).chips).to_have_text(["31", "29"])
    expect(visit.messages).to_have_count(0)


def test_a_link_from_compare_opens_the_same_tokenizers_after_a_renaming(sender, visit):
    sender.open("compare", tokenizer=["protein", "bpe-hello"]).sidebar.get_by_text("Rename or remove").click()
    sender.sidebar.get_by_role("textbox", name="Name").fill("amino")
    sender.page.keyboard.press("Enter")
    expect(sender.main.locator(".heading .name")).to_have_text(["amino", "bpe-hello"])
    follow(visit, sender.copy("a link"))
    expect(visit.main.locator(".heading .name")).to_have_text(["protein", "bpe-hello"])


@pytest.mark.hub
def test_a_link_to_a_hub_model_with_no_owner_downloads_it(sender, visit):
    expect(sender.open().ask_hub_for("gpt2").selected).to_have_value("gpt2")
    follow(visit, sender.settle().write("Hello world").copy("a link"))
    expect(visit.chips).to_have_text(["15496", "995"])
    expect(visit.messages).to_have_count(0)


@pytest.mark.parametrize(
    ("link", "ids"),
    [
        ("?tokenizer=bpe-hello&text=Hello+world", ["31", "29"]),
        ("segment?tokenizer=mine&text=Hello%20world", ["31", "29"]),
        pytest.param("?tokenizer=openai-community%2Fgpt2&text=Hello+world", ["15496", "995"], marks=pytest.mark.hub),
        pytest.param("?tokenizer=gpt2&text=Hello+world", ["15496", "995"], marks=pytest.mark.hub),
    ],
)
def test_a_link_with_no_digest_or_options_opens(visit, link, ids):
    expect(visit.open().upload(("mine.json", HELLO)).choose("protein").open(link).chips).to_have_text(ids)
