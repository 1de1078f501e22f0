"""The built-in texts: those on which conversions go wrong, and those that the two vocabularies suggest."""

from itertools import batched, product

from explorer.analysis.verification.sides import Contender, Contenders

_PIECES_A_TEXT = 40
_PIECES_ALONE = 200

_GAPS = [
    " ",
    "  ",
    "   ",
    " " * 4,
    " " * 9,
    " " * 33,
    "\t",
    "\t\t",
    "\n",
    "\n\n",
    "\n\n\n",
    "\r\n",
    "\r",
    " \n",
    "\n ",
    "\n    ",
]
_GAPS += ["\xa0", "\u2009", "\u3000", "\u2028", "\x0b", "\x0c", "\x85", "▁"]
_WHITESPACE = [f"{before}{gap}{after}" for gap, before, after in product(_GAPS, ("", "one", "end."), ("", "two", "42"))]
_NUMBERS = [
    *("1234567890123"[:length] for length in range(1, 14)),
    *(
        "x 12",
        "in 2027, 3.14159 and 1,000,000",
        "v2.10-rc3",
        "0x7FFF 1e-9",
        "a1b22c333",
        "½ x² Ⅷ ①",
        "١٢٣٤ १२३४ １２３４",
    ),
]
_WORDS = [
    *(
        "The quick brown fox jumps over the lazy dog.",
        "Hello world",
        "hello, World!",
        "ALL CAPITALS",
        "iPhone McDonald",
    ),
    *(
        "I'm sure they've said we'll go; it's done, isn't it?",
        "THEY'RE HERE, HE'S NOT",
        "l'été d’Anne",
        "'quoted' ''twice''",
    ),
    *("one , two . three ? do n't", "wait... what?!", "well-known — or not – 50% (a/b) [c] {d} <e> #f @g", "a" * 150),
    *("Straße İstanbul ıi ǅ ΣΑΣ ſ", "ﬁne ﬂour ＡＢＣ ﾃｽﾄ ™ ㍿", "##ing Ġthe ▁the a</w>", "<0x41> \\n &amp;"),
]
_MARKS = [
    *(
        "café naïve Ångström",
        "cafe\u0301 nai\u0308ve A\u030angstro\u0308m",
        "tiếng Việt",
        "tie\u0302\u0301ng Vie\u0323\u0302t",
    ),
    *("\u0301", " \u0301a", "a\u0301\u0302\u0303", "किताब पढ़ना अच्छा है", "বই পড়া", "புத்தகம்", "หนังสือเล่มนี้", "كِتَابٌ جَدِيد"),
    *(
        "סֵפֶר טוֹב",
        "می\u200cخواهم",
        "한국어 책",
        "\u1112\u1161\u11ab\u1100\u1173\u11af",
        "ガラスの本です",
        "か\u3099",
        "这是一本书。abc中文def",
    ),
    *("Съешь ещё этих булок", "новаяКнига", "Καλημέρα κόσμε", "መጽሐፍ", "წიგნი"),
]
_EMOJI = ["🙂", "ok 🙂🙂 ok", "👍🏽", "👩\u200d👩\u200d👧", "🇳🇿", "❤\ufe0f", "1\ufe0f\u20e3", "𝒳𠀀"]
_CONTROLS = [f"a{char}b" for char in "\x00\x01\x1b\x7f\xad\u200b\u200d\u202e\ufeff\ufffd\ue000"]
_CODE = [
    "def mean(values):\n    return sum(values) / len(values)\n\n\nprint(mean([1, 2]))\n",
    "for (let i = 0; i != n; i++) {\r\n\tsum += rows[i]?.cost ?? 0;\r\n}\r\n",
    '{"key": [1, 2.5, null], "nested": {"a_b": "c"}}',
    '<div class="row">\n  <a href="https://example.org/a/b?c=d#e">link</a>\n</div>',
    "SELECT `name` FROM t WHERE x<=3 AND y||z; -- note",
    "/* ======== */\n//\n#######\n-----\n| a | b |\n$x^2_i$ ~/.cache C:\\temp",
    "snake_case camelCase kebab-case __dunder__ HTTPServer",
]
HARD_TEXTS = list(dict.fromkeys([*_WORDS, *_NUMBERS, *_MARKS, *_EMOJI, *_CONTROLS, *_CODE, *_WHITESPACE]))


def untypable(sides: Contenders) -> set[str]:
    """Special tokens that one side reads from a text, and the other's library never does."""
    first, second = (side.tokenizer.outline.controls for side in sides)
    return set(first).intersection(sides.second.added) | set(second).intersection(sides.first.added)


def added_in_context(sides: Contenders) -> list[str]:
    left_out = untypable(sides)
    tokens = [token for token in dict.fromkeys(sides.first.added + sides.second.added) if token not in left_out]
    return [text for token in tokens for text in (f"{token}one {token} two", f"one{token}\n\n {token}{token}  ")]


def own_pieces(sides: Contenders) -> list[str]:
    """Each vocabulary's pieces, a line each. A few stand alone too, since the start of a text is treated specially."""
    is_shared = sides.first.pieces == sides.second.pieces
    texts: list[str] = []
    for side in sides[:1] if is_shared else sides:
        found = _texts_of(side, untypable(sides))
        texts += found[:: len(found) // _PIECES_ALONE + 1] + list(
            map("\n".join, batched(found, _PIECES_A_TEXT, strict=False))
        )
    return list(dict.fromkeys(texts))


def _texts_of(side: Contender, left_out: set[str]) -> list[str]:
    reserved = {*side.added, *side.tokenizer.outline.controls, *left_out}
    texts = (data.decode("utf-8", "ignore") for data in side.data.values())
    return [text for text in texts if text and text.removeprefix(" ") not in reserved]
