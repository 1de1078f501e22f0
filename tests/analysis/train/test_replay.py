"""The replay against the textbook algorithm, and the trained file against the plain library."""

from collections import Counter
from typing import get_args

import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

from explorer.algorithms import bpe_training
from explorer.analysis.train.worker.pairs import TOP_PAIRS, replay
from explorer.analysis.train.worker.sample import sample_tokens
from explorer.errors import ExplorerError
from explorer.tokenizer.backend import Backend, training
from explorer.tokenizer.backend.training import count_words, learn
from explorer.tokenizer.formats.registry import read
from explorer.tokenizer.recipe import Alphabet, Recipe, WordRule

FRAGMENTS = ["a", "aa", "ab", "b", " ", "  ", "\n", "\r\n", "\t", "1", "23", "'s", "'", ".", "é", "猫", "🍓"]
FRAGMENTS += ["\xa0", "\x1c", "\x85", "\0", "<unk>", "Ġ", "▁", "#version"]
texts = st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=60).map("".join)
recipes = st.builds(
    Recipe, st.integers(256, 330), st.sampled_from(get_args(Alphabet)), st.sampled_from(get_args(WordRule))
)


@given(texts, recipes)
def test_counts_are_those_of_counting_afresh_at_each_step(text, recipe):
    learned = learn(text, recipe)
    library = tokenizers.Tokenizer.from_buffer(learned.file)
    word_counts = Counter(word for word, _ in library.pre_tokenizer.pre_tokenize_str(text))
    corpus, id_of = {tuple(word): times for word, times in word_counts.items()}, library.get_vocab()
    merges = [(learned.pieces[left], learned.pieces[right]) for left, right in learned.merges]
    assert merges == [pair for pair, _ in bpe_training.train(word_counts, len(merges))]

    counts = replay(count_words(text, recipe), learned.pieces, learned.merges)

    for merge, top, tokens in zip(merges, counts.top.tolist(), counts.tokens[:-1], strict=True):
        assert tokens == sum(len(word) * times for word, times in corpus.items())
        rows = [[id_of[left], id_of[right], count] for (left, right), count in bpe_training.count_pairs(corpus).items()]
        assert [row for row in top if row[2]] == sorted(rows, key=lambda row: (-row[2], row))[:TOP_PAIRS]
        corpus = {bpe_training.merged(word, merge): times for word, times in corpus.items()}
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
    file = learn(text, recipe).file
    backend = Backend(read(file))
    tokens = sample_tokens(backend, sample)

    merges = backend.spec.merges.pairs
    library = tokenizers.Tokenizer.from_buffer(file)
    for step in range(len(merges) + 1):
        library.model = tokenizers.models.BPE(backend.spec.vocab, merges[:step], unk_token=backend.spec.unknown_piece)
        assert [token.id for token in tokens if token.lives_at(step)] == library.encode(sample).ids


def test_a_merge_that_is_not_the_commonest_is_refused():
    with pytest.raises(ExplorerError, match="Merge 1 is not of the commonest pair"):
        replay({"ab": 2, "ba": 1}, ["a", "b", "ba"], [(1, 0)])
