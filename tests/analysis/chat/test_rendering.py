"""The text, the ids and a marked mask are those of apply_chat_template."""

import dataclasses
import json

import pytest
import tokenizers
from transformers import AutoTokenizer, PreTrainedTokenizerFast

import explorer
from explorer import ExplorerError, limits
from explorer.analysis.chat.formats import TemplateText
from tests.chats import (
    CHATML,
    HELLO,
    MARKED,
    TEMPLATES,
    TOOLS,
    WITH_CALL,
    assistant,
    conversations,
    judge,
    model,
    user,
)
from tests.model_files import extra_file
from tests.tokenizer_files import HUB, bundled_path

BLOCKS = [user([{"type": "text", "text": "Look"}, {"type": "image"}]), assistant([{"type": "text", "text": "I see"}])]


@pytest.mark.parametrize("name", TEMPLATES)
def test_text_ids_and_marked_mask_are_those_of_transformers(name):
    theirs, ours = judge(TEMPLATES[name]), model(TEMPLATES[name])
    thought = [user("2+2?"), assistant("4", reasoning_content="Easy.", tool_calls=None), user("Sure?")]
    cases = [(each, {}) for each in [*conversations(8), BLOCKS, thought]]
    cases += [(WITH_CALL, {"tools": TOOLS}), (thought, {"add_generation_prompt": True, "enable_thinking": False})]
    for messages, options in cases:
        try:
            text = theirs.apply_chat_template(messages, tokenize=False, **options)
        except Exception:
            with pytest.raises(ExplorerError, match=r"at line \d+"):
                explorer.chat(ours, messages, **options)
            continue
        chat = explorer.chat(ours, messages, **options)
        encoded = theirs.apply_chat_template(messages, return_assistant_tokens_mask=chat.has_markers, **options)
        assert (chat.text, chat.ids) == (text, encoded["input_ids"])
        assert chat.has_markers == ("endgeneration" in TEMPLATES[name]) and chat.is_traced
        assert chat.tokens.trained.tolist() == encoded.get("assistant_masks", chat.mask)


@pytest.mark.parametrize("base", ["demo-bpe", "demo-unigram", "demo-wordpiece"])
@pytest.mark.parametrize("quirk", ["lstrip", "rstrip", "trim_offsets"])
def test_a_marked_mask_follows_the_offsets_of_the_library(base, quirk):
    library = tokenizers.Tokenizer.from_file(str(bundled_path(base)))
    flags = {"lstrip": quirk == "lstrip", "rstrip": quirk == "rstrip", "special": True, "normalized": False}
    library.add_tokens([tokenizers.AddedToken(f"<|{name}|>", **flags) for name in ("user", "assistant", "end")])
    if quirk == "trim_offsets":
        library.post_processor = tokenizers.processors.ByteLevel(trim_offsets=True)
    theirs = PreTrainedTokenizerFast(tokenizer_object=library, chat_template=MARKED)
    ours = explorer.load(theirs)
    chats = [[user("a"), assistant(each)] for each in (" hi", "hi ", "  ", "\nthe end\n", "", "7", " 7  ")]
    chats += conversations(6)
    masks = [theirs.apply_chat_template(each, return_assistant_tokens_mask=True)["assistant_masks"] for each in chats]
    assert [explorer.chat(ours, each).mask for each in chats] == masks
    assert explorer.count(ours, chats).rows.trained_tokens.tolist() == list(map(sum, masks))


def test_named_templates_are_chosen_as_transformers_chooses(tmp_path):
    named = {"default": CHATML, "tool_use": "{{ tools | length }} tools" + CHATML, "rag": "{{ documents }}" + CHATML}
    library = tokenizers.Tokenizer.from_file(str(bundled_path("demo-bpe")))
    theirs = PreTrainedTokenizerFast(tokenizer_object=library, chat_template=named)
    theirs.save_pretrained(tmp_path)
    ours, documents = explorer.load(tmp_path), [{"title": "A", "text": "B"}]
    assert explorer.chat(ours, HELLO).text == theirs.apply_chat_template(HELLO, tokenize=False)
    assert explorer.chat(ours, HELLO, tools=TOOLS).text == theirs.apply_chat_template(HELLO, TOOLS, tokenize=False)
    expected = theirs.apply_chat_template(HELLO, documents=documents, chat_template="rag", tokenize=False)
    assert explorer.chat(ours, HELLO, "rag", documents=documents).text == expected
    rows = [{"messages": HELLO, "tools": TOOLS}, {"messages": HELLO}]
    counts = [len(theirs.apply_chat_template(HELLO, row.get("tools"))["input_ids"]) for row in rows]
    assert explorer.count(ours, rows).rows.tokens.tolist() == counts


def test_the_bundled_model_is_what_transformers_builds_from_it(tmp_path):
    explorer.load("demo-chat").save(tmp_path)
    assert explorer.verify(tmp_path, explorer.load(tmp_path, via="transformers")).same
    theirs = AutoTokenizer.from_pretrained(tmp_path)
    assert (
        explorer.chat("demo-chat", WITH_CALL, tools=TOOLS).ids
        == theirs.apply_chat_template(WITH_CALL, TOOLS)["input_ids"]
    )


@pytest.mark.hub
def test_ids_are_those_of_transformers_where_the_file_gives_others():
    theirs, messages = AutoTokenizer.from_pretrained(HUB["smollm2"]), [user("x  12"), assistant("Yes")]
    chat = explorer.chat(HUB["smollm2"], messages)
    assert (
        chat.ids == theirs.apply_chat_template(messages)["input_ids"] != explorer.segment(chat.tokenizer, chat.text).ids
    )
    assert "reads only the tokenizer.json" in chat.caveat and explorer.chat(chat.tokenizer, HELLO).caveat is None


@pytest.mark.hub
def test_a_token_that_only_the_class_names_reaches_the_template():
    assert explorer.chat(HUB["bert"], HELLO, "{{ cls_token }}{{ messages[0].content }}").text == "[CLS]Hello"


@pytest.mark.slow
def test_a_folder_in_the_style_of_sentencepiece():
    folder = extra_file("other-formats/phi-3")
    theirs, chats = AutoTokenizer.from_pretrained(folder), conversations(40)
    ids = [theirs.apply_chat_template(each)["input_ids"] for each in chats]
    assert explorer.chat(folder, chats[0]).ids == ids[0]
    assert explorer.count(folder, chats).rows.tokens.tolist() == list(map(len, ids))


def test_objects_and_functions_are_taken_as_transformers_takes_them():
    @dataclasses.dataclass
    class Said:
        role: str
        content: object

    def get_time(zone: str):
        """The time.

        Args:
            zone: Where.
        """

    messages, template = (
        (Said("user", [{"type": "image", "image": object()}]), assistant("1.0")),
        "{{ messages }}{{ tools }}",
    )
    expected = judge(template).apply_chat_template(messages, [get_time], tokenize=False)
    assert explorer.chat(model(template), messages, tools=[get_time]).text == expected


def test_a_final_message_can_be_continued():
    chat = explorer.chat(model(CHATML), HELLO, continue_final_message=True)
    assert chat.text == judge(CHATML).apply_chat_template(HELLO, continue_final_message=True, tokenize=False)
    assert chat.text.endswith("Hi there") and chat.mask[-1] == 1


def test_a_template_is_read_from_its_file_as_editors_save_it(tmp_path):
    path = tmp_path / "mine.jinja"
    path.write_bytes(CHATML.replace("\n", "\r\n").encode("utf-8-sig"))
    assert {explorer.chat("demo-bpe", HELLO, each).text for each in (path, str(path), CHATML)} == {
        "<|im_start|>user\nHello<|im_end|>\n<|im_start|>assistant\nHi there<|im_end|>\n"
    }
    assert explorer.chat("demo-bpe", HELLO, TemplateText(path)).text == str(path)
    path.write_text(json.dumps({"chat_template": CHATML}))
    with pytest.raises(ExplorerError, match="not a Jinja template"):
        explorer.chat("demo-bpe", HELLO, path)


def test_a_tokenizer_with_no_template_says_so_and_offers_a_plain_one(bundled):
    if bundled.name != "demo-chat":
        with pytest.raises(ExplorerError, match=r'has no chat template.*template="plain"'):
            explorer.chat(bundled, HELLO)
    chat = explorer.chat(bundled, HELLO, "plain")
    assert chat.text.startswith("User:\nHello\n\nAssistant:\nHi there") and "finding" in chat._repr_html_()


@pytest.mark.parametrize(
    ("template", "words"),
    [
        ("a\n{% if %}", "not valid Jinja at line 2"),
        ("a\n\n{{ x | nope }}", "not valid Jinja at line 3: No filter named 'nope'"),
        ("a\n{{ raise_exception('No ' + messages[0].role) }}", "refuses this conversation at line 2: No user"),
        ("{% macro m() %}\n{{ 1 / 0 }}{% endmacro %}\n{{ m() }}", "fails at line 2: division by zero"),
        ("{{ sep_token + 'a' }}", "line 1: 'sep_token' is undefined. The tokenizer's files do not name"),
        ("{{ ''.__class__.__mro__ }}", "line 1: access to attribute '__class__'"),
        ("{{ messages.append(1) }}", "unsafe"),
        ("{% include 'pyproject.toml' %}", "line 1: no loader"),
        ("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", "recursion"),
        ("{{ 'a' * 3000000 }}", "output is over the limit"),
        ("{{ '\\ud800' }}", "lone surrogate"),
        ("{{" + "(" * 5000 + "}}", "not valid Jinja"),
        ("{{ 1 }}".ljust(limits.CHAT_TEMPLATE_CHARS + 1), "over the limit of 200,000"),
        ("chatml", '"chatml" is not a template'),
    ],
    ids=lambda value: value[:30],
)
def test_a_failing_template_gets_its_line_and_message(template, words):
    with pytest.raises(ExplorerError) as raised:
        explorer.chat("demo-chat", HELLO, template)
    assert words in str(raised.value)


@pytest.mark.slow
@pytest.mark.parametrize(
    "template",
    [
        "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
        "{% set n = namespace(s='a') %}{% for a in range(99) %}{% set n.s = n.s + n.s %}{% endfor %}",
    ],
    ids=["time", "memory"],
)
def test_a_template_is_stopped_at_its_budget(template):
    with pytest.raises(ExplorerError, match=r"The chat template (took|needed) more than"):
        explorer.chat("demo-chat", HELLO, template)
    assert explorer.chat("demo-chat", HELLO).text.endswith("Hi there<|end|>\n")


@pytest.mark.parametrize(
    ("messages", "words"),
    [
        ([], "no message"),
        ("Hello", "not a list"),
        (["Hello"], "Message 1 is not an object"),
        ([user("a"), {"content": "b"}], "Message 2 has no role"),
        ({"text": "a"}, 'no "messages"'),
        ({"messages": HELLO, "tools": "x"}, "tools are not a list"),
        ({"messages": HELLO, "chat_template_kwargs": {"messages": 1}}, "cannot be one of the template's variables"),
        ([user("\ud800")], "lone surrogate"),
        ([user("a")] * (limits.CHAT_MESSAGES + 1), "over the limit of 5,000 messages"),
    ],
    ids=range(9),
)
def test_a_malformed_conversation_gets_a_message(messages, words):
    with pytest.raises(ExplorerError, match=words):
        explorer.chat("demo-chat", messages)
