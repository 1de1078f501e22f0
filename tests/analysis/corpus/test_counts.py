"""`measure` gives the library's counts, and the losses that `segment` finds, whatever the tokenizer."""

from bisect import bisect_right
from collections import Counter

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

import explorer
from explorer.analysis.corpus import measuring, stretches
from explorer.analysis.corpus.languages import passage
from explorer.corpus import batches
from explorer.corpus.column_kinds import UNSPACED
from explorer.corpus.reading import SAMPLES
from explorer.paths import FIXTURES
from explorer.tokenizer.backend import Backend
from explorer.tokenizer.formats.registry import read
from tests.generated import FRAGMENTS, texts, tokenizer_files
from tests.outcomes import ENCODING_CASES
from tests.tokenizer_files import added, bpe, library_ids, reference, tokenizer_file

BLANKS = " \t\n\r\v\f"


def continued_words(found):
    word_ends = [word.end() for word in regex.finditer(f"[^{BLANKS}]+", found.text)]
    solid = (token for token in found.rows() if token.text.strip(BLANKS))
    tokens_in_word = Counter(bisect_right(word_ends, token.start) for token in solid)
    return sum(tokens_in_word[word] > 1 for word in range(len(word_ends)))


def check_against_segment(source, documents):
    tokenizer, library = explorer.load(source), reference(source)
    (result,) = explorer.measure([tokenizer], documents).results
    uses, lengths, expected = Counter(), Counter(), Counter()
    for document in filter(None, documents):
        found = explorer.segment(tokenizer, document, add_special_tokens=False)
        assert library_ids(library, document, add_special_tokens=False) in (found.ids, None)
        uses.update(found.ids)
        lengths[len(found.ids)] += 1
        kinds = Counter(token.kind for token in found.rows())
        expected.update(
            documents=1,
            chars=len(document),
            bytes=len(document.encode()),
            words=len(document.encode().split()),
            tokens=len(found.ids),
            lost_chars=sum(end - start for start, end in found.lost),
            unknown_chars=sum(end - start for start, end in found.unknown),
            removed_chars=sum(char not in BLANKS for start, end in found.removed for char in document[start:end]),
            unknown_rate=kinds["unknown"],
            byte_token_rate=kinds["byte"],
        )
    figures = dict(result.figures)
    for rate in ("unknown_rate", "byte_token_rate"):
        figures[rate] = round(figures[rate] * figures["tokens"]) if figures["tokens"] else 0
    assert {name: figures[name] for name in expected} == dict(expected)
    assert dict(zip(result.ids.tolist(), result.uses.tolist(), strict=True)) == uses
    assert result.lengths == lengths


@settings(max_examples=300)
@given(tokenizer_files(), st.lists(texts, min_size=4, max_size=6).filter(any), st.sampled_from([7, 30, 1000]))
@pytest.mark.slow
def test_generated_tokenizers_in_batches_of_any_size(data, documents, batch_chars):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batches, "BATCH_BYTES", batch_chars)
        patch.setattr(stretches, "STRETCH_BYTES", 10 * batch_chars)
        patch.setattr(stretches, "JOB_BYTES", batch_chars // 2)
        check_against_segment(data, documents)


def test_real_tokenizers(real_file):
    specials = list(explorer.load(real_file).outline.special_tokens.values())[:3]
    samples = [(FIXTURES / "corpora" / f"{name}.txt").read_text("utf-8")[:600] for name in SAMPLES]
    odd = [" ".join(FRAGMENTS), "".join(FRAGMENTS), "\x01 start", *(f"\x01\x01{each} b{each}  c" for each in specials)]
    check_against_segment(real_file, [*samples, *odd, *(lines[0] for lines in passage().values())])


def test_continued_words_are_those_that_segment_shows(real_file):
    """Without unknown tokens, which may stand for whitespace and so for no word."""
    tokenizer = explorer.load(real_file)
    lines = [line for name in SAMPLES for line in (FIXTURES / "corpora" / f"{name}.txt").read_text("utf-8").split("\n")]
    texts = [*lines[::3], "Ça va> très\tbien] ﬁne, İ\nsaid  twice", *(each[0] for each in passage().values())]
    found = [explorer.segment(tokenizer, text, False) for text in texts if not regex.search(UNSPACED, text, regex.V1)]
    known = [each for each in found if each.text.strip() and not each.unknown]
    if known:
        row = explorer.measure([tokenizer], [each.text for each in known]).rows()[0]
        assert round(row["continued_words"] * row["words"]) == sum(map(continued_words, known))


@given(tokenizer_files(), texts)
def test_cut_positions_are_those_of_the_pattern(data, text):
    cuts = Backend(read(data)).cuts
    expected = [
        len(text[: match.start()].encode()) for match in regex.finditer(cuts.pattern, text) if match[0].isspace()
    ]
    assert cuts.positions(text.encode()).tolist() == expected


def test_a_text_that_holds_the_divider():
    check_against_segment((FIXTURES / "tokenizers" / "demo-bpe.json"), ["one\ufdd0two \ufdd0 three", "\ufdd0"])


@pytest.mark.parametrize("added_tokens", [[], [added("<s>")]])
def test_ids_with_gaps_are_not_taken_for_the_divider(added_tokens):
    model = bpe("abc ") | {"vocab": {"a": 0, "b": 4, "c": 5, " ": 4_000_000}}
    pre_tokenizer = {"type": "WhitespaceSplit"}
    data = tokenizer_file(model, pre_tokenizer=pre_tokenizer, added_tokens=added_tokens)
    check_against_segment(data, ["abc cab b", "c c"])


def test_a_corpus_of_many_groups_counts_each_chunk_once():
    words = [f"w{number * 7919:x}" for number in range(60_000)]
    documents = [" ".join(words[start : start + 100]) for start in range(0, len(words), 50)]
    library = reference(FIXTURES / "tokenizers" / "demo-bpe.json")
    expected = sum(len(encoding) for encoding in library.encode_batch_fast(documents, add_special_tokens=False))
    assert measuring.measure("demo-bpe", documents).rows()[0]["tokens"] == expected


@pytest.mark.parametrize(("path", "text"), ENCODING_CASES)
def test_odd_files_are_counted_as_they_are_segmented(path, text):
    tokenizer = explorer.load(path)
    tokens = explorer.measure([tokenizer], [text, "x"]).rows()[0]["tokens"]
    assert tokens == sum(len(explorer.segment(tokenizer, each, False).alignment.ids) for each in (text, "x"))


def test_a_document_keeps_its_space_mark_wherever_a_block_ends():
    """Chunks are aligned end to end, a block at a time, and each that begins a document must get its own `▁`."""
    pieces = ["<unk>", "▁", *"ab,0123456789"]
    marks_spaces = [
        {"type": "Prepend", "prepend": "▁"},
        {"type": "Replace", "pattern": {"String": " "}, "content": "▁"},
    ]
    model = bpe(pieces, unk_token="<unk>")
    source = tokenizer_file(model, normalizer={"type": "Sequence", "normalizers": marks_spaces})
    documents = [f" {number:04}?" for number in range(2000)]
    (result,) = explorer.measure([source], documents).results
    library = reference(source)
    assert result.figures["tokens"] == sum(len(library.encode(document).ids) for document in documents)
    assert result.figures["unknown_chars"] == len(documents)
