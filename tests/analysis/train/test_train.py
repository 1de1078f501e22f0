import re
from html import unescape
from itertools import pairwise

import pytest
import tokenizers

import explorer
from explorer import limits
from explorer.errors import ExplorerError
from explorer.paths import FIXTURES
from explorer.views.training import training_data

PROSE = (FIXTURES / "corpora" / "prose.txt").read_text("utf-8")


@pytest.fixture(scope="module")
def training():
    return explorer.train(PROSE, 500)


def test_a_run_that_can_be_followed_on_paper():
    run = explorer.train("sing\nsing\nsong\nring", 100, alphabet="characters")

    # "ng" is in all four words, "ing" in three and "sing" in two. The rest tie, and go in the order of their ids.
    expected = [("ng", 4, 15), ("ing", 3, 12), ("sing", 2, 10), ("ong", 1, 9), ("ring", 1, 8), ("song", 1, 7)]
    assert [(step.piece, step.count, step.tokens) for step in run.steps] == expected
    assert run.steps[0].top_pairs[:3] == (("n", "g", 4), ("i", "n", 3), ("s", "i", 2))
    assert "stops early" in run._repr_html_()


def test_the_result_is_the_plain_librarys(training):
    plain = tokenizers.Tokenizer(tokenizers.models.BPE())
    plain.pre_tokenizer = byte_level = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=500, initial_alphabet=byte_level.alphabet(), show_progress=False
    )
    plain.train_from_iterator([PROSE], trainer)

    saved = tokenizers.Tokenizer.from_buffer(training.tokenizer.data)
    assert saved.get_vocab() == plain.get_vocab()
    assert saved.encode(PROSE).ids == plain.encode(PROSE).ids == explorer.segment(training.tokenizer, PROSE).ids
    assert len(training.steps) == 500 - 256
    assert training.steps[-1].tokens == len(plain.encode(PROSE).ids)


def test_merges_as_a_table(training):
    table = training.merges
    assert table["piece"].tolist() == [step.piece for step in training.steps]
    meanings = dict(zip(table["piece"], table["text"], strict=True))
    assert (meanings["Ġthe"], meanings["âĢ"]) == (" the", r"\xe2\x80")
    assert table["bytes_per_token"].is_monotonic_increasing


@pytest.mark.parametrize("alphabet", ["bytes", "characters"])
@pytest.mark.parametrize(
    ("pre_tokenizer", "expected"),
    [
        ("words", ["Add", " 12", ",", " ok", "\n"]),
        ("digits", ["Add", " ", "1", "2", ",", " ok", "\n"]),
        ("spaces", ["Add", " 12,", " ok", "\n"]),
        ("none", ["Add 12, ok", "\n"]),
    ],
)
def test_merges_stop_at_the_pre_tokenizers_words(alphabet, pre_tokenizer, expected):
    run = explorer.train("Add 12, ok\n" * 3, 400, alphabet=alphabet, pre_tokenizer=pre_tokenizer)
    assert explorer.segment(run.tokenizer, "Add 12, ok\n").tokens["text"].tolist() == expected


def test_unseen_characters_become_unknown_with_an_alphabet_of_characters():
    run = explorer.train("abab", 10, alphabet="characters", sample="abz")
    alive = [(token.text, token.kind) for token in run.sample_tokens if token.lives_at(1)]
    assert alive == [("ab", "text"), ("z", "unknown")]


def test_no_room_for_merges_still_gives_a_tokenizer():
    run = explorer.train(PROSE, 256)
    assert run.steps == () and run.merges.empty
    assert explorer.segment(run.tokenizer, "é").count == 2
    assert "0 merges" in run._repr_html_()


def test_progress_rises_to_the_end():
    shares = []
    explorer.train("abab", 300, progress=lambda share, doing: shares.append(share))
    assert len(shares) > 2 and shares == sorted(shares) and shares[-1] == 1


@pytest.mark.parametrize(
    ("text", "size", "options", "message"),
    [
        ("", 300, {}, "corpus is empty"),
        (7, 300, {}, "not a corpus"),
        ("a\ud800", 300, {}, "lone surrogate"),
        ("abc", 100, {}, "bytes alone takes 256"),
        ("abc", 3, {"alphabet": "characters"}, "characters alone takes 4"),
        ("abc", -1, {}, "whole number"),
        ("abc", 300.5, {}, "whole number"),
        ("abc", 10**12, {}, "whole number"),
        ("abc", 300, {"alphabet": "letters"}, "Choose from bytes, characters"),
        ("abc", 300, {"pre_tokenizer": None}, "Choose from words"),
    ],
)
def test_bad_input_is_refused_by_name(text, size, options, message):
    with pytest.raises(ExplorerError, match=message):
        explorer.train(text, size, **options)


def test_sizes_past_the_limits_are_refused():
    with pytest.raises(ExplorerError, match="For training, this corpus is over"):
        explorer.train("é" * (limits.TRAINING_BYTES // 2 + 1), 300)
    with pytest.raises(ExplorerError, match="Break it into lines"):
        explorer.train("ACGT" * limits.TRAINING_WORD_CHARS, 300)
    with pytest.raises(ExplorerError, match="run of text that starts 'a,a,"):
        explorer.train("a," * limits.TRAINING_UNSPACED_CHARS, 300)


def test_neighbours_never_share_a_colour(training):
    sample = training_data(training.with_sample(PROSE))["sample"]
    for step in range(len(training.steps) + 1):
        alive = [html for born, merged, html in sample if born <= step < (merged or 10**9)]
        colours = [re.findall(r'^<span class="[^"]* (c\d)"', html) for html in alive]
        assert not any(left and left == right for left, right in pairwise(colours))
    assert sum(map(bool, colours)) > 100


def test_the_display_reads_without_scripts_and_keeps_text_as_text():
    corpus = "<script>alert(1)</script> 🍓"
    html = explorer.train(corpus, 400, pre_tokenizer="none")._repr_html_()

    assert html.count("<script") == html.count("</script") == 1
    bare = re.sub(r"<(script|style).*?</\1>", "", html, flags=re.DOTALL)
    assert "�" not in bare
    assert corpus in unescape(re.sub(r"<[^>]*>", "", bare))


@pytest.mark.parametrize("alphabet", ["bytes", "characters"])
def test_words_keep_their_combining_marks_unless_gpt2s_pattern_is_chosen(alphabet):
    def tokens(**options):
        trained = explorer.train("नमस्ते दुनिया", 400, alphabet=alphabet, **options).tokenizer
        return len(explorer.segment(trained, "नमस्ते दुनिया").ids)

    assert (tokens(), tokens(pre_tokenizer="digits"), tokens(pre_tokenizer="gpt2")) == (2, 2, 10)
