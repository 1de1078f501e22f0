"""The table of tokens says what each piece means, however it is spelled."""

import pytest
from hypothesis import given

import explorer
from explorer.analysis.vocabulary.worker.table import token_table
from explorer.tokenizer.backend import Backend
from explorer.tokenizer.formats.registry import read
from explorer.tokenizer.pieces import BYTE_ALPHABET
from tests.analysis.health.cases import BYTE_LEVEL, METASPACE, byte_bpe, unigram, wordpiece
from tests.generated import tokenizer_files
from tests.tokenizer_files import added, bpe, hub_path, reference, tokenizer_file


def described(data, piece):
    tokens = explorer.vocabulary(data).tokens
    (row,) = tokens[tokens.piece == piece].to_dict("records")
    return row["bytes"], row["kind"], row["script"] if isinstance(row["script"], str) else None


def in_alphabet(data):
    return "".join(BYTE_ALPHABET[byte] for byte in data)


def test_ids_and_pieces_are_the_librarys(real_file):
    tokens = explorer.vocabulary(real_file).tokens
    assert dict(zip(tokens.piece, tokens.id, strict=True)) == reference(real_file).get_vocab()
    assert tokens.id.is_monotonic_increasing
    assert list(tokens.byte_length) == list(map(len, tokens["bytes"]))
    assert list(tokens.text) == [data.decode("utf-8", "backslashreplace") for data in tokens["bytes"]]


@given(tokenizer_files())
def test_the_whole_table_agrees_with_pieces_taken_one_by_one(data):
    backend = Backend(read(data))
    table = token_table(backend)
    for token_id, piece, meaning in zip(table.ids.tolist(), table.pieces, table.data, strict=True):
        alone = backend.piece(token_id)
        assert (piece, meaning) == (alone.raw, alone.data) or backend.added[token_id].normalized


@pytest.mark.parametrize(
    ("meaning", "kind", "script"),
    [
        (" the", "word start", "Latin"),
        ("ing", "continuation", "Latin"),
        (" мир", "word start", "Cyrillic"),
        ("中", "continuation", "Han"),
        ("食べ", "continuation", "Japanese"),
        ("aб", "continuation", "Mixed"),
        ("\u093f", "continuation", "Devanagari"),
        (" 1,000", "number", "Common"),
        ("१२", "number", "Devanagari"),
        (" ...", "punctuation", "Common"),
        ("❤️", "punctuation", "Common"),
        ("\n\n", "whitespace", "Common"),
    ],
)
def test_kind_and_script_are_the_same_in_any_spelling(meaning, kind, script):
    as_bytes, with_mark = in_alphabet(meaning.encode()), meaning.replace(" ", "▁")
    files = {
        as_bytes: tokenizer_file(bpe(dict.fromkeys(["Ġan", as_bytes])), pre_tokenizer=BYTE_LEVEL),
        with_mark: tokenizer_file(bpe(dict.fromkeys(["▁an", with_mark])), pre_tokenizer=METASPACE),
    }
    for piece, data in files.items():
        assert described(data, piece) == (meaning.encode(), kind, script)


def test_pieces_that_are_marked_in_other_ways():
    assert described(wordpiece(), "##ing") == (b"ing", "continuation", "Latin")
    assert described(wordpiece(), "a") == (b"a", "word start", "Latin")
    assert described(wordpiece(), "[UNK]") == (b"[UNK]", "special", None)
    assert described(tokenizer_file(bpe(["a", "a</w>"], end_of_word_suffix="</w>")), "a</w>")[:2] == (b"a", "word end")
    assert described("protein", "A") == (b"A", "letters", "Latin")
    assert described(byte_bpe(["<eos>", "âĢ"], []), "âĢ") == (b"\xe2\x80", "partial UTF-8", None)
    assert described(unigram([["<0xE2>", 0.0]], {"byte_fallback": True}), "<0xE2>") == (b"\xe2", "single byte", None)
    assert described(unigram([["<0xE2>", 0.0]]), "<0xE2>")[0] == b"<0xE2>"


def test_an_added_token_keeps_its_own_text_and_gets_the_librarys_id():
    data = byte_bpe(normalizer={"type": "Lowercase"}, added_tokens=[added("Ġé", 999, special=False, normalized=True)])
    assert described(data, "Ġé") == ("Ġé".encode(), "added", "Latin")
    assert explorer.vocabulary(data).tokens.id.iloc[-1] == reference(data).token_to_id("Ġé")


@pytest.mark.hub
def test_gpt2_agrees_with_land_and_bartolo():
    vocabulary = explorer.vocabulary(hub_path("gpt2"))
    assert (vocabulary.figures.single_bytes, vocabulary.figures.partial) == (256, 216)
    assert vocabulary.tokens.partial.sum() == 344


@pytest.mark.hub
def test_the_space_mark_is_no_script():
    scripts = explorer.vocabulary(hub_path("xlmr")).counts("script")
    assert list(scripts.script[:3]) == ["Latin", "Cyrillic", "Han"]
