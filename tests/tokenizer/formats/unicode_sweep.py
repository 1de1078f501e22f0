"""Runs under either line of `tokenizers`: a digest of what each component makes of each code point.

Takes the components as JSON on its command line, and prints an object of lists, in the order of `CODE_POINTS`.
"""

import json
import sys
import zlib

from tokenizers import Tokenizer

# The rest is ideographs, Hangul syllables, private use or unassigned.
CODE_POINTS = [
    *range(0x3400),
    *range(0xA000, 0xAC00),
    *range(0xF900, 0x13000),
    *range(0x16000, 0x17000),
    *range(0x1B000, 0x20000),
]
_BYTES = [f"<0x{byte:02X}>" for byte in range(256)]
_MERGES = [[_BYTES[ord("q")], byte] for byte in _BYTES] + [[byte, _BYTES[ord("q")]] for byte in _BYTES]


def sweep(stage, step):
    """Each byte has a token. It joins a neighbouring q, unless the pre-tokenizer cuts between them."""
    pieces = dict.fromkeys([*_BYTES, *map("".join, _MERGES)])
    model = {"type": "BPE", "vocab": {piece: number for number, piece in enumerate(pieces)}, "merges": _MERGES}
    tokenizer = Tokenizer.from_str(
        json.dumps({"version": "1.0", stage: step, "model": model | {"byte_fallback": True}})
    )
    tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
    # The marks show a combining class, and the last form is what a newer table may compose.
    texts = [f"q{chr(code)}q\u0301{chr(code)}\u0334q {chr(code)}{chr(code)}" for code in CODE_POINTS]
    return [zlib.crc32(str(list(encoding.ids)).encode()) for encoding in tokenizer.encode_batch(texts)]


if __name__ == "__main__":
    print(json.dumps([sweep(stage, step) for stage, step in json.loads(sys.argv[1])]))
