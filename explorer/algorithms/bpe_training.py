"""How BPE learns: make the commonest pair of neighbours one piece, everywhere, and repeat."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

Pair = tuple[str, str]
Corpus = dict[tuple[str, ...], int]  # each word as its pieces, and how often it occurs


def count_pairs(corpus: Corpus) -> Counter[Pair]:
    counts: Counter[Pair] = Counter()
    for pieces, times in corpus.items():
        for pair in pairwise(pieces):
            counts[pair] += times
    return counts


def merged(pieces: tuple[str, ...], pair: Pair) -> tuple[str, ...]:
    """From left to right, so that `a a a` becomes `aa a`."""
    result: list[str] = []
    for piece in pieces:
        if result and (result[-1], piece) == pair:
            result[-1] += piece
        else:
            result.append(piece)
    return tuple(result)


def train(word_counts: dict[str, int], merge_count: int) -> Iterator[tuple[Pair, int]]:
    """Each merge in the order learned, with its count. Of equally common pairs, that of the oldest pieces wins."""
    corpus = {tuple(word): times for word, times in word_counts.items()}
    vocabulary = sorted({char for word in word_counts for char in word})
    for _ in range(merge_count):
        counts = count_pairs(corpus)
        if not counts:
            return  # every word is one piece
        highest = max(counts.values())
        commonest = [pair for pair, count in counts.items() if count == highest]
        best = min(commonest, key=lambda pair: (vocabulary.index(pair[0]), vocabulary.index(pair[1])))
        yield best, highest
        vocabulary.append(best[0] + best[1])
        corpus = {merged(pieces, best): times for pieces, times in corpus.items()}


if __name__ == "__main__":
    for (left, right), count in train({"sing": 4, "singer": 2, "ring": 3, "rings": 1}, 5):
        print(f"{left} + {right}, seen {count} times")
