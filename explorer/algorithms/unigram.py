"""Unigram, as in T5 and XLM-R: of all the ways to split a word, take the one whose scores add up highest.

A score is the logarithm of a piece's probability. There are exponentially many splits, but the best split of a word
ends in some piece, and begins with the best split of what comes before that. So one pass is enough (Viterbi's).
"""


def encode(word: str, scores: dict[str, float]) -> list[str] | None:
    """None if the pieces cannot spell the word."""
    best: dict[int, tuple[float, list[str]]] = {0: (0.0, [])}  # for each beginning of the word: total and split
    for end in range(1, len(word) + 1):
        for start in range(end):  # the longest last piece first, so that it wins a tie
            piece = word[start:end]
            if start in best and piece in scores:
                total, split = best[start]
                if end not in best or total + scores[piece] > best[end][0]:
                    best[end] = total + scores[piece], [*split, piece]
    return best[len(word)][1] if len(word) in best else None


if __name__ == "__main__":
    # A greedy search would start with "uni".
    print(encode("unionized", {"un": -3.0, "uni": -4.0, "ion": -3.5, "on": -4.5, "ized": -5.0}))
