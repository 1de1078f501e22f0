"""Rebuilt merges give what merging by rank gives."""

import random

import pytest
import tiktoken
from tokenizers.models import BPE

from explorer.tokenizer.formats.ranks import rebuilt_merges


@pytest.mark.parametrize("seed", range(40))
def test_any_order_of_ranks_gives_tiktokens_tokens(seed):
    """Here a piece may outrank its own parts, or be out of reach, as some in Llama 3 are."""
    rng = random.Random(seed)
    pieces = sorted({"".join(rng.choices("abc", k=rng.randint(2, 6))) for _ in range(60)})
    rng.shuffle(pieces)
    vocab = {piece: rank for rank, piece in enumerate([*"abc", *pieces])}
    ours = BPE(vocab, rebuilt_merges(list(vocab), list(vocab.values())), ignore_merges=True)
    ranks = {piece.encode(): rank for piece, rank in vocab.items()}
    theirs = tiktoken.Encoding("", pat_str=".+", mergeable_ranks=ranks, special_tokens={})
    for _ in range(200):
        word = "".join(rng.choices("aabc", k=rng.randint(1, 30)))
        assert [token.id for token in ours.tokenize(word)] == theirs.encode(word)


def test_each_piece_gets_one_merge_and_an_unreachable_one_none():
    assert rebuilt_merges(["", "a", "b", "c", "bc", "ab", "abc", "cab", "ccc"], range(9)) == [
        ("b", "c"),
        ("a", "b"),
        ("a", "bc"),
        ("c", "ab"),
    ]
    assert rebuilt_merges(["a", "b"], [0, 1]) == rebuilt_merges([], []) == []
