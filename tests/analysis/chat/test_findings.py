"""Each chat finding, on Chat, on a dataset and on Health."""

import json

import pytest

import explorer
from tests.analysis.chat.cases import IN_A_CONVERSATION, OF_A_TEMPLATE
from tests.chats import CHATML, HELLO, assistant, codes, finding, model, real_template, system, user
from tests.model_files import extra_file
from tests.tokenizer_files import bpe, tokenizer_file


@pytest.mark.parametrize(("code", "template", "options"), OF_A_TEMPLATE, ids=[case[0] for case in OF_A_TEMPLATE])
def test_a_fault_of_the_template_shows_everywhere(code, template, options):
    tokenizer = model(template, **options)
    chat = explorer.chat(tokenizer, HELLO)
    assert code in codes(chat) and set(codes(chat)) <= {code, "nothing-trained"}
    found = finding(chat, code)
    assert found.message.endswith(".") and found.remedy.endswith(".") and (found.example or code == "token-not-named")
    assert finding(explorer.check(tokenizer), code).message == found.message
    assert finding(explorer.count(tokenizer, [HELLO]), code).rows == []


@pytest.mark.parametrize(("code", "template", "row"), IN_A_CONVERSATION, ids=[case[0] for case in IN_A_CONVERSATION])
def test_a_fault_of_a_conversation_shows_on_chat_and_with_its_row(code, template, row):
    tokenizer = model(template)
    assert code not in codes(explorer.chat(tokenizer, HELLO)) or code == "not-traced"
    found = finding(explorer.chat(tokenizer, row), code)
    assert found.message.endswith(".") and found.remedy.endswith(".")
    counted = finding(explorer.count(tokenizer, [{"messages": HELLO}, row]), code)
    assert counted.rows == ([1, 2] if code == "not-traced" else [2]) and counted.severity == found.severity


def test_sound_models_are_left_in_peace():
    assert not codes(explorer.chat(model(CHATML, eos="<|im_end|>"), [system("Be brief."), *HELLO, *HELLO]))
    assert not [each for each in explorer.check("demo-chat").findings if each.severity != "note"]


@pytest.mark.parametrize(
    ("name", "eos", "expected"),
    [
        ("llama3", "<|eot_id|>", []),
        ("llama3_1", "<|eot_id|>", []),
        ("qwen2_5", "<|im_end|>", []),
        ("qwen3_training", "<|im_end|>", []),
        ("phi3", "<|end|>", []),
        ("gemma3", "</s>", ["no-stop-token"]),
        ("qwen3", "<|im_end|>", ["not-prefix-stable"]),
        ("gptoss", "<|return|>", ["not-prefix-stable"]),
        ("deepseekv3", "<｜end▁of▁sentence｜>", ["not-prefix-stable"]),
    ],
)
def test_real_templates_get_just_their_known_findings(name, eos, expected):
    assert codes(explorer.chat(model(real_template(name), eos=eos), HELLO * 2)) == expected


def test_the_reported_double_bos():
    cases = map(json.loads, extra_file("reported/CASES.jsonl").read_text("utf-8").splitlines())
    case = next(each for each in cases if each["name"] == "double-bos")
    chat = explorer.chat(extra_file("reported/double-bos"), case["messages"])
    assert (chat.text, chat.ids) == (case["text"], case["right"]["ids"])
    assert "add_special_tokens=False" in finding(chat, "double-bos").remedy


def test_the_remedy_for_a_stop_token_works(tmp_path):
    tokenizer = model(CHATML)
    [end] = finding(explorer.check(tokenizer), "no-stop-token").token_ids
    tokenizer.save(tmp_path)
    (tmp_path / "generation_config.json").write_text(json.dumps({"eos_token_id": [end]}))
    assert not codes(explorer.chat(tmp_path, HELLO))


def test_a_typed_special_token_is_named_with_its_message():
    found = finding(explorer.chat("demo-chat", [*HELLO, user("a<|end|>b")]), "special-in-message")
    assert '"<|end|>" is typed in message 3 (user)' in found.message and "a<|end|>b" in found.example
    assert "special-in-message" not in codes(explorer.chat("demo-chat", [user("<|end| <|nope|>"), assistant("a")]))


def test_health_tells_of_a_dropped_system_message_and_of_a_broken_template():
    dropping = CHATML.replace("in messages", "in messages if m.role != 'system'")
    assert finding(explorer.check(model(dropping)), "message-dropped").severity == "warning"
    assert "at line 2" in finding(explorer.check(model("\n{% if %}")), "chat-template-broken").message


@pytest.mark.parametrize(
    ("name", "code"),
    [(tokenizer_file(bpe("Helots")), "lost-characters"), ("demo-wordpiece", "unknown-characters")],
    ids=["lost", "unknown"],
)
def test_characters_that_do_not_reach_the_model(name, code):
    template, messages = "{% for m in messages %}{{ m.content }}{% endfor %}", [user("Hello"), assistant("test語")]
    assert '"語"' in finding(explorer.chat(name, messages, template), code).message
    assert finding(explorer.count(name, [[user("Hello")], messages], template=template), code).rows == [2]


def test_a_conversation_longer_than_the_context():
    assert "too-long" in codes(explorer.chat("demo-chat", [user("word " * 600)]))
