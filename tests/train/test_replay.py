"""The replay against the textbook algorithm, and the trained file against the plain library."""

from collections import Counter
from itertools import pairwise
from typing import get_args

import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

from explorer.analysis.train.replay import TOP_PAIRS, replay
from explorer.analysis.train.sample import sample_tokens
from explorer.errors import ExplorerError
from explorer.tokenizer import training
from explorer.tokenizer.engine import Engine
from explorer.tokenizer.reading import read
from explorer.tokenizer.training import Alphabet, PreTokenizer, Recipe, count_words, learn

FRAGMENTS = ["a", "aa", "ab", "b", " ", "  ", "\n", "\r\n", "\t", "1", "23", "'s", "'", ".", "é", "猫", "🍓"]
FRAGMENTS += ["\xa0", "\x1c", "\x85", "\0", "<unk>", "Ġ", "▁", "#version"]
texts = st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=60).map("".join)
recipes = st.builds(
    Recipe, st.integers(256, 330), st.sampled_from(get_args(Alphabet)), st.sampled_from(get_args(PreTokenizer))
)


def merged(word, pair):
    result = []
    for symbol in word:
        if result and (result[-1], symbol) == pair:
            result[-1] += symbol
        else:
            result.append(symbol)
    return result


@given(texts, recipes)
def test_counts_are_those_of_counting_afresh_at_each_step(text, recipe):
    learned = learn(text, recipe)
    library = tokenizers.Tokenizer.from_buffer(learned.file)
    words = [list(word) for word, _ in library.pre_tokenizer.pre_tokenize_str(text)]
    id_of = library.get_vocab()

    counts = replay(count_words(text, recipe), learned.pieces, learned.merges)

    assert counts.tokens[0] == sum(map(len, words))
    for (left, right), top, tokens in zip(learned.merges, counts.top.tolist(), counts.tokens[1:], strict=True):
        pairs = Counter((id_of[a], id_of[b]) for word in words for a, b in pairwise(word))
        expected = sorted(([*pair, count] for pair, count in pairs.items()), key=lambda row: (-row[2], row))
        assert [row for row in top if row[2]] == expected[:TOP_PAIRS]
        words = [merged(word, (learned.pieces[left], learned.pieces[right])) for word in words]
        assert tokens == sum(map(len, words))
    encoding = library.encode(text)
    assert counts.tokens[-1] == len(encoding.ids)
    assert library.decode(encoding.ids) == text


@given(texts, recipes)
def test_cutting_the_corpus_into_batches_changes_nothing(text, recipe):
    whole = learn(text, recipe)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(training, "_BATCH_CHARS", 1)
        assert learn(text, recipe) == whole


@given(texts, texts, recipes)
def test_sample_at_each_step_is_what_the_library_gives_with_that_many_merges(text, sample, recipe):
    engine = Engine(read(learn(text, recipe).file))
    tokens = sample_tokens(engine, sample)

    merges = [tuple(pair) for pair in engine.model["merges"]]
    library = tokenizers.Tokenizer.from_str(engine.library.to_str())
    for step in range(len(merges) + 1):
        library.model = tokenizers.models.BPE(engine.vocab, merges[:step], unk_token=engine.model["unk_token"])
        assert [token.id for token in tokens if token.lives_at(step)] == library.encode(sample).ids


def test_a_merge_that_is_not_the_commonest_is_refused():
    with pytest.raises(ExplorerError, match="At merge 1 the library chose another pair"):
        replay({"ab": 2, "ba": 1}, ["a", "b", "ba"], [(1, 0)])
