"""Small sound tokenizers, and one defect to plant in them for each finding."""

import json

import explorer
from explorer.tokenizer.pieces import BYTE_ALPHABET, FALLBACK_PIECES
from tests.tokenizer_files import added, bpe, tokenizer_file

BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": True}
METASPACE = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": True}
MERGES = [("t", "h"), ("th", "e"), ("Ġ", "the"), ("A", "B")]
PIECES = ["<eos>", *BYTE_ALPHABET, "th", "the", "Ġthe", "AB"]
LETTERS = "abcdefghijklmnopqrstuvwxyz,."


def template(name="<eos>", token_id=0, single=("A", "<eos>")):
    def slots(items):
        return [{"Sequence" if item in "AB" else "SpecialToken": {"id": item, "type_id": 0}} for item in items]

    tokens = {"<eos>": {"id": "<eos>", "ids": [token_id], "tokens": [name]}}
    return {"type": "TemplateProcessing", "single": slots(single), "pair": slots("AB"), "special_tokens": tokens}


def truncation(max_length, stride=0):
    return {"direction": "Right", "max_length": max_length, "strategy": "LongestFirst", "stride": stride}


def padding(strategy="BatchLongest", pad_id=0):
    return {"strategy": strategy, "direction": "Right", "pad_id": pad_id, "pad_type_id": 0, "pad_token": "<eos>"}


def replace(pattern, content, kind="String"):
    return {"type": "Replace", "pattern": {kind: pattern}, "content": content}


def split(pattern, kind="Regex"):
    return {"type": "Split", "pattern": {kind: pattern}, "behavior": "Isolated", "invert": False}


def byte_bpe(pieces=PIECES, merges=MERGES, model=None, **stages):
    """Healthy as it stands."""
    sound = {"added_tokens": [added("<eos>")], "pre_tokenizer": BYTE_LEVEL, "decoder": BYTE_LEVEL}
    return tokenizer_file(bpe(pieces, merges) | (model or {}), **sound | {"post_processor": template()} | stages)


def unigram(extra=(), model=None, **stages):
    vocab = [["<unk>", 0.0], *([piece, -3.0] for piece in ["▁", *LETTERS, "▁the"]), *extra]
    stages = {"added_tokens": [added("<unk>")], "pre_tokenizer": METASPACE, "decoder": METASPACE} | stages
    return tokenizer_file({"type": "Unigram", "vocab": vocab, "unk_id": 0} | (model or {}), **stages)


def wordpiece(extra=(), model=None, **stages):
    pieces = ["[UNK]", *LETTERS, *(f"##{letter}" for letter in LETTERS[:26]), "the", "##ing", *extra]
    settings = {"unk_token": "[UNK]", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100}
    vocab = {piece: number for number, piece in enumerate(pieces)}
    decoder = {"type": "WordPiece", "prefix": "##", "cleanup": True}
    stages = {"pre_tokenizer": {"type": "BertPreTokenizer"}, "decoder": decoder} | stages
    return tokenizer_file({"type": "WordPiece", "vocab": vocab} | settings | (model or {}), **stages)


def letters_bpe(extra=(), **settings):
    return tokenizer_file(bpe([*"ACGT", "AC", *extra], [("A", "C")], **settings), decoder={"type": "Fuse"})


def _with_ids(**ids):
    return {"vocab": bpe(PIECES)["vocab"] | ids}


def _in_format_2():
    return json.dumps({"version": "2.0", "model": bpe("ab", unk_token="a"), "added_tokens": []}).encode()


NEXT_ID = len(PIECES)
FOUR_DEFECTS = byte_bpe(
    ["<eos>", *BYTE_ALPHABET[32:127], "th", "the", "Ġthe", "AB", "Ġorphan"],
    truncation=truncation(512),
    post_processor=template(token_id=5),
)
_LOWERCASE, _PREPEND = {"type": "Lowercase"}, {"type": "Prepend", "prepend": "▁"}
_GROWING = {"type": "Sequence", "normalizers": [replace("^", "c", "Regex"), _LOWERCASE]}

# (code, severity, the file, the pieces that the finding must name)
DEFECTS = [
    ("cannot-encode", "error", byte_bpe(pre_tokenizer=split("(x|xx)+$")), None),
    ("cannot-encode", "error", byte_bpe(normalizer=_GROWING), None),
    ("pipeline-mismatch", "error", byte_bpe(pre_tokenizer=METASPACE, decoder=METASPACE), None),
    ("pipeline-mismatch", "error", unigram(pre_tokenizer=BYTE_LEVEL), None),
    ("missing-digits", "warning", unigram([[digit, -3.0] for digit in "012345"]), None),
    ("splits-at-marks", "note", byte_bpe(), None),
    ("splits-at-marks", "warning", byte_bpe([*PIECES, "à¤", "à¤ķ"], [*MERGES, ("à", "¤"), ("à¤", "ķ")]), None),
    ("added-token-strips", "warning", byte_bpe(added_tokens=[added("<eos>", rstrip=True)]), ["<eos>"]),
    ("added-token-strips", "note", byte_bpe(added_tokens=[added("<mask>", NEXT_ID, lstrip=True)]), ["<mask>"]),
    (
        "added-token-not-matched",
        "warning",
        unigram(normalizer=_PREPEND, added_tokens=[added("zorvik", 31, normalized=True, special=False)]),
        ["zorvik"],
    ),
    ("empty-vocabulary", "error", tokenizer_file(bpe([])), None),
    ("missing-bytes", "error", FOUR_DEFECTS, None),
    ("missing-bytes", "warning", byte_bpe([piece for piece in PIECES if piece != BYTE_ALPHABET[4]]), None),
    ("missing-bytes", "error", byte_bpe(model={"end_of_word_suffix": "</w>"}), None),
    ("missing-byte-tokens", "error", letters_bpe(byte_fallback=True), None),
    ("missing-byte-tokens", "warning", unigram(model={"byte_fallback": True}), None),
    ("byte-fallback-off", "warning", letters_bpe(FALLBACK_PIECES), FALLBACK_PIECES),
    ("no-unknown-token", "error", letters_bpe(), None),
    ("no-unknown-token", "error", unigram(model={"unk_id": None}), None),
    ("unknown-not-in-vocabulary", "error", wordpiece(model={"unk_token": "<oov>"}), None),
    ("unknown-not-in-vocabulary", "error", letters_bpe(unk_token="<unk>"), None),
    ("unknown-not-in-vocabulary", "note", byte_bpe(model={"unk_token": "<unk>"}), None),
    ("template-broken", "error", byte_bpe(post_processor=template(single=["A", "<bos>"])), None),
    ("template-broken", "error", byte_bpe(post_processor=template(single=["<eos>"])), None),
    ("template-id", "error", byte_bpe(post_processor=template(token_id=NEXT_ID - 1)), ["<eos>", "AB"]),
    ("template-id", "error", byte_bpe(post_processor=template("</s>", 9999)), []),
    (
        "template-id",
        "error",
        byte_bpe(post_processor={"type": "BertProcessing", "cls": ["<eos>", 0], "sep": ["<eos>", 9999]}),
        ["<eos>"],
    ),
    ("padding-id", "error", byte_bpe(padding=padding(pad_id=NEXT_ID - 1)), ["<eos>", "AB"]),
    ("saved-padding", "warning", byte_bpe(padding=padding({"Fixed": 16})), None),
    ("saved-padding", "error", byte_bpe(padding=padding({"Fixed": 10**9})), None),
    ("saved-truncation", "warning", byte_bpe(truncation=truncation(8)), None),
    ("saved-truncation", "error", byte_bpe(truncation=truncation(1)), None),
    ("truncation-stride", "error", byte_bpe(truncation=truncation(8, stride=7)), None),
    ("truncation-stride", "error", byte_bpe(truncation=truncation(512, stride=510)), None),
    ("truncation-stride", "warning", byte_bpe(truncation=truncation(8, stride=5)), None),
    ("duplicate-ids", "error", byte_bpe(model=_with_ids(AB=NEXT_ID - 2)), ["Ġthe", "AB"]),
    ("duplicate-pieces", "warning", unigram([["▁the", -2.0]]), ["▁the"]),
    ("missing-ids", "warning", byte_bpe(model=_with_ids(AB=4_000_000_000)), None),
    ("colliding-ids", "error", byte_bpe(model=_with_ids(AB=NEXT_ID), added_tokens=[added("<x>", 999)]), ["AB", "<x>"]),
    ("renumbered-tokens", "warning", byte_bpe(added_tokens=[added("<eos>"), added("<x>", 999)]), ["<x>"]),
    ("empty-added-token", "warning", byte_bpe(added_tokens=[added("<eos>"), added("", NEXT_ID)]), None),
    ("duplicate-merges", "warning", byte_bpe(merges=[("A", "B"), *MERGES]), ["AB"]),
    ("dropout", "warning", byte_bpe(model={"dropout": 0.1}), None),
    ("unreachable-no-merge", "warning", FOUR_DEFECTS, ["Ġorphan"]),
    ("unreachable-merge-order", "note", byte_bpe([*PIECES, "he"], [("h", "e"), *MERGES]), ["the", "Ġthe"]),
    ("unreachable-outscored", "note", unigram([["ab", -7.0], ["ac", -5.0]]), ["ab"]),
    ("unreachable-too-long", "note", wordpiece(["lengthy"], {"max_input_chars_per_word": 6}), ["lengthy"]),
    ("unreachable-normalizer", "note", byte_bpe(normalizer=_LOWERCASE), ["AB"]),
    ("unreachable-pre-tokenizer", "note", byte_bpe([*PIECES, "the1"], [*MERGES, ("the", "1")]), ["the1"]),
    ("unreachable-pre-tokenizer", "note", wordpiece(["##,"]), ["##,"]),
    ("unreachable-added-token", "note", wordpiece(added_tokens=[added("ng", 57, special=False)]), ["##ing"]),
    ("reserved-tokens", "note", wordpiece(["[unused0]"]), ["[unused0]"]),
    ("partial-utf8", "note", byte_bpe([*PIECES, "âĢ"], [*MERGES, ("â", "Ģ")]), ["âĢ"]),
    ("missing-decoder", "warning", byte_bpe(decoder=None), None),
    ("missing-decoder", "warning", wordpiece(decoder=None), None),
    ("mismatched-decoder", "warning", unigram(decoder=BYTE_LEVEL), None),
    ("mismatched-decoder", "warning", byte_bpe(decoder=METASPACE), None),
    ("mismatched-decoder", "warning", byte_bpe(["<eos>", *BYTE_ALPHABET], [], decoder={"type": "Fuse"}), None),
    ("cannot-decode", "error", byte_bpe(decoder={"type": "Strip", "content": "a", "start": 1, "stop": 1}), None),
    ("garbled-added-tokens", "warning", byte_bpe(added_tokens=[added("čaj", NEXT_ID, special=False)]), ["čaj"]),
    ("round-trip-plain", "note", byte_bpe(normalizer=replace(",", "")), None),
    ("round-trip-case", "note", byte_bpe(normalizer=_LOWERCASE), None),
    ("round-trip-accents", "note", byte_bpe(normalizer={"type": "NFD"}), None),
    ("round-trip-symbols", "note", byte_bpe(normalizer=replace(r"\d", "0", "Regex")), None),
    ("round-trip-newlines", "note", byte_bpe(normalizer=replace("\n", " ")), None),
    ("round-trip-indentation", "note", byte_bpe(normalizer=replace(" +", " ", "Regex")), None),
    ("round-trip-emoji", "note", unigram(), None),
    ("round-trip-scripts", "note", unigram(), None),
    ("special-in-ordinary-text", "warning", byte_bpe(added_tokens=[added("<eos>"), added("-", 46)]), ["-"]),
    (
        "special-not-matched",
        "warning",
        unigram(normalizer=_PREPEND, added_tokens=[added("</s>", 31, normalized=True)]),
        ["</s>"],
    ),
    ("special-not-registered", "warning", byte_bpe(added_tokens=[]), ["<eos>"]),
    ("refused-file", "error", b"\xef\xbb\xbf" + byte_bpe(), None),
    ("refused-file", "error", byte_bpe(comment="mine"), None),
    ("refused-by-0.23", "warning", _in_format_2(), None),
    ("refused-by-1.x", "warning", unigram(pre_tokenizer=split("", "String")), None),
    ("refused-by-1.x", "warning", unigram(pre_tokenizer=BYTE_LEVEL), None),
]


def check(data):
    return explorer.check(explorer.load(data))


def codes(health, *severities):
    return {each.code for each in health.findings if not severities or each.severity in severities}
