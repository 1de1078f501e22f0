"""Each row's count is the library's, or that of apply_chat_template."""

import numpy as np
import pytest

import explorer
from explorer import ExplorerError
from explorer.analysis.corpus import stretches
from explorer.corpus import batches
from tests.chats import (
    CHATML,
    HELLO,
    TEMPLATES,
    TOOLS,
    WITH_CALL,
    assistant,
    codes,
    conversations,
    finding,
    judge,
    model,
    user,
)
from tests.model_files import PROSE, generated_texts
from tests.tokenizer_files import library_ids, reference


@pytest.mark.parametrize("name", TEMPLATES)
def test_counts_equal_apply_chat_template_and_masks_equal_chats(name):
    theirs, ours, chats = judge(TEMPLATES[name]), model(TEMPLATES[name]), conversations(60, seed=3)
    counted = explorer.count(ours, [{"messages": each} for each in chats])
    ids = [theirs.apply_chat_template(each)["input_ids"] for each in chats]
    assert counted.rows.tokens.tolist() == list(map(len, ids))
    used = counted.uses[counted.uses.uses > 0].sort_values("id")
    assert [used.id.tolist(), used.uses.tolist()] == [
        each.tolist() for each in np.unique(np.concatenate(ids), return_counts=True)
    ]
    singly = [explorer.chat(ours, each) for each in chats[:12]]
    assert counted.rows.trained_tokens[:12].tolist() == [each.trained_tokens for each in singly]


def test_any_tokenizer_counts_texts_as_the_library_and_chats_as_chat_does(real_file):
    library, tokenizer, texts = reference(real_file), explorer.load(real_file), generated_texts(120)
    for specials in (True, False):
        counted = explorer.count(tokenizer, explorer.Texts(texts), add_special_tokens=specials)
        expected = [library_ids(library, text, add_special_tokens=specials) for text in texts]
        assert all(ids is None or len(ids) == count for ids, count in zip(expected, counted.rows.tokens, strict=True))
        assert counted.total == counted.rows.tokens.sum() == counted.token_uses.seen_uses.sum()
    chats = conversations(6)
    counted, singly = (
        explorer.count(tokenizer, chats, template=CHATML),
        [explorer.chat(tokenizer, each, CHATML) for each in chats],
    )
    assert counted.rows.tokens.tolist() == [each.count for each in singly]
    assert counted.rows.trained_tokens.tolist() == [each.trained_tokens for each in singly]
    assert counted.figures["template_tokens"] == sum(each.template_tokens for each in singly)


def test_batches_of_any_size_give_the_same_rows(monkeypatch):
    texts = [*PROSE[:20], "", "語 " + " ".join(PROSE[:30]) + " [SEP]", "the end"]
    corpus = {"texts": explorer.Texts(texts), "chats": [*conversations(20), [user("[SEP]")]]}
    whole = explorer.count("demo-wordpiece", corpus, template="plain")
    monkeypatch.setattr(batches, "BATCH_BYTES", 300)
    monkeypatch.setattr(stretches, "STRETCH_BYTES", 2000)
    monkeypatch.setattr(stretches, "JOB_BYTES", 100)
    in_parts = explorer.count("demo-wordpiece", corpus, template="plain")
    assert in_parts.rows.equals(whole.rows) and in_parts.uses.equals(whole.uses)
    assert whole.rows.set_index(["file", "row"]).findings["texts", 22] == "unknown-characters special-in-text"


def test_a_template_that_multiplies_the_text_is_rendered_in_parts():
    template = "{{ 'word ' * 100000 }}" + CHATML
    counted = explorer.count(model(CHATML), [HELLO] * 8 + [[user(3)]], template=template)
    assert batches.BATCH_BYTES < 8 * 500_000 and counted.rows.row.tolist() == list(range(1, 10))
    assert counted.rows.tokens[:8].nunique() == 1 and finding(counted, "row-rejected").rows == [9]


def test_rejected_rows_do_not_stop_the_run():
    hello = explorer.chat("demo-chat", HELLO).count
    rows = [HELLO, [{"role": "bot", "content": "a"}], [], [user("\ud800")], None, ["a"], HELLO]
    counted = explorer.count("demo-chat", [{"messages": each} for each in rows])
    assert finding(counted, "row-rejected").rows == [2, 3, 4, 6] and "at line 11" in counted.rows.rejection[1]
    assert counted.rows.dropna().row.tolist() == [1, 7] and counted.total == 2 * hello
    assert counted.read.rows_without_column == 1 and counted.figures["median"] == hello


def test_a_dataset_of_only_rejected_rows_has_a_result():
    counted = explorer.count("demo-chat", [[{"role": "bot", "content": "a"}]])
    assert counted.total == 0 and counted.figures["p95"] is None and "row-rejected" in counted._repr_html_()


def test_what_a_maximum_length_does():
    chats = [[user("a " * asked), assistant("b " * answered)] for asked, answered in [(1, 1), (1, 30), (30, 1), (9, 2)]]
    counted = explorer.count("demo-chat", [*chats, [user("a")]], max_length=20)
    masks = [explorer.chat("demo-chat", each).mask for each in [*chats, [user("a")]]]
    for limit in range(1, 45):
        figures = counted.at(limit).figures
        assert figures["rows_cut"] == sum(len(each) > limit for each in masks)
        assert figures["tokens_lost"] == sum(len(each[limit:]) for each in masks)
        assert figures["answers_cut"] == sum(any(each[limit:]) for each in masks)
        assert figures["rows_untrained"] == sum(not any(each[:limit]) for each in masks)
        assert figures["padding_tokens"] == sum(limit - len(each[:limit]) for each in masks)
    assert finding(counted, "too-long").rows == [2, 3, 4] and "too-long" not in codes(counted.at(99))


def test_the_summary():
    counted = explorer.count("char-english", ["a" * length for length in range(1, 201)], add_special_tokens=False)
    expected = {"rows": 200, "tokens": 20100, "median": 100.5, "p95": 190, "p99": 198, "max": 200, "max_length": None}
    assert expected.items() <= counted.summary.iloc[0].to_dict().items()
    assert list(counted.rows) == ["file", "row", "tokens", "findings"] and counted.rows.tokens.dtype == "int64"


def test_texts_that_were_formatted_already():
    tokenizer = model(CHATML, adds_bos=True)
    texts = ["plain", "<s>formatted", "<s><s>twice"]
    assert finding(explorer.count(tokenizer, texts), "double-bos").rows == [2, 3]
    counted = explorer.count(tokenizer, texts, add_special_tokens=False)
    assert finding(counted, "double-bos").rows == [3] and finding(counted, "special-in-text").rows == [2, 3]


def test_uses_has_the_whole_vocabulary_with_pieces():
    counted = explorer.count("demo-bpe", ["a the the the the the the"])
    assert len(counted.uses) == 4000 and counted.uses.iloc[0].tolist()[1:] == ["Ġthe", " the", 6]
    assert {name: len(group.ids) for name, group in counted.token_uses.groups.items()} == {
        "commonest": 2,
        "rare": 1,
        "never": 3998,
    }


def test_a_rows_own_tools_and_variables_go_first():
    template = "{{ tools | length if tools }}{{ 'a ' * times }}" + CHATML
    rows = [{"messages": WITH_CALL}, {"messages": WITH_CALL, "tools": [], "chat_template_kwargs": {"times": 5}}]
    singly = [explorer.chat(model(template), rows[0], tools=TOOLS, times=1), explorer.chat(model(template), rows[1])]
    assert explorer.count(model(template), rows, tools=TOOLS, times=1).rows.tokens.tolist() == [
        each.count for each in singly
    ]


def test_an_empty_list_of_tools_is_not_the_same_as_none():
    template = "{{ 'No tools here. ' if tools is not none }}" + CHATML
    expected = len(judge(template).apply_chat_template(HELLO, tools=[])["input_ids"])
    assert explorer.count(model(template), [HELLO], tools=[]).total == expected


def test_progress_rises_and_can_cancel(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_BYTES", 3000)
    shares = []
    explorer.count("demo-chat", conversations(400), progress=lambda _, share: shares.append(share))
    assert shares == sorted(shares) and (shares[0], shares[-1]) == (0, 1) and len(set(shares)) > 4
    with pytest.raises(ZeroDivisionError):
        explorer.count("demo-chat", conversations(400), progress=lambda _, share: share and 1 / 0)


@pytest.mark.parametrize(
    ("corpus", "options", "words"),
    [
        ([HELLO], {}, "demo-bpe has no chat template"),
        ([HELLO], {"template": "{% if %}"}, "not valid Jinja at line 1"),
        (["a"], {"max_length": 0}, "max_length must be"),
        (["a"], {"max_lenght": 5}, "no option 'max_lenght'"),
        ([""], {}, "no text"),
    ],
)
def test_refusals(corpus, options, words):
    with pytest.raises(ExplorerError, match=words):
        explorer.count("demo-bpe", corpus, **options)
