"""Whole models and other formats in the app: dropping them, being asked about them, converting and verifying them."""

import csv

import pytest
import tokenizers
import transformers
from playwright.sync_api import expect

import explorer
from explorer.tokenizer import patterns
from explorer.tokenizer.saving import zipped
from explorer.ui.navigation import PAGES
from tests.browser.app import CLIPBOARD
from tests.model_files import (
    as_bytes,
    byte_level_gguf,
    demo,
    digits_model,
    folder_of,
    llama_like_model,
    sentencepiece_model,
    tekken_file,
    tiktoken_file,
)

pytestmark = pytest.mark.browser

VOCAB_TXT = b"[PAD]\n[UNK]\n[CLS]\n[SEP]\nhello\n##s\n"
FORMATS = {
    "bpe.model": llama_like_model,
    "unigram.model": sentencepiece_model,
    "tekken.json": lambda: tekken_file(patterns.TEKKEN),
    "model.gguf": byte_level_gguf,
}


def dropped(files):
    return [(name, as_bytes(content)) for name, content in files.items()]


@pytest.mark.parametrize("name", FORMATS)
def test_another_format_opens_on_every_page(visit, name):
    visit.open().upload((name, FORMATS[name]())).write("the little cat")
    expect(visit.view).to_have_attribute("data-count", str(explorer.segment(FORMATS[name](), "the little cat").count))
    for page in list(PAGES)[1:]:
        visit.switch_to(page.capitalize())
        expect(visit.page).to_have_title(f"{page.capitalize()} · Tokenizer Explorer")
        expect(visit.settle().selected).to_have_value(name)
        expect(visit.messages.and_(visit.page.get_by_role("alert"))).to_have_count(0)


@pytest.mark.parametrize("is_zipped", [False, True])
def test_files_dropped_together_are_one_model(visit, is_zipped):
    files = digits_model(added_tokens_decoder={"4000": {"content": "<tool>"}}) | {"chat_template.jinja": "{{ 1 }}"}
    before = visit.open().tokenizer_names()
    visit.upload(*[("mine.zip", zipped(dict(dropped(files))))] if is_zipped else dropped(files)).write("<tool>")
    expect(visit.chips).to_have_text(["4000"])
    for fact in ("EOS<|endoftext|>", "Context64", "Chat templateyes"):
        expect(visit.sidebar).to_contain_text(fact)
    assert len(visit.tokenizer_names()) == len(before) + 1


def test_transformers_objection_follows_the_text_and_one_click_shows_both(visit):
    visit.open().upload(*dropped(digits_model())).write("in 1865")
    caveat = visit.page.get_by_test_id("caveat")
    expect(caveat).to_contain_text("They part at the pre-tokenizer")
    expect(caveat).to_contain_text("Digits")
    visit.write("no numbers")
    expect(caveat).to_have_count(0)
    visit.write("in 1865").page.get_by_role("button", name="Show both").click()
    expect(visit.page).to_have_title("Compare · Tokenizer Explorer")
    expect(visit.views).to_have_count(2)
    expect(visit.main).to_contain_text("tokenizer via transformers")
    assert visit.views.first.get_attribute("data-count") != visit.views.last.get_attribute("data-count")


def test_a_models_own_code_is_not_run_and_the_page_says_so(visit):
    files = digits_model(auto_map={"AutoTokenizer": ["mine.Tokenizer", None]})
    visit.open().upload(*dropped(files)).write("in 1865")
    expect(visit.page.get_by_test_id("caveat")).to_contain_text("Not compared with transformers")


def test_an_unknown_tiktoken_file_is_asked_about_and_keeps_the_text(visit):
    visit.open().write("the 12345").upload(("mine.tiktoken", tiktoken_file()))
    expect(visit.messages).to_contain_text("does not hold the regex")
    expect(visit.selected).to_have_value("demo-bpe")
    visit.pick("Regex", "Llama-3")
    expect(visit.selected).to_have_value("mine.tiktoken")
    expect(visit.chips).to_have_text(
        [*map(str, explorer.segment(explorer.load(tiktoken_file(), regex="llama3"), "the 12345").ids)]
    )
    expect(visit.messages).to_have_count(0)


@pytest.mark.parametrize(("answer", "token_id"), [("Lowercase the text", "4"), ("Keep its case", "1")])
def test_an_unknown_vocab_txt_is_asked_about(visit, answer, token_id):
    visit.open().write("Hello").upload(("vocab.txt", VOCAB_TXT)).press(answer)
    expect(visit.chips).to_contain_text(["2", token_id, "3"])


def test_converted_downloads_give_the_ids_on_show(new_visit, tmp_path):
    visit, text = new_visit(permissions=CLIPBOARD), "the  little cat"
    visit.open().upload(("mine.gguf", byte_level_gguf(others={"tokenizer.chat_template": "{{ 1 }}"}))).write(text)
    shown = visit.copy("ids")
    visit.sidebar.get_by_text("Convert", exact=True).click()
    library = tokenizers.Tokenizer.from_file(str(visit.download("Save as tokenizer.json").path()))
    archive = visit.download("Save as a zipped folder").path().read_bytes()
    auto = transformers.AutoTokenizer.from_pretrained(folder_of(tmp_path, explorer.load(archive).written(True)))
    assert shown == str(library.encode(text).ids) == str(auto(text)["input_ids"]) and auto.chat_template == "{{ 1 }}"


def test_verify_explains_opens_and_downloads_two_swapped_ids(visit):
    file = demo()
    vocab = file["model"]["vocab"]
    vocab["Ġthe"], vocab["Ġand"] = vocab["Ġand"], vocab["Ġthe"]
    visit.open().upload(("swapped.json", as_bytes(file)), ("same.gguf", byte_level_gguf()))
    visit.open("compare", tokenizer=["demo-bpe", "same.gguf", "swapped"]).press("Verify", "tab")
    expect(visit.page.get_by_test_id("same-ids")).to_contain_text("give the same ids")
    visit.pick("Second tokenizer", "swapped")
    cause = visit.page.get_by_test_id("cause")
    expect(cause).to_have_attribute("data-stage", "vocabulary")
    with visit.download("CSV").path().open(encoding="utf-8-sig", newline="") as stream:
        assert {row["text"] for row in csv.DictReader(stream)} == {" the", " and"}
    cause.get_by_role("button").first.click()
    expect(visit.page.get_by_role("dialog")).to_contain_text(str(vocab["Ġthe"]))
    expect(visit.page.get_by_role("dialog")).to_contain_text(str(vocab["Ġand"]))
