"""The tokenizer in a GGUF file's metadata, translated into the pipeline that gives llama.cpp's ids."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

import regex
from msgspec import Struct, field

from explorer.errors import ExplorerError
from explorer.tokenizer import components as c
from explorer.tokenizer import editing, patterns
from explorer.tokenizer.config import ModelConfig
from explorer.tokenizer.formats.gguf_header import metadata_in
from explorer.tokenizer.formats.gguf_pre_tokenizers import BY_NAME, unsupported
from explorer.tokenizer.formats.json_file import RawFile
from explorer.tokenizer.formats.models import are_all_pieces
from explorer.tokenizer.formats.scored_pieces import (
    SPACE_MARK,
    PieceType,
    ScoredPieces,
    character_rules,
    marking_spaces,
    unmarking_spaces,
)
from explorer.tokenizer.formats.validation import checked
from explorer.tokenizer.origin import Doubt, Origin
from explorer.tokenizer.spec import AddedToken, Spec, WordPiece

_KEYS = "tokenizer.ggml."
_MOST_NAMED_IN_A_DOUBT = 200
_LONGEST_BERT_WORD = 100
# llama.cpp takes these for control tokens, whatever type the file gives them.
_ALWAYS_CONTROL = (
    *("</s>", "<eos>", "<EOT>", "[EOT]", "[EOS]", "<end_of_turn>", "<|end|>", "<|endoftext|>", "<|end_of_text|>"),
    *("<|eot_id|>", "<|eom_id|>", "<|im_end|>", "<|return|>", "<|call|>", "<｜end▁of▁sentence｜>"),
)


class _Stated(Struct):
    """What stands under `tokenizer.ggml.`. For what is left out, llama.cpp has a default by the kind of model."""

    model: str
    tokens: list[str]
    pre: str = ""
    scores: list[float] | None = None
    token_type: list[int] | None = None
    merges: list[str] = []
    precompiled_charsmap: list[int] = []
    remove_extra_whitespaces: bool = False
    add_space_prefix: bool | None = None
    prepend_scheme: c.PrependScheme = field(default="never", name="metaspace.prepend_scheme")
    add_bos_token: bool | None = None
    add_eos_token: bool | None = None
    lowercase: bool = field(default=True, name="normalizer.lowercase")
    strip_accents: bool | None = field(default=None, name="normalizer.strip_accents")
    nfc: bool = field(default=False, name="normalizer.nfc")
    bos_token_id: c.Id | None = None
    eos_token_id: c.Id | None = None
    eot_token_id: c.Id | None = None
    eom_token_id: c.Id | None = None
    unk_token_id: c.Id | None = field(default=None, name="unknown_token_id")
    sep_token_id: c.Id | None = field(default=None, name="seperator_token_id")  # as the format spells it
    pad_token_id: c.Id | None = field(default=None, name="padding_token_id")
    mask_token_id: c.Id | None = None

    def token(self, role: str, default_id: int | None = None) -> list[tuple[str, int]]:
        """The token that has this role, with its id; or nothing."""
        ids = [getattr(self, f"{role}_token_id"), default_id]
        return [(self.tokens[each], each) for each in ids if each is not None and each < len(self.tokens)][:1]


def read(file: RawFile) -> Spec:
    metadata = metadata_in(file.given.data)
    if f"{_KEYS}tokens" not in metadata:
        cause = "This GGUF file holds no tokenizer. An adapter, an image encoder or a later part of a model has none."
        raise ExplorerError(cause, "Choose the model's own file, or its first part.")
    stated = checked({key.removeprefix(_KEYS): value for key, value in metadata.items()}, _Stated, _KEYS[:-1])
    if stated.model not in _READERS:
        raise unsupported("tokenizer model", stated.model)
    stated.tokens = [token or f"[EMPTY_{token_id}]" for token_id, token in enumerate(stated.tokens)]
    count = len(stated.tokens)
    table = ScoredPieces(
        stated.tokens, (stated.scores or [0.0] * count)[:count], (stated.token_type or [1] * count)[:count]
    )
    spec = _READERS[stated.model](stated, table)
    spec = _with_added_tokens(spec, stated, table, metadata)
    origin = replace(spec.origin, format="GGUF", library="llama.cpp")
    return replace(spec, config=_config(stated, metadata), origin=origin)


def _framed(spec: Spec, stated: _Stated, bos: tuple[bool, int | None], eos: tuple[bool, int | None]) -> Spec:
    """`bos` and `eos` each say whether it is added by default, and give its default id."""
    before, after = (
        stated.token(role, default_id) if (by_default if adds is None else adds) else []
        for role, adds, (by_default, default_id) in (
            ("bos", stated.add_bos_token, bos),
            ("eos", stated.add_eos_token, eos),
        )
    )
    return editing.put_around_text(spec, before, after)


def _doubting(spec: Spec, *doubts: Doubt) -> Spec:
    return replace(spec, origin=Origin(doubts=(*spec.origin.doubts, *doubts)))


def _doubt_about(texts: Collection[str], reason: str) -> list[Doubt]:
    pattern = "|".join(map(regex.escape, sorted(texts))) if len(texts) <= _MOST_NAMED_IN_A_DOUBT else "(?s)."
    return [Doubt(pattern, reason)] if texts else []


def _sentencepiece_bpe(stated: _Stated, table: ScoredPieces) -> Spec:
    adds_prefix = stated.add_space_prefix is not False
    spec = Spec(
        normalizers=marking_spaces(SPACE_MARK, adds_prefix),
        model=table.bpe(next((name for name, _ in stated.token("unk", 0)), None), byte_fallback=True),
        decoders=unmarking_spaces(byte_fallback=True, strips_prefix=adds_prefix),
    )
    if adds_prefix and stated.prepend_scheme == "first":
        spec = replace(spec, normalizers=(), pre_tokenizers=(c.Metaspace(SPACE_MARK, "first", split=False),))
    # A list of merges cannot say that two are equal, and the leftmost wins. Runs of one character are provided for.
    scores = {left + right: table.scores[table.vocab[left + right]] for left, right in spec.merges.pairs}
    holders = Counter(scores.values())
    tied = [piece.replace(SPACE_MARK, " ").lstrip() for piece, score in scores.items() if holders[score] > 1]
    doubts = _doubt_about(
        list(filter(None, tied)), "Several pieces have the same score, and it may merge another first."
    )
    return _framed(_doubting(spec, *doubts), stated, bos=(True, 1), eos=(False, 2))


def _unigram(stated: _Stated, table: ScoredPieces) -> Spec:
    adds_prefix, charsmap = bool(stated.add_space_prefix), bytes(each % 256 for each in stated.precompiled_charsmap)
    rules = (*([c.NFC()] if stated.nfc else []), *character_rules(charsmap, stated.remove_extra_whitespaces))
    spec = Spec(
        normalizers=rules + marking_spaces(SPACE_MARK, adds_prefix),
        pre_tokenizers=table.split_into_words(),
        model=table.unigram(next((token_id for _, token_id in stated.token("unk", 2)), 0), byte_fallback=False),
        decoders=unmarking_spaces(byte_fallback=False, strips_prefix=adds_prefix),
    )
    doubts = [Doubt(r"(\S)\1\1", "It adds scores with less precision, which decides between equal splits of a run.")]
    if charsmap:
        doubts.append(
            Doubt(r"[\p{M}\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=V}]", "It normalizes combining marks in its own way.")
        )
    if not stated.remove_extra_whitespaces:
        doubts.append(Doubt(r"\A\s", "It puts its ▁ before the first word, and not before the first space."))
    return _framed(_doubting(spec, *doubts), stated, bos=(False, None), eos=(True, 1))


def _wordpiece(stated: _Stated, table: ScoredPieces) -> Spec:
    """GGUF marks the start of a word with ▁, where BERT marks the rest with ##."""

    def respelled(piece: str, kind: int) -> str:
        if kind != PieceType.NORMAL or (piece.startswith("[") and piece.endswith("]")):
            return piece
        return piece[1:] if piece.startswith(SPACE_MARK) else f"##{piece}"

    pieces = map(respelled, table.pieces, table.types, strict=True)
    vocab = {piece: token_id for token_id, piece in enumerate(pieces)}
    unknown = next((name for name, _ in stated.token("unk", 100)), "[UNK]")
    normalizer = c.BertNormalizer(
        clean_text=True, handle_chinese_chars=True, strip_accents=stated.strip_accents, lowercase=stated.lowercase
    )
    frame = [*stated.token("sep", 102), *stated.token("bos", 101)]
    spec = Spec(
        normalizers=(normalizer,),
        pre_tokenizers=(c.BertPreTokenizer(),),
        model=WordPiece(unknown, "##", _LONGEST_BERT_WORD, vocab),
        post_processors=(c.BertProcessing(*frame),) if len(frame) == 2 else (),
        decoders=(c.WordPieceDecoder("##", cleanup=True),),
    )
    return _doubting(
        spec,
        Doubt(r"[\p{M}\p{Hangul}\p{Cn}\v\f\x85▁]", "It has rules of its own for marks, Hangul and a few controls."),
        Doubt(
            rf"[^\s\p{{P}}\p{{Han}}]{{{_LONGEST_BERT_WORD + 1}}}", "It splits a very long word, where BERT gives up."
        ),
    )


def _with_merges(spec: Spec, stated: _Stated, table: ScoredPieces, **settings: object) -> Spec:
    """Of a merge that is listed twice, llama.cpp keeps the first. It also allows one whose result is no piece."""
    vocab, lines = table.vocab, dict.fromkeys(stated.merges)
    pairs = [(line[:cut], line[cut + 1 :]) for line in lines if (cut := line.find(" ", 1)) > 0]
    usable = pairs if are_all_pieces(pairs, vocab) else [pair for pair in pairs if are_all_pieces([pair], vocab)]
    spec = editing.change_model(spec, vocab=vocab, merges=usable, **settings)
    others = set(pairs).difference(usable) if len(usable) < len(pairs) else ()
    texts = {spec.spelling.bytes_of(left + right).decode(errors="ignore") for left, right in others}
    return _doubting(spec, *_doubt_about(texts, "The file has merges that use or make no piece of its vocabulary."))


def _byte_level_bpe(stated: _Stated, table: ScoredPieces) -> Spec:
    if (cutting := BY_NAME.get(stated.pre or "default")) is None:
        raise unsupported("pre-tokenizer", stated.pre)
    byte_level = patterns.byte_level(use_regex=cutting.regexes[-1] == patterns.GPT2)
    splits = map(patterns.split_on, cutting.regexes[:-1] if byte_level.use_regex else cutting.regexes)
    spec = Spec(pre_tokenizers=(*splits, byte_level), decoders=(byte_level,))
    spec = _with_merges(spec, stated, table, ignore_merges=cutting.ignores_merges)
    missing = [chr(byte) for byte in spec.missing_bytes if byte < 0x80]
    doubts = _doubt_about(missing, "It does not merge across a character that it drops.")
    spec = _doubting(spec, *cutting.doubts, *doubts)
    return _framed(spec, stated, bos=(cutting.adds_bos, 11), eos=(False, 11))


def _gemma4(stated: _Stated, table: ScoredPieces) -> Spec:
    """Merges over characters, line by line. llama.cpp adds its BOS even where the file says not to."""
    spec = Spec(
        normalizers=marking_spaces(SPACE_MARK, adds_prefix=False),
        pre_tokenizers=(patterns.split_on(r"[^\n]+|\n+"),),
        decoders=unmarking_spaces(byte_fallback=True, strips_prefix=False),
    )
    stated.add_bos_token = True
    return _framed(_with_merges(spec, stated, table, byte_fallback=True), stated, bos=(True, None), eos=(False, None))


_READERS: dict[str, Callable[[_Stated, ScoredPieces], Spec]] = {
    "llama": _sentencepiece_bpe,
    "t5": _unigram,
    "bert": _wordpiece,
    "gpt2": _byte_level_bpe,
    "gemma4": _gemma4,
}


def _with_added_tokens(spec: Spec, stated: _Stated, table: ScoredPieces, metadata: dict[str, Any]) -> Spec:
    forced = [name for name in _ALWAYS_CONTROL if name in table.vocab and name in spec.vocab]
    if "<|tool_response>" in table.vocab and "</s>" in forced:  # in Gemma 4, it is an HTML tag
        forced.remove("</s>")
    special = table.of_type(PieceType.CONTROL, PieceType.UNKNOWN) | {name: table.vocab[name] for name in forced}
    added = sorted((table.of_type(PieceType.USER_DEFINED) | special).items(), key=lambda entry: entry[1])
    spec = replace(spec, added_tokens=tuple(AddedToken.as_typed(each, name, name in special) for name, each in added))
    # The format has no place for these flags, so llama.cpp goes by names.
    model_name = str(metadata.get("general.name", "")).lower()
    if stated.pre.startswith("jina-v2") or metadata.get("general.architecture") in ("nomic-bert-moe", "jina-bert-v3"):
        return editing.change_added_tokens(spec, ["<mask>"], lstrip=True)
    if "phi-3" in model_name or "phi3" in model_name:
        return editing.change_added_tokens(spec, dict(added).keys() - {"<unk>", "<s>", "<|endoftext|>"}, rstrip=True)
    return editing.change_added_tokens(spec, ["[MASK]"], lstrip=True) if "modern-bert" in model_name else spec


def _config(stated: _Stated, metadata: dict[str, Any]) -> ModelConfig:
    roles = ("bos", "eos", "unk", "sep", "pad", "mask")
    settings: dict[str, Any] = {f"{role}_token": name for role in roles for name, _ in stated.token(role)}
    if type(length := metadata.get(f"{metadata.get('general.architecture')}.context_length")) is int:
        settings["model_max_length"] = length
    stops = list(dict.fromkeys(each for role in ("eos", "eot", "eom") for _, each in stated.token(role)))
    templates = {
        key.removeprefix("tokenizer.chat_template").removeprefix(".") or "default": value
        for key, value in metadata.items()
        if f"{key}.".startswith("tokenizer.chat_template.") and isinstance(value, str)
    }
    return ModelConfig(settings, generation={"eos_token_id": stops} if len(stops) > 1 else {}, chat_templates=templates)
