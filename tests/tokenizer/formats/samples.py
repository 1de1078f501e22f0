"""Small tokenizers and texts that the tests of reading share."""

import pytest
from tokenizers import Tokenizer

from explorer.errors import ExplorerError
from explorer.tokenizer.formats import format1
from explorer.tokenizer.formats.registry import read
from explorer.tokenizer.pieces import BYTE_ALPHABET, FALLBACK_PIECES
from tests.tokenizer_files import library_ids, tokenizer_file

TEXTS = [
    "",
    " ",
    "Hello world this is a test",
    "  It's 1234567 o'clock,\tand  THEY'RE late...\r\n\n  def add(a, b):\n    return a+b  \n",
    "naïve café, cafe\u0301, Straße, İstanbul, ǅ ﬁn ½ x² ①",
    "Всички хора се раждат свободни. Όλοι οι άνθρωποι γεννιούνται ελεύθεροι.",
    "人人生而自由，在尊严和权利上一律平等。すべての人間は、ﾃｽﾄ。모든 인간은 태어날 때부터",
    "يولد جميع الناس أحرارًا، ١٢٣؟ כל בני האדם می\u200cخواهم",
    "सभी मनुष्यों को ४५६। มนุษย์ทั้งหลาย ሰው ሁሉ።",
    "👩\u200d👩\u200d👧 🇫🇷 👍🏽 \u00a0\u3000\u2028\ufeff\x00\x1b ▁ ▁▁a Ġ",
    "<s>a <s> b</s> [CLS] [MASK] <mask> <|endoftext|>\n<unk>",
    "MKTAYIAKQR ACGTTGCA CC(=O)Oc1ccccc1 12+३४=五",
    "ab" * 80,
]

MERGES = [["a", "b"], ["ab", "c"], ["▁", "a"], ["Ġ", "a"], ["1", "2"], ["b", "▁"], ["a", "a"], ["▁", "▁"], ["Ġ", "Ġ"]]
PIECES = ["<unk>", *BYTE_ALPHABET, "▁", " ", "\n", *("".join(pair) for pair in MERGES), *FALLBACK_PIECES]
VOCAB = {piece: number for number, piece in enumerate(PIECES)}


def bpe(**settings):
    return {"type": "BPE", "vocab": {"a": 0, "b": 1, "c": 2, "ab": 3}, "merges": [["a", "b"]], **settings}


def file(**parts):
    return tokenizer_file(**{"model": bpe(), **parts})


def library(spec):
    return Tokenizer.from_buffer(format1.write(spec))


def ids_of(tokenizer, texts=TEXTS):
    """The ids of each text, or None where the library fails."""
    return [library_ids(tokenizer, text) for text in texts]


def refusal(data):
    """The message for a file that must be refused, which is short plain text whatever the file holds."""
    with pytest.raises(ExplorerError) as caught:
        read(data)
    message = str(caught.value)
    assert message.isprintable() and len(message) < 330
    return message
