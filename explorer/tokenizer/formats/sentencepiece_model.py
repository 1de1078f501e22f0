"""A SentencePiece `.model`, translated into the pipeline that gives `sentencepiece`'s ids."""

import re
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

import sentencepiece
from google.protobuf.message import DecodeError
from sentencepiece import sentencepiece_model_pb2

from explorer.errors import ExplorerError
from explorer.tokenizer import components as c
from explorer.tokenizer import editing, patterns
from explorer.tokenizer.config import ModelConfig
from explorer.tokenizer.formats.families import family_of, framed_as_configured
from explorer.tokenizer.formats.json_file import RawFile
from explorer.tokenizer.formats.scored_pieces import (
    EXTRA_WHITESPACE,
    SPACE_MARK,
    PieceType,
    ScoredPieces,
    character_rules,
    marking_spaces,
    unmarking_spaces,
)
from explorer.tokenizer.formats.validation import damaged
from explorer.tokenizer.origin import NativeTokenizer, Origin
from explorer.tokenizer.spec import AddedToken, Spec

_UNIGRAM, _BPE, _WORD, _CHARACTER = range(1, 5)
_T5_SENTINELS = 100


def read(file: RawFile) -> Spec:
    family = family_of(file.config, "llama", "t5")
    proto = _parse(file.given.data)
    trainer = proto.trainer_spec
    table = ScoredPieces(*([getattr(each, name) for each in proto.pieces] for name in ("piece", "score", "type")))
    reserved = table.of_type(PieceType.CONTROL, PieceType.UNKNOWN)
    roles = {f"{role}_token": getattr(trainer, f"{role}_piece") for role in ("bos", "eos", "unk", "pad")}
    spec = _with_model(_whitespace_rules(proto), table, trainer)
    spec = replace(
        spec,
        config=ModelConfig({role: piece for role, piece in roles.items() if piece in reserved}),
        origin=Origin(
            "SentencePiece",
            "sentencepiece",
            partial(_open, file.given.data),
            states_frame=False,
            controls=frozenset(reserved),
            step_names=dict.fromkeys(
                EXTRA_WHITESPACE, "remove_extra_whitespaces, which keeps only one space between words"
            )
            | {c.Prepend(SPACE_MARK): "add_dummy_prefix"},
        ),
    )
    if family == "t5":
        spec = _with_sentinels(spec, file.config)
    return framed_as_configured(spec, file.config, family)


def _parse(data: bytes) -> Any:
    try:
        proto = sentencepiece_model_pb2.ModelProto.FromString(data)
    except DecodeError:
        proto = None
    # A file that is cut off between two pieces still parses, but its settings come last.
    if proto is None or not proto.HasField("normalizer_spec"):
        cause = "This SentencePiece model is cut off, or was changed by a program that took it for text."
        raise ExplorerError(cause, "Download or copy it again.")
    if not all(isinstance(each.piece, str) and each.piece for each in proto.pieces):
        raise damaged("one of its pieces is empty, or is not UTF-8")
    if proto.trainer_spec.model_type == _WORD:
        cause = 'This SentencePiece model has the type "word", and only unigram, bpe and char can be read.'
        raise ExplorerError(cause, "Train it with one of those types.")
    return proto


def _whitespace_rules(proto: Any) -> Spec:
    rules, trainer = proto.normalizer_spec, proto.trainer_spec
    adds_prefix = rules.add_dummy_prefix and not trainer.treat_whitespace_as_suffix
    normalizers = character_rules(rules.precompiled_charsmap, rules.remove_extra_whitespaces)
    if rules.add_dummy_prefix and trainer.treat_whitespace_as_suffix:
        normalizers += (c.Replace(c.Pattern(regex=r"(?<=[\s\S])\z"), " "),)
    normalizers += marking_spaces(SPACE_MARK if rules.escape_whitespaces else " ", adds_prefix)
    strips_prefix = rules.add_dummy_prefix or rules.remove_extra_whitespaces
    return Spec(normalizers=normalizers, decoders=unmarking_spaces(trainer.byte_fallback, strips_prefix))


def _with_model(spec: Spec, table: ScoredPieces, trainer: Any) -> Spec:
    unknown = table.of_type(PieceType.UNKNOWN)
    if len(unknown) != 1:
        raise damaged(f"it has {len(unknown):,} unknown tokens, and needs exactly one")
    [(unknown_piece, unknown_id)] = unknown.items()
    if trainer.model_type == _UNIGRAM:
        model = table.unigram(unknown_id, trainer.byte_fallback)
        return replace(spec, model=model, pre_tokenizers=table.split_into_words() + _cutting_reserved_names(table))
    spec = replace(spec, model=table.bpe(unknown_piece, trainer.byte_fallback))
    return _with_user_symbols(spec, table)


def _cutting_reserved_names(table: ScoredPieces) -> tuple[c.PreTokenizer, ...]:
    """A look-up of whole pieces would find `<s>` or `<0x41>` in a text, and SentencePiece does not.

    So each such name is cut between two characters that no ordinary piece has side by side.
    """
    ordinary = "\0".join(table.of_type(PieceType.NORMAL, PieceType.USER_DEFINED))
    names = table.of_type(PieceType.CONTROL, PieceType.UNKNOWN, PieceType.UNUSED, PieceType.BYTE)
    uses = Counter(pair for name in names for pair in pairwise(name))
    # A cut between two unknown characters would make two unknown tokens of one.
    free = {pair for pair in uses if "".join(pair) not in ordinary and any(char in table.vocab for char in pair)}
    choices = (sorted(free.intersection(pairwise(name))) for name in names)
    cuts = sorted({max(pairs, key=uses.__getitem__) for pairs in choices if pairs})
    pattern = "|".join(f"{re.escape(left)}(?={re.escape(right)})" for left, right in cuts)
    return (c.Split(c.Pattern(regex=pattern), "MergedWithPrevious", invert=False),) if cuts else ()


def _with_user_symbols(spec: Spec, table: ScoredPieces) -> Spec:
    """BPE finds them in the normalized text, the longest first, and never merges them with a neighbour."""
    if not (symbols := table.of_type(PieceType.USER_DEFINED)):
        return spec
    if spec.normalizers == marking_spaces(SPACE_MARK, adds_prefix=False):  # as in Gemma
        tokens = tuple(AddedToken.as_typed(token_id, piece, special=False) for piece, token_id in symbols.items())
        return editing.change_added_tokens(replace(spec, added_tokens=tokens), symbols, normalized=True)
    # As added tokens, they would be normalized too, and get a ▁ in front. So they are cut out and looked up whole.
    split = patterns.split_on("|".join(map(re.escape, sorted(symbols, key=len, reverse=True))))
    return replace(
        editing.change_model(spec, ignore_merges=True), pre_tokenizers=(split, *_cutting_reserved_names(table))
    )


def _with_sentinels(spec: Spec, config: ModelConfig) -> Spec:
    """T5's class puts `<extra_id_0>` and its like after the pieces, counting down."""
    stated = config.settings.get("extra_ids")
    count = stated if type(stated) is int and 0 <= stated <= len(spec.vocab) else _T5_SENTINELS
    names = [name for number in reversed(range(count)) if (name := f"<extra_id_{number}>") not in spec.vocab]
    spec = editing.register_as_special(editing.add_pieces(spec, names, {}), names)
    return replace(spec, origin=replace(spec.origin, config_only=tuple(names)))


def _open(data: bytes) -> NativeTokenizer:
    processor = sentencepiece.SentencePieceProcessor(model_proto=data)
    return NativeTokenizer(processor.encode, processor.decode, processor.normalize)
