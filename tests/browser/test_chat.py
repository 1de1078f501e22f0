"""The Chat page."""

import io
import json
from urllib.parse import parse_qsl, urlsplit

import pandas as pd
import pytest
from playwright.sync_api import expect

import explorer
from explorer.paths import ROOT
from explorer.tokenizer.saving import zipped
from tests.browser.app import CLIPBOARD
from tests.chats import CHATML, HELLO, TOOLS, WITH_CALL, assistant, user
from tests.tokenizer_files import bundled_path

pytestmark = pytest.mark.browser


def open_chat(visit, messages=HELLO, tokenizer="demo-chat", **query):
    visit.open("chat", tokenizer=tokenizer, conversation=json.dumps(messages), **query)
    expect(visit.view).not_to_have_attribute("data-count", "")
    visit.main.locator(".cells .t").first.wait_for()
    return visit


def shows(visit, chat, panel=0):
    view = visit.views.nth(panel)
    expect(view).to_have_attribute("data-chars", str(len(chat.text)))
    expect(view).to_have_attribute("data-count", str(chat.count))
    assert view.text_content() == chat.text


def click(visit, name):
    visit.main.get_by_role("button", name=name, exact=True).first.click()


def saved(visit, what):
    return visit.open_save_menu().download(f"Download {what}").path().read_bytes()


def test_tokens_follow_each_key_and_a_typed_special_token_stands_out(visit):
    open_chat(visit).main.get_by_label("Message 1", exact=True).press("End")
    for typed in ("Hello<", "Hello<|"):
        visit.page.keyboard.type(typed[-1])
        shows(visit, explorer.chat("demo-chat", [user(typed), HELLO[1]]))
    visit.page.keyboard.type("end|>")
    expect(visit.view.locator(".typed")).to_have_text(["<|end|>"])
    expect(visit.view.locator(".special.by-template")).to_have_count(4)
    expect(visit.main.locator("[data-code=special-in-message]")).to_be_visible()
    visit.view.locator(".typed").click()
    expect(visit.main.locator(".detail")).to_contain_text("Written by the message, in message 1 (user)")
    visit.main.locator(".detail").get_by_role("button", name="Vocabulary").click()
    expect(visit.page).to_have_title("Vocabulary · Tokenizer Explorer")


def test_the_switch_shows_the_mask(visit):
    header = open_chat(visit).view.locator(".t").first
    background = "element => getComputedStyle(element).backgroundColor"
    assert header.evaluate(background) != "rgba(0, 0, 0, 0)"
    visit.main.get_by_label("Loss mask").check()
    assert header.evaluate(background) == "rgba(0, 0, 0, 0)"
    assert "".join(visit.view.locator(".trained").all_text_contents()) == "Hi there<|end|>"
    expect(visit.main.get_by_text("The mask is worked out")).to_be_visible()


def test_cards_build_a_whole_conversation(visit):
    open_chat(visit)
    for name in ("+ call", "+ reasoning", "+ image", "+ tool result", "+ tools", "+ system"):
        click(visit, name)
    visit.page.keyboard.type("Be brief.")
    visit.main.get_by_label("Arguments").fill('{"days": 1.0, "id": 12345678901234567890}')
    visit.main.get_by_label("Add the generation prompt").check()
    visit.main.get_by_label("enable_thinking").fill("true")
    expect(visit.view).to_contain_text("<|think|>")
    chat = explorer.chat("demo-chat", json.loads(saved(visit, "the conversation")))
    shows(visit, chat)
    assert all(each in chat.text for each in ("Be brief.", "(image)", '1.0, "id": 12345678901234567890', "<|tool|>"))
    click(visit, "Remove message 1")
    expect(visit.view).not_to_contain_text("Be brief.")
    click(visit, "Undo: bring it back")
    shows(visit, chat)


def test_json_that_is_half_typed_gets_a_message_and_loses_nothing(visit):
    click(open_chat(visit), "JSON")
    box = visit.main.get_by_test_id("chat-json")
    box.fill('[{"role": "user",\n"content": "a')
    expect(visit.main.get_by_role("alert")).to_contain_text("not valid JSON at line 2")
    visit.open_save_menu().main.get_by_role("button", name="Copy ids").click()
    expect(visit.main.get_by_text("Ids copied.")).to_have_count(0)
    click(visit, "Messages")
    expect(box).to_have_value('[{"role": "user",\n"content": "a')
    box.fill(json.dumps({"conversations": [{"from": "human", "value": "Hi"}]}))
    shows(visit, explorer.chat("demo-chat", [user("Hi")]))


def test_an_edited_template_shows_its_change_its_error_and_downloads(visit):
    click(open_chat(visit), "Template")
    box = visit.main.get_by_test_id("chat-template")
    box.fill("a\n{{ 1 / 0 }}")
    expect(visit.main.get_by_test_id("error-line")).to_have_text("Line 2: {{ 1 / 0 }}")
    box.fill(str(ROOT / "fixtures" / "plain-template.jinja"))
    expect(visit.view).to_have_text(str(ROOT / "fixtures" / "plain-template.jinja"))
    box.fill(CHATML)
    expect(visit.messages).to_contain_text("Your edited template")
    visit.pick("Compare with", "Beside its own template")
    for _ in range(2):
        shows(visit, explorer.chat("demo-chat", HELLO, CHATML))
        shows(visit, explorer.chat("demo-chat", HELLO), 1)
        visit.reload()
    assert saved(visit, "the template").decode() == CHATML
    visit.press("Restore")
    shows(visit, explorer.chat("demo-chat", HELLO))


def test_a_tokenizer_with_no_template_says_so_and_the_template_follows_the_tokenizer(visit):
    open_chat(visit, tokenizer="demo-bpe")
    expect(visit.messages).to_contain_text("demo-bpe has no chat template")
    shows(visit, explorer.chat("demo-bpe", HELLO, "plain"))
    visit.press("Try demo-chat")
    shows(visit, explorer.chat("demo-chat", HELLO))
    expect(visit.messages).to_have_count(0)
    visit.pick("Compare with", "Beside demo-unigram")
    shows(visit, explorer.chat("demo-unigram", HELLO, "plain"), 1)


def test_an_uploaded_models_named_templates(visit, tmp_path):
    named = [{"name": name, "template": name + CHATML} for name in ("default", "tool_use", "short")]
    config = json.dumps({"chat_template": named, "tokenizer_class": "PreTrainedTokenizerFast"}).encode()
    files = {"tokenizer.json": bundled_path("demo-bpe").read_bytes(), "tokenizer_config.json": config}
    open_chat(visit).upload(("mine.zip", zipped(files)))
    expect(visit.view).to_contain_text("default<|im_start|>")
    click(visit, "+ tools")
    expect(visit.view).to_contain_text("tool_use<|im_start|>")
    expect(visit.main.get_by_role("combobox", name="Template")).to_have_value("Template: tool_use")
    visit.pick("Template", "short")
    expect(visit.view).to_contain_text("short<|im_start|>")
    assert saved(visit, "the template").decode() == "short" + CHATML


def test_what_is_copied_saved_and_linked_is_what_is_shown(new_visit):
    visit = open_chat(new_visit(permissions=CLIPBOARD), {"messages": WITH_CALL, "tools": TOOLS})
    visit.open_text_file(("{{ 'Mine' }}" + CHATML).encode())
    chat = explorer.chat("demo-chat", WITH_CALL, "Mine" + CHATML, TOOLS)
    shows(visit, chat)
    assert (visit.copy("the text"), visit.copy("ids")) == (chat.text, str(chat.ids))
    assert pd.read_csv(io.BytesIO(saved(visit, "the tokens as CSV"))).trained.tolist() == chat.tokens.trained.tolist()
    assert json.loads(saved(visit, "the tokens as JSON"))["mask"] == chat.mask
    shows(new_visit().open("chat", **dict(parse_qsl(urlsplit(visit.copy("a link")).query))), chat)


def test_the_conversation_outlasts_a_page_switch_and_leaves_the_shared_text_alone(visit):
    visit.open(tokenizer="demo-chat").write("my text").switch_to("Chat")
    visit.main.get_by_label("Message 1", exact=True).fill("Kept?")
    expect(visit.switch_to("Segment").input).to_have_value("my text")
    expect(visit.switch_to("Chat").view).to_contain_text("Kept?")


def test_a_long_conversation_shows_the_place_of_the_edit(visit):
    messages = [say(f"Turn {index}. " + "Some words. " * 40) for index in range(100) for say in (user, assistant)]
    open_chat(visit).open_text_file(json.dumps(messages).encode())
    expect(visit.view).to_have_attribute("data-count", str(explorer.chat("demo-chat", messages).count))
    visit.main.get_by_label("Message 151", exact=True).fill("zebra")
    expect(visit.view).to_contain_text("zebra")
    assert visit.view.locator(".t").count() < 3000


def test_users_text_stays_text(visit):
    hostile = "<img src=x onerror=window.hacked=1>"
    messages = [{"role": hostile, "content": hostile}, assistant(hostile, tool_calls=[{"name": hostile}])]
    open_chat(visit, {"messages": messages, "chat_template_kwargs": {hostile: 1}}, chat_template=CHATML)
    expect(visit.view).to_contain_text(hostile)
    click(visit, "Template")
    visit.main.get_by_test_id("chat-template").fill(f"{hostile}{{{{ raise_exception(messages[0].role) }}}}")
    expect(visit.main.get_by_test_id("error-line")).to_contain_text(hostile)
    assert not visit.page.locator("img[src=x]").count() and visit.page.evaluate("window.hacked") is None


def test_the_lesson_follows_its_example(visit):
    visit.open("lessons", lesson="chat").main.get_by_label("Message 2", exact=True).fill("An apple or a pear.")
    chat = explorer.chat("demo-chat", [user("Name a fruit."), assistant("An apple or a pear.")])
    shows(visit, chat)
    expect(visit.main.get_by_test_id("lesson-outro")).to_contain_text(f"only {chat.trained_tokens} tokens")
    visit.press("Restore the example")
    expect(visit.main.get_by_label("Message 2", exact=True)).to_have_value("A pear.")
