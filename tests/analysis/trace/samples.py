"""Small models for the tests, and a reader for what views say."""

import re
from html import unescape

from tests.tokenizer_files import bpe, tokenizer_file

# As in Llama 2: no pre-tokenizer, and a merge that is listed before the one that makes its part.
ONE_WORD = tokenizer_file(
    bpe(["▁", "a", "b", "ab", "▁ab", "ba", "▁b"], [("▁", "ab"), "ba", "ab", "▁b"]),
    normalizer={
        "type": "Sequence",
        "normalizers": [
            {"type": "Prepend", "prepend": "▁"},
            {"type": "Replace", "pattern": {"String": " "}, "content": "▁"},
        ],
    },
)


def unigram(scores, **settings):
    return {"type": "Unigram", "vocab": [list(entry) for entry in scores.items()], "unk_id": 0, **settings}


def wordpiece(pieces, most=100):
    vocab = {piece: index for index, piece in enumerate(pieces)}
    marks = {"unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": most}
    return {"type": "WordPiece", "vocab": vocab, **marks}


def plain(html):
    """What is left of some HTML without its scripts, styles and tags."""
    return unescape(re.sub(r"(?s)<(script|style).*?</\1>|<[^>]+>", "", html))
