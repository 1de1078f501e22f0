"""The Dataset page."""

import pandas as pd
import pytest
from playwright.sync_api import expect

import explorer
from tests.chats import CHATML, HELLO, assistant, conversations, json_lines, user

pytestmark = pytest.mark.browser

CHATS = [*conversations(30), [user("a<|end|>"), assistant("b")], [{"role": "bot", "content": "c"}]]
FILE = ("mine.jsonl", json_lines({"messages": each} for each in CHATS))


def with_files(visit, *files, tokenizer="demo-chat"):
    return visit.open("dataset", tokenizer=tokenizer).press("Your files", "radio").add_files(*files).settle()


def has_total(visit, counted):
    expect(visit.main.get_by_test_id("total").locator(".figure").first).to_have_text(f"{counted.total:,} tokens")
    visit.settle()


def test_the_total_comes_first_and_the_downloads_follow_the_maximum_length(visit):
    counted = explorer.count("demo-chat", CHATS)
    has_total(with_files(visit, FILE), counted)
    visit.main.get_by_role("spinbutton").fill("60")
    visit.page.keyboard.press("Enter")
    expect(visit.main.get_by_test_id("cutoff")).to_contain_text(f"{counted.at(60).cutoff.tokens_lost:,} tokens lost")
    visit.main.get_by_role("slider").press("ArrowLeft")
    expect(visit.main.get_by_test_id("cutoff")).to_contain_text(f"{counted.at(59).cutoff.tokens_lost:,} tokens lost")
    expected = counted.at(59).rows.assign(file="mine.jsonl")
    assert pd.read_parquet(visit.settle().download("Parquet").path()).equals(expected)
    assert pd.read_csv(visit.download("CSV").path()).findings.fillna("").tolist() == expected.findings.tolist()
    visit.press("List them all")
    expect(visit.main.get_by_role("combobox", name="Rows")).to_have_value(
        f"Over the maximum length ({counted.at(59).cutoff.rows_cut})"
    )


def test_a_row_opens_on_chat_with_its_count_or_its_rejection(visit):
    with_files(visit, FILE).main.locator("[data-code=special-in-message]").get_by_role("button", name="31").click()
    expect(visit.view).to_have_attribute("data-count", str(explorer.chat("demo-chat", CHATS[30]).count))
    visit.switch_to("Dataset").main.locator("[data-code=row-rejected]").get_by_role("button", name="32").click()
    expect(visit.main.get_by_test_id("error-line")).to_contain_text("Line 11")


def test_source_files_are_whole_and_open_on_segment(visit):
    files = {"a.py": "x = 1\r\ny = 2\r\n", "b.txt": "one\ntwo"}
    with_files(visit, *((name, text.encode()) for name, text in files.items()), tokenizer="demo-unigram")
    texts = [files["a.py"], "one", "two"]
    has_total(visit, explorer.count("demo-unigram", texts))
    visit.main.get_by_text("Add the post-processor's tokens").click()
    has_total(visit, counted := explorer.count("demo-unigram", texts, add_special_tokens=False))
    visit.main.get_by_test_id("rows").get_by_role("button", name="a.py").click()
    expect(visit.view).to_have_attribute("data-count", str(counted.rows.tokens[0]))


def test_conversations_wait_for_a_template_and_follow_an_edited_one(visit):
    with_files(visit, FILE, tokenizer="demo-bpe")
    expect(visit.messages).to_contain_text("demo-bpe has no chat template")
    expect(visit.main.get_by_test_id("total")).to_have_count(0)
    has_total(visit.press("Use a plain template"), explorer.count("demo-bpe", CHATS, template="plain"))
    visit.switch_to("Chat").press("Template").main.get_by_test_id("chat-template").fill(CHATML)
    has_total(visit.switch_to("Dataset"), explorer.count("demo-bpe", CHATS, template=CHATML))
    expect(visit.messages).to_contain_text("Your edited template")


def test_another_models_template_does_not_pass_for_an_edit_after_a_reload(visit):
    visit.open("chat").main.locator(".cells .t").first.wait_for()
    has_total(visit.switch_to("Dataset").choose("demo-chat"), explorer.count("demo-chat", "chats"))
    has_total(visit.reload(), explorer.count("demo-chat", "chats"))
    expect(visit.messages).to_have_count(0)
    expect(visit.switch_to("Chat").view).to_contain_text("<|user|>")


def test_an_unclear_column_is_asked_for_before_any_total(visit):
    pairs = ("pairs.jsonl", json_lines([{"chosen": HELLO, "rejected": HELLO[:1]}]))
    with_files(visit, FILE, pairs)
    expect(visit.messages).to_contain_text("several conversations a row")
    expect(visit.main.get_by_test_id("total")).to_have_count(0)
    visit.main.get_by_role("combobox", name="Column").last.click()
    visit.page.get_by_role("option", name="rejected").click()
    has_total(visit, explorer.count("demo-chat", [*CHATS, HELLO[:1]]))


def test_token_uses_lead_to_vocabulary(visit):
    never = explorer.count("demo-bpe", "prose").token_uses.groups["never"]
    visit.open("dataset").main.get_by_test_id("uses-never").get_by_role("button", name="List on Vocabulary").click()
    expect(visit.page).to_have_title("Vocabulary · Tokenizer Explorer")
    expect(visit.main.get_by_text(f"{len(never.ids):,}").first).to_be_visible()
