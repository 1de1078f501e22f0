"""Random format 2.0 tokenizers and texts, small enough that every setting shows in the ids."""

from tests.tokenizer.formats.samples import MERGES, PIECES, VOCAB
from tests.tokenizer_files import added

_BEHAVIORS = ["Removed", "Isolated", "MergedWithPrevious", "MergedWithNext", "Contiguous"]
GPT2_WORDS = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
_ATOMS = [
    *["a", "b", "s", "ss", "t", "é", " ", "1", ".", r"\.", r"\n", r"\s", r"\S", r"\w", r"\W", r"\d", r"\h", r"\xE9"],
    *[r"\p{L}", r"\pN", r"\P{Lu}", r"\p{Script=Han}", r"\u00e9", r"\x{4E2D}", "[a-c]", "[^a ]", r"[\w-]", r"[^\W\d]"],
    *["[[:alpha:]]", "[[:punct:]]", "[[:^space:]]", r"[\p{L}&&[^a]]", "[]a]", "[(+^$]", "[a-z]", "k"],
]
_ANCHORS = ["^", "$", r"\b", r"\B", r"\A", r"\z", r"(?!\S)", "(?=a)", "(?<=a)", "(?<! )"]
_REPEATS = ["", "", "", "", "+", "*", "?", "+?", "++", "{2}", "{1,2}", "{1,2}+", "{2}?", "{1,2}?", "{,2}"]
_FRAGMENTS = [
    *"aabbc12  \n\t.,'sStK▁Ġé中²ßſ\u200d\u0301\u00a0\x01",
    *["ab", "abc", "'s", "<s>", "<m>", "AB", "\r\n", "  ", "``", "ﬆ", "😀", "か"],
]


def regex(rng, depth=0):
    def term():
        if rng.random() < 0.15:
            return rng.choice(_ANCHORS)
        if depth < 1 and rng.random() < 0.2:
            opening = rng.choice(["(", "(?:", "(?i:", "(?>", "(?s:", "(?m:"])
            return f"{opening}{regex(rng, depth + 1)}{rng.choice(_ATOMS)})"
        return rng.choice(_ATOMS) + rng.choice(_REPEATS)

    branches = ["".join(term() for _ in range(rng.randint(1, 3))) for _ in range(rng.randint(1, 2))]
    return rng.choice([""] * 12 + ["(?i)", "(?m)", "(?s)"] * (depth == 0)) + "|".join(branches)


def pattern(rng):
    if rng.random() < 0.4:
        return {"String": rng.choice([" ", "a", "ab", "``", "▁", "."])}
    return {"Regex": {"pattern": regex(rng), "syntax": rng.choice(["fancy_regex", "oniguruma"])}}


def _normalizer(rng):
    def flags(*names):
        return {name: rng.random() < 0.5 for name in names}

    return rng.choice(
        [
            {"type": rng.choice(["NFC", "NFD", "NFKC", "NFKD", "Lowercase", "StripAccents", "Nmt"])},
            {"type": "Strip", **flags("strip_left", "strip_right")},
            {"type": "BertNormalizer", **flags("clean_text", "handle_chinese_chars", "strip_accents", "lowercase")},
            {"type": "Prepend", "prepend": rng.choice(["▁", "a", " ", ""])},
            {"type": "Replace", "pattern": pattern(rng), "content": rng.choice(["", " ", "▁", "b", "cc"])},
        ]
    )


def _cut(rng):
    return rng.choice(
        [
            {"type": rng.choice(["Whitespace", "WhitespaceSplit", "BertPreTokenizer", "UnicodeScripts", "Digits"])},
            {"type": "Punctuation", "behavior": rng.choice(_BEHAVIORS)},
            {"type": "CharDelimiterSplit", "delimiter": rng.choice("a ▁")},
            {"type": "FixedLength", "length": rng.randint(0, 3)},
            {
                "type": "Split",
                "pattern": pattern(rng),
                "behavior": rng.choice(_BEHAVIORS),
                "invert": rng.random() < 0.3,
            },
            {"type": "Split", "pattern": {"String": "▁"}, "behavior": "MergedWithNext"},
            {"type": "Split", "pattern": {"Regex": {"pattern": GPT2_WORDS, "syntax": "fancy_regex"}}},
        ]
    )


def _model(rng):
    byte_level = rng.random() < 0.5
    vocab = {p: i for i, p in enumerate(p for p in PIECES if not (byte_level and p in (" ", "\n")))}
    flags = {name: rng.random() < 0.3 for name in ("fuse_unk", "byte_fallback", "ignore_merges")}
    bpe = {"type": "BPE", "vocab": vocab, "merges": MERGES, "byte_level": byte_level, **flags}
    bpe |= {"unk_token": rng.choice(["<unk>", None]), "end_of_word_suffix": rng.choice([None, None, "b"])}
    scored = [[piece, -1.0 - number % 7] for number, piece in enumerate(PIECES)]
    limit = {"max_input_chars_per_word": rng.choice([None, 4]), "continuing_subword_prefix": rng.choice(["", "a"])}
    return rng.choice(
        [
            bpe,
            bpe,
            {"type": "Unigram", "vocab": scored, "unk_id": 0, "byte_fallback": flags["byte_fallback"]},
            {"type": "WordPiece", "vocab": VOCAB, "unk_token": "<unk>", **limit},
            {"type": "WordLevel", "vocab": VOCAB, "unk_token": "<unk>"},
        ]
    )


def tokenizer(rng):
    metaspace = {
        "type": "Metaspace",
        "replacement": rng.choice("▁▁▁b"),
        "prepend": rng.choice(["always", "first", "never"]),
        "whitespace_match": rng.choice(["only_space", "any_unicode"]),
    }
    flags = ("single_word", "lstrip", "rstrip", "normalized", "special", "control")
    contents = rng.sample(["<s>", "<m>", "ab", "bc", "c", "a a"], rng.randint(0, 2))
    a, b = {"seq": "A"}, {"seq": "B", "type_id": 1}
    template = {"type": "TemplateProcessing", "single": [{"ids": [1, 2]}, a, {"ids": [9999]}], "pair": [a, b]}
    return {
        "version": "2.0",
        "added_tokens": [added(content, **{flag: rng.random() < 0.25 for flag in flags}) for content in contents],
        "normalizer": {"type": "Sequence", "normalizers": [_normalizer(rng) for _ in range(rng.randint(0, 2))]},
        "piece_normalizer": rng.choice([None, {"type": "PrefixSpace"}, metaspace, metaspace]),
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": [_cut(rng) for _ in range(rng.randint(0, 2))]},
        "post_processor": rng.choice([None, template]),
        "model": _model(rng),
    }


def texts(rng, number=30):
    return ["".join(rng.choices(_FRAGMENTS, k=rng.randint(1, 8))) for _ in range(number)]
