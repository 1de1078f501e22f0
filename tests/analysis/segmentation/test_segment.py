import json
import unicodedata

import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

import explorer
from explorer import limits
from explorer.errors import ExplorerError
from explorer.tokenizer.pieces import BYTE_ALPHABET, FALLBACK_PIECES
from tests.generated import texts, tokenizer_files
from tests.tokenizer_files import added, bpe, bundled_path, hub_path, library_ids, reference, tokenizer_file

SAMPLES = [
    "",
    " ",
    "Hello world this is a test",
    "  def f(x):\r\n\treturn x**2  # 12345\n\n",
    "café cafe\u0301 ＦＵＬＬ ﬁne İstanbul ´ \x00\x01\u200b",
    "مرحبا بالعالم नमस्ते दुनिया 你好，世界。 สวัสดี 👨‍👩‍👧 🇫🇷",
    "MKVLA-ACGT C1=CC=CC=C1 12+७=十九",
    "A long text crosses the blocks in which it is encoded.\n" * 400,
]
BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": True}
METASPACE = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": True}


def spans_of(segmentation):
    return [(token.piece, token.start, token.end) for token in segmentation.rows()]


def segment_with(text, model, **stages):
    return explorer.segment(tokenizer_file(model, **stages), text)


def test_ids_are_the_librarys(real_file):
    tokenizer, library = explorer.load(real_file), reference(real_file)
    typed_specials = " a ".join(list(tokenizer.outline.special_tokens.values())[:4])
    for text in [*SAMPLES, typed_specials]:
        for special in (True, False):
            result = explorer.segment(tokenizer, text, add_special_tokens=special)
            expected = library_ids(library, text, add_special_tokens=special)
            assert (result.failure is None) == (expected is not None)
            assert expected in (result.ids, None)
            assert result.count == len(result.ids) == len(result.rows())


def test_pairs_and_plain_specials_are_the_librarys(real_file):
    tokenizer, library = explorer.load(real_file), reference(real_file)
    if library_ids(library, "A", "C") is not None:
        result, expected = explorer.segment(tokenizer, "A", pair="C"), library.encode("A", "C")
        assert (result.ids, result.tokens.type_id.tolist()) == (expected.ids, expected.type_ids)
    library.encode_special_tokens = True
    text = "A" + "".join(list(tokenizer.outline.special_tokens.values())[:2])
    plain = explorer.segment(tokenizer, text, plain_specials=True)
    assert library_ids(library, text) == (None if plain.failure else plain.ids)


@given(tokenizer_files(), texts)
def test_every_character_is_in_a_token_or_lost_or_removed(data, text):
    result = explorer.segment(data, text)
    in_tokens = {index for token in result.rows() for index in range(token.start, token.end)}
    lost, removed = ({index for span in spans for index in range(*span)} for spans in (result.lost, result.removed))
    assert in_tokens | lost | removed == set(range(len(text)))
    assert not removed & lost
    assert removed & in_tokens == set(result.alignment.erased.tolist()) & in_tokens
    assert library_ids(reference(data), text) == (None if result.failure else result.ids)


def test_hello_example():
    result = explorer.segment("bpe-hello", "Hello world this is a test")
    assert result.ids == [31, 29, 27, 24, 23, 30]
    assert result.tokens.iloc[1][["id", "piece", "text", "start", "end", "kind"]].tolist() == [
        29,
        "Ġworld",
        " world",
        5,
        11,
        "text",
    ]


@pytest.mark.parametrize(
    ("name", "text", "pieces", "lost"),
    [("char-english", "café", ["<s>", *"caf"], [(3, 4)]), ("protein", "MKXV", [*"[MKV]"], [(2, 3)])],
)
def test_missing_unknown_token_loses_only_that_character(name, text, pieces, lost):
    result = explorer.segment(name, text)
    assert (result.tokens.piece.tolist(), result.lost) == (pieces, lost)
    assert "would fail" in result.failure and "<unk> is not in the vocabulary" in result.failure


def test_a_dropped_character_is_blamed_although_bpe_merges_across_it():
    result = segment_with("aZb ZZc", bpe(["a", "b", "c", "ab"], ["ab"]))
    assert spans_of(result) == [("ab", 0, 3), ("c", 6, 7)]
    assert (result.lost, result.removed, result.failure) == ([(1, 2), (3, 6)], [], None)


def test_a_character_that_loses_one_of_its_bytes_is_lost():
    alphabet = [char for byte, char in enumerate(BYTE_ALPHABET) if byte != 0x82]
    result = segment_with("a€b", bpe(alphabet), pre_tokenizer=BYTE_LEVEL)
    assert (result.lost, spans_of(result)[-1]) == ([(1, 2)], ("b", 2, 3))


def test_byte_tokens_that_overtake_an_unknown_keep_their_own_spans():
    model = bpe(["<unk>", "a", *FALLBACK_PIECES[:128]], unk_token="<unk>", byte_fallback=True)
    assert spans_of(segment_with("éZa", model)) == [("<0x5A>", 1, 2), ("<unk>", 0, 1), ("a", 2, 3)]


def test_unigram_byte_tokens_each_cover_their_own_character():
    vocab = [[piece, -1.0] for piece in ["<unk>", "a", *FALLBACK_PIECES]]
    result = segment_with("éZa", {"type": "Unigram", "vocab": vocab, "unk_id": 0, "byte_fallback": True})
    assert [span[1:] for span in spans_of(result)] == [(0, 1), (0, 1), (1, 2), (2, 3)]


def test_unigram_without_an_unknown_token_keeps_the_rest_of_the_word():
    result = segment_with("aaZa", {"type": "Unigram", "vocab": [["a", -2.0], ["aa", -1.0]], "unk_id": None})
    assert (spans_of(result), result.lost) == ([("aa", 0, 2), ("a", 3, 4)], [(2, 3)])


def test_an_inserted_space_mark_takes_the_removed_space_or_no_text():
    splitter = {"type": "Sequence", "pretokenizers": [{"type": "WhitespaceSplit"}, METASPACE]}
    result = segment_with("a b", bpe("▁ab"), pre_tokenizer=splitter)
    assert spans_of(result) == [("▁", 0, 0), ("a", 0, 1), ("▁", 1, 2), ("b", 2, 3)]


def test_a_missing_inserted_mark_is_not_blamed_on_the_next_character():
    assert segment_with("a", bpe("a"), pre_tokenizer=METASPACE).lost == []


def test_a_composed_accent_is_kept_but_a_stripped_one_is_removed():
    text = unicodedata.normalize("NFD", "é")
    assert segment_with(text, bpe("eé"), normalizer={"type": "NFC"}).removed == []
    assert segment_with(text, bpe("eé"), normalizer={"type": "StripAccents"}).removed == [(1, 2)]


@pytest.mark.hub
def test_offsets_after_characters_that_a_charsmap_erases():
    result = explorer.segment(hub_path("t5"), "\x01\x02Hello</s>\x01world", add_special_tokens=False)
    assert [result.text[start:end] for _, start, end in spans_of(result)] == ["Hello", "</s>", "world"]


def test_a_mark_stripped_from_inside_a_token_is_removed_and_drawn():
    stripping = {"type": "StripAccents"}
    result = segment_with("e\u0301e", bpe(["e", "ee"], ["ee"]), normalizer=stripping)
    assert (spans_of(result), result.removed) == ([("ee", 0, 3)], [(1, 2)])
    assert 'data-mark="◌\u0301"' in result._repr_html_() and "1 character removed" in result._repr_html_()
    composing_first = {"type": "Sequence", "normalizers": [{"type": "NFC"}, stripping]}
    assert segment_with("e\u0301e", bpe(["e", "é", "ée"], ["ée"]), normalizer=composing_first).removed == []


@pytest.mark.parametrize(
    ("flags", "span", "removed"),
    [({"lstrip": True}, (3, 6), [(1, 3)]), ({"rstrip": True}, (3, 6), [(6, 8)]), ({}, (3, 6), [])],
)
def test_whitespace_that_an_added_token_takes_is_removed_and_blamed_on_it(flags, span, removed):
    stages = {"pre_tokenizer": BYTE_LEVEL, "decoder": BYTE_LEVEL, "added_tokens": [added("<s>", **flags)]}
    result = segment_with("a \n<s>\n b", bpe(BYTE_ALPHABET), **stages)
    assert ("<s>", *span) in spans_of(result) and result.removed == removed
    assert explorer.round_trip(result).stages == ["added tokens"] * len(removed)
    taken = [item.was for item in explorer.pipeline(result.tokenizer, result.text).stages[0].output if item.was]
    assert taken == [result.text[start:end] for start, end in removed]


def test_unknown_characters_are_counted_beyond_what_is_drawn():
    assert "2 characters unknown (語)" in explorer.segment("demo-unigram", "the cat " * 3000 + "語語")._repr_html_()


def test_an_unknown_token_typed_out_hides_nothing():
    model = bpe(["<unk>", "a"], unk_token="<unk>")
    result = segment_with("<unk>aZ", model, added_tokens=[added("<unk>")])
    assert (result.tokens.kind.tolist(), result.unknown) == (["special", "text", "unknown"], [(6, 7)])


def test_padding_is_left_out_and_reported():
    result = explorer.segment("protein", "MKV")
    assert (result.count, result.model_input.length, result.model_input.padding) == (5, 16, 11)


@given(
    lengths=st.lists(st.integers(0, 12), min_size=1, max_size=2),
    truncation=st.fixed_dictionaries(
        {
            "max_length": st.integers(0, 14),
            "stride": st.sampled_from([0, 0, 1, 4]),
            "strategy": st.sampled_from(["LongestFirst", "LongestFirst", "OnlyFirst", "OnlySecond"]),
            "direction": st.sampled_from(["Left", "Right"]),
        }
    ),
    fixed=st.none() | st.integers(0, 20),
    multiple=st.sampled_from([None, 0, 8]),
)
def test_model_input_is_what_the_library_gives(lengths, truncation, fixed, multiple):
    config = json.loads(bundled_path("protein").read_bytes()) | {"truncation": truncation}
    config["padding"] |= {
        "strategy": "BatchLongest" if fixed is None else {"Fixed": fixed},
        "pad_to_multiple_of": multiple,
    }
    first, *second = ["ACDEFGHIKLMN"[:length] for length in lengths]
    segmentation = explorer.segment(json.dumps(config).encode(), first, pair=second[0] if second else None)
    result = segmentation.model_input
    try:
        expected = tokenizers.Tokenizer.from_str(json.dumps(config)).encode(first, *second)
    except BaseException:
        assert result.failure
        with pytest.raises(explorer.ExplorerError, match="would fail"):
            segmentation.model_rows()
        return
    rows = segmentation.model_rows()
    assert ([row.id for row in rows], [row.type_id for row in rows]) == (expected.ids, expected.type_ids)
    kept = [3 + index for indices in result.kept for index in indices]
    assert (result.failure, result.length, kept) == (None, len(expected), [id for id in expected.ids if id >= 3])


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a\udc80", "lone surrogate"), (b"a", "must be a str"), ("a" * (limits.TEXT_CHARS + 1), "limit")],
    ids=["surrogate", "bytes", "long"],
)
def test_bad_text_is_refused_with_its_cause(text, cause):
    with pytest.raises(ExplorerError, match=cause):
        explorer.segment("demo-bpe", text)
