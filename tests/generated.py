"""Hypothesis strategies for small tokenizers of every kind, and for texts that exercise them."""

from hypothesis import strategies as st

from explorer.tokenizer.pieces import BYTE_ALPHABET, FALLBACK_PIECES
from tests.tokenizer_files import added, bpe, tokenizer_file

GPT4_PATTERN = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
FRAGMENTS = [
    *"aaabbbc   \n\n\r\t.,'1Z",
    *["ab", "  ", "é", "e\u0301", "\u0301", "中", "😀", "▁", "´", "\x01", "\u200b", "\u00a0", "ﬁ", "İ", "##"],
    *["中，", "文。", "，", "、a"],
    *["<s>", "<unk>", "a b", "'s", "\r\n", "</w>"],
]

texts = st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join)


def replace_step(pattern, content, kind="String"):
    return {"type": "Replace", "pattern": {kind: pattern}, "content": content}


def split_step(pattern, behavior="Isolated", kind="Regex", invert=False):
    return {"type": "Split", "pattern": {kind: pattern}, "behavior": behavior, "invert": invert}


def byte_level(add_prefix_space=False, use_regex=True):
    return {"type": "ByteLevel", "add_prefix_space": add_prefix_space, "trim_offsets": True, "use_regex": use_regex}


NORMALIZERS = [
    *({"type": kind} for kind in ("NFC", "NFD", "NFKC", "NFKD", "Lowercase", "StripAccents", "Nmt")),
    {"type": "BertNormalizer", "clean_text": True, "handle_chinese_chars": True, "lowercase": True},
    {"type": "Strip", "strip_left": True, "strip_right": True},
    {"type": "Prepend", "prepend": "▁"},
    replace_step(" ", "▁"),
    replace_step(" ", ""),
    replace_step(".", " "),
    replace_step("a ", "c"),
    replace_step(r"\s+", " ", "Regex"),
    replace_step(" {2,}", " ", "Regex"),
]
PRE_TOKENIZERS = [
    *({"type": kind} for kind in ("Whitespace", "WhitespaceSplit", "BertPreTokenizer", "UnicodeScripts")),
    *(
        {"type": "Metaspace", "replacement": "▁", "prepend_scheme": scheme, "split": split}
        for scheme in ("always", "first", "never")
        for split in (True, False)
    ),
    *({"type": "Punctuation", "behavior": behavior} for behavior in ("Isolated", "MergedWithNext", "Contiguous")),
    {"type": "Digits", "individual_digits": True},
    {"type": "CharDelimiterSplit", "delimiter": " "},
    *(
        split_step(" ", behavior, "String")
        for behavior in ("Removed", "MergedWithPrevious", "MergedWithNext", "Contiguous")
    ),
    split_step("", kind="String"),
    split_step(GPT4_PATTERN),
    split_step(r"\w+ ?"),
    split_step(r"\w+(?= )"),
    split_step(r"(?<=a) "),
    split_step(r"\w+|[^\w\s]+", "Removed", invert=True),
]
BYTE_LEVELS = [byte_level(), byte_level(add_prefix_space=True), byte_level(use_regex=False)]
ADDED = [
    added("<s>"),
    added("<s>", lstrip=True),
    added("<s>", rstrip=True),
    added("<unk>"),
    added("a b", special=False),
    added("ab", special=False, single_word=True),
    added("ab", special=False, normalized=True),
    added("  ", special=False),
    added("  ", special=False, normalized=True),
    added("a b", special=False, normalized=True),
    added("中，", special=False, normalized=True),
    added("，", special=False, single_word=True),
]


@st.composite
def _bpe_models(draw, alphabet):
    prefix, suffix = draw(st.sampled_from([("", ""), ("", ""), ("", ""), ("##", ""), ("", "</w>")]))
    pieces = [head + char + tail for char in alphabet for head in {"", prefix} for tail in {"", suffix}]
    pieces = sorted(pieces)
    common = [piece for piece in pieces if set(piece) & set("abc ▁Ġ.\n中，¸Ńï¼")]
    merges = []
    for _ in range(draw(st.integers(0, 25))):
        left = draw(st.sampled_from([piece for piece in common if not (suffix and piece.endswith(suffix))]))
        right = draw(st.sampled_from([piece for piece in common if piece.startswith(prefix)]))
        merges.append((left, right))
        common.append(left + right.removeprefix(prefix))
    fallback = draw(st.sampled_from([(), (), FALLBACK_PIECES, FALLBACK_PIECES[:200]]))
    return bpe(
        dict.fromkeys(["<unk>", *pieces, *common, *fallback, "cab"]),
        merges,
        unk_token=draw(st.sampled_from([None, "<unk>", "<unk>", "<missing>"])),
        continuing_subword_prefix=prefix or None,
        end_of_word_suffix=suffix or None,
        fuse_unk=draw(st.booleans()),
        byte_fallback=bool(fallback),
        ignore_merges=draw(st.sampled_from([False, False, True])),
    )


@st.composite
def _other_models(draw, alphabet):
    longer = draw(st.lists(st.text(st.sampled_from("aab▁ ."), min_size=2, max_size=4), max_size=12))
    pieces = list(dict.fromkeys(["<unk>", *alphabet, *longer]))
    kind, has_unknown = draw(st.sampled_from(["WordPiece", "WordLevel", "Unigram"])), draw(st.integers(0, 3)) > 0
    if kind == "Unigram":
        fallback = draw(st.sampled_from([(), FALLBACK_PIECES, FALLBACK_PIECES[:200]]))
        vocab = [[piece, draw(st.sampled_from([-1.0, -2.0, -2.1, -3.3]))] for piece in pieces]
        vocab += [[piece, -20.0] for piece in fallback]
        return {"type": kind, "vocab": vocab, "unk_id": 0 if has_unknown else None, "byte_fallback": bool(fallback)}
    model = {"type": kind, "unk_token": "<unk>" if has_unknown else "<missing>"}
    if kind == "WordPiece":
        pieces += ["##" + piece for piece in pieces[1:]]
        model |= {"continuing_subword_prefix": "##", "max_input_chars_per_word": draw(st.sampled_from([6, 100]))}
    return model | {"vocab": {piece: index for index, piece in enumerate(pieces)}}


@st.composite
def tokenizer_files(draw):
    """The bytes of a tokenizer.json that the library loads."""
    normalizers = draw(st.lists(st.sampled_from(NORMALIZERS), max_size=2))
    pre_tokenizers = draw(st.lists(st.sampled_from(PRE_TOKENIZERS), max_size=2))
    alphabet = "abc ▁.,1é\n中，"
    if draw(st.integers(0, 2)) == 0:
        pre_tokenizers.append(draw(st.sampled_from(BYTE_LEVELS)))
        alphabet = draw(st.sampled_from([BYTE_ALPHABET, BYTE_ALPHABET[:200]]))
    # The library crashes on a token that its normalizer erases, and chooses at random between two that it makes equal.
    erases_spaces = any(step["type"] == "Strip" or step.get("content") == "" for step in normalizers)
    tokens = [token for token in ADDED if not (erases_spaces and token["normalized"] and " " in token["content"])]
    return tokenizer_file(
        draw(st.one_of(_bpe_models(alphabet), _other_models(alphabet))),
        normalizer={"type": "Sequence", "normalizers": normalizers} if normalizers else None,
        pre_tokenizer={"type": "Sequence", "pretokenizers": pre_tokenizers} if pre_tokenizers else None,
        added_tokens=draw(st.lists(st.sampled_from(tokens), max_size=2, unique_by=lambda token: token["content"])),
    )
