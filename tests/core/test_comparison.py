import pytest

import explorer
from tests.core.test_segment import BYTE_LEVEL, METASPACE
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
