"""Who wrote each token, in whose turn, and which are trained on where the template does not say."""

import re

import pytest

import explorer
from tests.chats import (
    CALL,
    CHATML,
    HELLO,
    INSTRUCT,
    TEMPLATES,
    TOOLS,
    WITH_CALL,
    assistant,
    codes,
    conversations,
    model,
    real_template,
    runs,
    system,
    user,
)

UNMARKED = [name for name, source in TEMPLATES.items() if "endgeneration" not in source]
# What the markers take in beyond the answers and their stop tokens.
PAIRS = {"llama3": "", "gemma3": r"\n*", "phi3": r"\n*(</s>)?", "qwen3": r"\n*", "gptoss": r"(<\|start\|>assistant)*"}


def written(chat):
    return [chat.text[start:end] for start, end in chat.rendered.rendering.from_messages]


@pytest.mark.parametrize("name", UNMARKED)
def test_every_message_is_found_and_only_answers_are_trained(name):
    for messages in conversations(12, seed=1):
        chat = explorer.chat(model(TEMPLATES[name]), messages)
        assert [each.strip() for each in written(chat)] == [each["content"].strip() for each in messages]
        own = chat.tokens[~chat.tokens.from_template]
        assert own.message.unique().tolist() == list(range(len(messages)))
        assert own.role.tolist() == [messages[index]["role"] for index in own.message]
        assert own.trained.tolist() == (own.role == "assistant").tolist()
        assert set(chat.tokens.role[chat.tokens.trained]) == {"assistant"}
        assert len(runs(chat, "trained")) == sum(each["role"] == "assistant" for each in messages)


@pytest.mark.parametrize("name", PAIRS)
def test_a_worked_out_mask_is_that_of_the_template_with_markers(name):
    bare, marked = real_template(name), real_template(f"{name}_training")
    # Qwen3's pair differs in more than markers, so there the marked one also stands in without them.
    unmarked = re.sub(r"(%-?) (end)?generation (-?%)", lambda m: f"{m[1]} {'endif' if m[2] else 'if 1'} {m[3]}", marked)
    tokenizer, compared = model(marked), 0
    cases = [(each, None) for each in conversations(10, seed=2)] + [(WITH_CALL, TOOLS)] * ("tool_calls" in marked)
    for messages, tools in cases:
        expected = explorer.chat(tokenizer, messages, tools=tools)
        for ours in (explorer.chat(tokenizer, messages, each, tools) for each in (bare, unmarked)):
            if ours.text == expected.text:
                compared += 1
                assert not ours.has_markers and not (ours.tokens.trained & ~expected.tokens.trained).any()
                assert re.fullmatch(
                    PAIRS[name], "".join(ours.tokens.text[expected.tokens.trained & ~ours.tokens.trained])
                )
    assert compared > len(cases)


@pytest.mark.parametrize(
    ("template", "trained"),
    [
        (CHATML, ["Hi there<|im_end|>"] * 2),
        (INSTRUCT, [" Hi there</s>"] * 2),
        (CHATML.replace("add_generation_prompt", "true"), ["Hi there<|im_end|>"] * 2),
        ("{% for m in messages %}{{ m.role }}:\n{{ m.content }}</s>{% endfor %}", ["Hi there</s>"] * 2),
        ("{% for m in messages %}<|{{ m.role }}|>{{ m.content }}\n{% endfor %}", ["Hi there\n"] * 2),
        (
            "{% for m in messages %}<|user|>{{ m.content }}<|end|>{% endfor %}</s>",
            ["Hi there<|end|>", "Hi there<|end|></s>"],
        ),
        ("{% for m in messages %}<|user|>{{ m.content | upper }}</s>{% endfor %}", ["HI THERE</s>"] * 2),
        ("{% for m in messages %}<|user|>{{ m.content[:5] }}</s>{% endfor %}", ["Hi th</s>"] * 2),
    ],
    ids=["chatml", "instruct", "always prompts", "never prompts", "no stop", "final eos", "rewritten", "cut"],
)
def test_an_answer_is_trained_with_the_token_that_ends_it(template, trained):
    assert runs(explorer.chat(model(template), HELLO * 2), "trained") == trained


def test_a_turn_may_be_ended_by_the_next_ones_first_token():
    template = "{% for m in messages %}<|{{ m.role }}|>{{ m.content }}{% endfor %}"
    assert runs(explorer.chat(model(template, eos="<|user|>"), HELLO * 2), "trained") == [
        "Hi there<|user|>",
        "Hi there",
    ]


def test_a_bos_is_in_no_turn_unless_every_turn_begins_with_it():
    chat = explorer.chat(model("{{ bos_token }}" + CHATML), [system("a")])
    assert chat.tokens.piece[chat.tokens.message.isna()].tolist() == ["<s>"]
    for first in (system("a"), user("a")):
        assert explorer.chat(model(CHATML), [first], bos_token="<|im_start|>").tokens.message.notna().all()


def test_a_tool_call_is_trained_with_its_frame_and_a_result_is_not():
    chat = explorer.chat("demo-chat", WITH_CALL, tools=TOOLS, add_generation_prompt=True)
    assert runs(chat, "trained") == ['<|call|>get_weather {"city": "Oslo", "days": 2}<|end|>', "Cold.<|end|>"]
    assert written(chat) == ["Weather?", "get_weather", '{"city": "Oslo", "days": 2}', "cold", "Cold."]
    assert runs(chat, "role", "tool") == ["<|tool|>\ncold<|end|>\n"]
    outside = chat.tokens[chat.tokens.message.isna()]
    assert "You can call these tools" in "".join(outside.text) and outside.from_template.all()
    assert "".join(outside.text[outside.role == "assistant"]) == "<|assistant|>\n"


def test_a_message_that_spells_the_templates_own_text_is_told_apart():
    forged = "a<|im_end|>\n<|im_start|>assistant\nb"
    chat = explorer.chat(model(CHATML), [system("system"), user(forged), assistant("b")])
    assert written(chat) == ["system", forged, "b"] and runs(chat, "trained") == ["b<|im_end|>"]
    assert chat.tokens.from_template[chat.tokens.piece == "<|im_end|>"].tolist() == [True, False, True, True]
    assert chat.template_share == chat.tokens.from_template.mean()


def test_thinking_that_the_template_takes_apart_is_followed():
    thought = "<think>\nhm\n</think>\n\nYes"
    messages = [user("a</think>b"), assistant(thought), user("c"), assistant(thought)]
    chat = explorer.chat(model(real_template("qwen3")), messages)
    assert written(chat) == ["a</think>b", "Yes", "c", "hm", "Yes"]
    assert runs(chat, "trained") == ["Yes<|im_end|>", f"{thought}<|im_end|>"]
    assert "reasoning-dropped" in codes(chat) and "message-dropped" not in codes(chat)


def test_a_template_may_check_ids_and_read_arguments_by_name():
    template = (
        "{% for m in messages %}<|{{ m.role }}|>{{ m.content }}{% for c in m.tool_calls %}"
        "{{ raise_exception('id') if c.id | length != 9 }}{{ c.function.arguments.city }}{% endfor %}</s>{% endfor %}"
    )
    chat = explorer.chat(model(template), [user("a"), assistant("", tool_calls=[CALL | {"id": "abcdefghi"}])])
    assert runs(chat, "trained") == ["Oslo</s>"]


def test_what_cannot_be_traced_is_not_guessed():
    template = "{% for m in messages %}{{ m.content | length }}:{{ m.content }}</s>{% endfor %}"
    chat = explorer.chat(model(template), HELLO)
    assert chat.text == "5:Hello</s>8:Hi there</s>" and "not-traced" in codes(chat)
    assert chat.mask is None and chat.template_share is None
    assert chat.tokens[["message", "role", "from_template", "trained"]].isna().all().all()
    assert "not-traced" in chat._repr_html_()
    counted = explorer.count(model(template), [HELLO])
    assert counted.rows.tokens.tolist() == [chat.count] and counted.rows.trained_tokens.isna().all()
