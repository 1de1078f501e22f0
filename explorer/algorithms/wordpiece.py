"""WordPiece, as in BERT: take the longest piece that the word starts with, and repeat with the rest."""

from collections.abc import Container


def encode(word: str, vocabulary: Container[str], prefix: str = "##", unknown: str = "[UNK]") -> list[str]:
    """Every piece but the first carries the prefix."""
    pieces, start = [], 0
    while start < len(word):
        for end in range(len(word), start, -1):
            piece = prefix + word[start:end] if start else word[:end]
            if piece in vocabulary:
                break
        else:
            return [unknown]  # it never goes back to try a shorter piece, even to save the word
        pieces.append(piece)
        start = end
    return pieces


if __name__ == "__main__":
    for example in ("unkindness", "kindly", "unkindest"):
        print(example, "->", *encode(example, {"un", "kind", "##kind", "##ness", "##ly", "##e", "##st"}))
