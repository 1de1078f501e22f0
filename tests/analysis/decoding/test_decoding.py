import pytest

import explorer
from explorer.analysis.decoding.result import parse_ids
from explorer.errors import ExplorerError
from explorer.tokenizer.pieces import BYTE_ALPHABET
from tests.analysis.segmentation.test_segment import BYTE_LEVEL
from tests.tokenizer_files import added, bpe, tokenizer_file


@pytest.mark.parametrize(
    "pasted", ["1 2 3", "1,2,3,", "[1, 2,\n 3]", "tensor([[1, 2, 3]], device='cuda:0')", "(1, 2, 3)", "1;2;3"]
)
def test_ids_as_people_paste_them(pasted):
    assert parse_ids(pasted) == [1, 2, 3]


@pytest.mark.parametrize(("pasted", "cause"), [("1 2.5", "'2.5' is not an id"), ("[[1], [2]]", "several lists")])
def test_other_pastes_are_refused(pasted, cause):
    with pytest.raises(ExplorerError, match=cause):
        parse_ids(pasted)


def test_an_id_outside_the_vocabulary_is_named():
    assert explorer.decode("bpe-hello", [31, 29, 0]) == "Hello world<|endoftext|>"
    with pytest.raises(ExplorerError, match="vocabulary: 32, -1 and 99999999999"):
        explorer.decode("bpe-hello", [31, 32, -1, 99999999999])


def test_part_of_a_character_decodes_to_its_bytes():
    ids = explorer.segment("demo-bpe", "a語").ids
    assert explorer.decode("demo-bpe", ids[:-1]) == r"a\xe8\xaa"


@pytest.mark.parametrize(
    ("source", "text", "differences"),
    [
        ("demo-bpe", "Any  text\t😀\n", []),
        ("demo-wordpiece", "Hello", [("H", "h", "normalizer")]),
        ("char-english", "café!", [("é", "", "model")]),
        ("wordlevel-code", "a  b", [(" ", "", "pre-tokenizer")]),
        ("wordlevel-code", "a+b", [("", " ", "decoder")] * 2),
        (
            tokenizer_file(
                bpe(BYTE_ALPHABET),
                pre_tokenizer=BYTE_LEVEL,
                decoder=BYTE_LEVEL,
                added_tokens=[added("čaj", special=False)],
            ),
            "čaj",
            [("č", "\r", "decoder")],
        ),
    ],
    ids=["exact", "normalizer", "model", "pre-tokenizer", "no decoder", "garbled added token"],
)
def test_round_trip_blames_the_right_stage(source, text, differences):
    result = explorer.round_trip(explorer.segment(source, text))
    assert [tuple(part) for part in result.diff if part.stage] == differences
    assert result.exact == (not differences)


def test_a_difference_deep_in_a_long_text_is_found():
    result = explorer.round_trip(explorer.segment("char-english", "ab " * 5000 + "é" + "cd " * 5000))
    assert result.clipped and [part.original for part in result.diff if part.stage] == ["é"]
