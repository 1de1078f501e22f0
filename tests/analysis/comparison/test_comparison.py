import pytest
from hypothesis import given, settings

import explorer
from explorer.tokenizer.pieces import BYTE_ALPHABET
from tests.analysis.segmentation.test_segment import BYTE_LEVEL, METASPACE
from tests.generated import texts, tokenizer_files
from tests.tokenizer_files import bpe, tokenizer_file


def word_level(pieces, pre_tokenizer):
    vocab = {piece: index for index, piece in enumerate(pieces)}
    return tokenizer_file({"type": "WordLevel", "vocab": vocab, "unk_token": "?"}, pre_tokenizer=pre_tokenizer)


def test_identical_splits_agree_whatever_the_spelling():
    sources = [
        word_level(["to", "Ġbe"], BYTE_LEVEL),
        word_level(["▁to", "▁be"], METASPACE),
        word_level(["to", "be"], {"type": "Whitespace"}),
    ]
    result = explorer.compare(sources, "to be be")
    assert result.summary.agreement.tolist() == [1, 1, 1]
    assert result.summary.tokenizer.tolist() == ["tokenizer", "tokenizer (2)", "tokenizer (3)"]
    assert result.disagreements == []


def test_a_disagreement_spans_the_disputed_word():
    letters = tokenizer_file(bpe(["t", "o", "b", "e", "to"], ["to"]), pre_tokenizer={"type": "Whitespace"})
    result = explorer.compare([word_level(["to", "Ġbe", "Ġto"], BYTE_LEVEL), letters], "to be to")
    assert result.disagreements == [(3, 5)]
    assert result.summary.iloc[1][["tokens", "difference", "agreement"]].tolist() == [4, 1, 3 / 4]


def test_splitting_a_character_into_bytes_is_a_disagreement():
    result = explorer.compare(["demo-bpe", "char-arithmetic"], "十")
    assert result.disagreements == [(0, 1)]
    assert result.agreement(0, 1) == pytest.approx(1 / 3)


def test_loss_stands_beside_each_count():
    summary = explorer.compare(["demo-bpe", "char-english", "demo-unigram"], "a 語語").summary
    assert summary[["lost_chars", "unknown_chars"]].to_numpy().tolist() == [[0, 0], [2, 0], [0, 2]]


def test_an_empty_text_compares():
    assert explorer.compare(["demo-bpe", "protein"], "").summary.tokens.tolist() == [0, 0]


def pieces_as_given(*pieces):
    """A tokenizer that prefers these pieces."""
    vocab = [["?", 0.0], *([piece, -1.0] for piece in pieces), *([char, -9.0] for char in "▁return")]
    pre_tokenizer = METASPACE | {"prepend_scheme": "never", "split": False}
    return tokenizer_file({"type": "Unigram", "vocab": vocab, "unk_id": 0}, pre_tokenizer=pre_tokenizer)


def bytes_merged(*pair):
    return tokenizer_file(bpe([*BYTE_ALPHABET, "".join(pair)], [pair]), pre_tokenizer=BYTE_LEVEL)


@pytest.mark.parametrize(
    ("sources", "text"),
    [
        ([pieces_as_given("▁▁▁", "▁return"), pieces_as_given("▁▁▁▁", "return")], "    return"),
        ([bytes_merged("è", "ª"), bytes_merged("ª", "ŀ")], "語"),
        ([tokenizer_file(bpe("▁a"), pre_tokenizer=METASPACE), tokenizer_file(bpe("a"))], "a"),
        ([tokenizer_file(bpe("ab")), tokenizer_file(bpe(["a", "b", "Z", "aZ"], ["aZ"]))], "aZb"),
    ],
    ids=["indentation", "bytes", "inserted", "lost"],
)
def test_different_splits_never_agree_wholly(sources, text):
    result = explorer.compare(sources, text)
    assert result.agreement(0, 1) < 1 and result.disagreements


@given(tokenizer_files(), tokenizer_files(), texts)
def test_full_agreement_means_as_many_tokens_and_no_disagreement(first, second, text):
    result = explorer.compare([first, second], text)
    assert (result.agreement(0, 1) == 1) == (not result.disagreements)
    assert result.agreement(0, 1) < 1 or result.summary.difference[1] == 0


@settings(max_examples=150)
@given(tokenizer_files(), texts.filter(bool))
@pytest.mark.slow
def test_same_text_shows_the_losses_that_corpus_does(data, text):
    losses = ["lost_chars", "unknown_chars", "removed_chars", "destroyed_whitespace"]
    measured = explorer.measure([data], explorer.Texts(text)).summary[losses]
    assert explorer.compare([data], text).summary[losses].equals(measured)


def test_destroyed_whitespace_is_shown():
    assert (
        "5 whitespace characters destroyed"
        in explorer.compare(["demo-bpe", "demo-wordpiece"], "a:\n     b")._repr_html_()
    )
