"""What happens to a character that has no piece: it is dropped, refused, or made the unknown token."""

import string
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain

import numpy as np
import regex

from explorer.analysis.health import edits
from explorer.analysis.health.finding import Finding, Fix, Severity, count_of
from explorer.analysis.health.numbering import colliding_ids
from explorer.analysis.health.samples import own_text
from explorer.analysis.health.specials import has_added_alphabet
from explorer.analysis.vocabulary.table import token_table
from explorer.tokenizer.components import components
from explorer.tokenizer.engine import Engine
from explorer.tokenizer.pieces import BYTE_ALPHABET, FALLBACK_PIECES, NEVER_IN_UTF8
from explorer.tokenizer.settings import quote

_TEXT_BYTES = frozenset(range(256)) - NEVER_IN_UTF8
# Control characters, and the first bytes of Unicode's planes 4 to 16, which are all but empty.
_RARE_BYTES = frozenset([*range(0x20), 0x7F, 0xF1, 0xF2, 0xF3, 0xF4]) - frozenset(b"\t\n\r")
_UNKNOWN_NAME = regex.compile(r"(?i)[\[<]\|?unk(nown)?\|?[\]>]")
_NEW_ROWS = "A trained model needs an embedding row for each new id."


def check_coverage(engine: Engine) -> Iterator[Finding]:
    # The remedies write the added tokens into the vocabulary, where a collision would give two pieces one id.
    is_mendable = not colliding_ids(engine)
    for finding in _gaps(engine):
        yield finding if is_mendable else replace(finding, fix=None)


def _gaps(engine: Engine) -> Iterator[Finding]:
    if not engine.vocab and not has_added_alphabet(engine):
        yield Finding("empty-vocabulary", "error", "The model has no pieces, so no text gives a token.", "Train it.")
        return
    by_characters = engine.model["type"] in ("BPE", "Unigram")
    if by_characters and engine.spelling.byte_level:
        missing = _missing_from_alphabet(engine)
        yield from _missing_bytes(engine, "missing-bytes", missing)
        needs_unknown = bool(missing)
    elif engine.spelling.byte_fallback:
        missing = missing_fallbacks(engine)
        yield from _missing_bytes(engine, "missing-byte-tokens", missing)
        # Unigram goes through its unknown token on the way to byte tokens.
        needs_unknown = bool(missing) or engine.model["type"] == "Unigram"
    else:
        missing, needs_unknown = {}, True
        yield from _unused_byte_tokens(engine)
    if engine.failure and engine.model["type"] != "Unigram":
        yield _unknown_not_in_vocabulary(engine, needs_unknown)
    elif engine.unknown_id is None and needs_unknown and (engine.failure or not missing):
        yield _no_unknown_token(engine)


def _missing_from_alphabet(engine: Engine) -> dict[str, int]:
    """Each piece that a byte-level model lacks, with its byte. With a prefix or suffix, a byte needs several."""
    spelling, needed = engine.spelling, _TEXT_BYTES
    if any(step["type"] == "Lowercase" or step.get("lowercase") for step in components(engine.config, "normalizer")):
        needed -= frozenset(string.ascii_uppercase.encode())
    forms = dict.fromkeys((prefix, suffix) for prefix in ("", spelling.prefix) for suffix in ("", spelling.suffix))
    pieces = {prefix + BYTE_ALPHABET[byte] + suffix: byte for prefix, suffix in forms for byte in sorted(needed)}
    return {piece: byte for piece, byte in pieces.items() if piece not in engine.vocab}


def missing_fallbacks(engine: Engine) -> dict[str, int]:
    """An ASCII character with a piece of its own never falls back."""
    lacking = (byte for byte in sorted(_TEXT_BYTES) if FALLBACK_PIECES[byte] not in engine.vocab)
    spelled = {ord(" "): engine.spelling.space_mark or " "}
    return {
        FALLBACK_PIECES[byte]: byte
        for byte in lacking
        if byte > 0x7F or spelled.get(byte, chr(byte)) not in engine.vocab
    }


def _missing_bytes(engine: Engine, code: str, missing: dict[str, int]) -> Iterator[Finding]:
    if not missing:
        return
    lacking = set(missing.values())
    alphabet = BYTE_ALPHABET if code == "missing-bytes" else FALLBACK_PIECES
    absent = {piece: byte for byte, piece in enumerate(alphabet) if piece not in engine.vocab} | missing
    present, character = 256 - len(set(absent.values())), _character_needing(engine, lacking)
    rare = lacking <= _RARE_BYTES
    severity: Severity = "warning" if rare or engine.unknown_id is not None else "error"
    if engine.unknown_id is not None:
        fate = "becomes the unknown token"
    else:
        fate = "makes the library raise an error" if engine.failure else "is silently dropped or garbled"
    yield Finding(
        code,
        severity,
        f"{f'Only {present}' if present else 'None'} of the 256 bytes have a token, so a character that needs another, "
        f"such as {quote(character)}, {fate}." + " Only control characters and rare code points need them." * rare,
        "Train with initial_alphabet=ByteLevel.alphabet(), or add the missing bytes as new tokens."
        if code == "missing-bytes"
        else "Add the tokens <0x00> to <0xFF>. The library's trainers do not add them.",
        example=own_text(engine, character),
        fix=Fix(
            f"Add {count_of(len(absent), 'byte token', 'byte tokens')} after the last id. {_NEW_ROWS}",
            (edits.new_pieces(list(absent)),),
        ),
    )


def _character_needing(engine: Engine, lacking: Collection[int]) -> str:
    every_lead_byte = chain(range(0x800), range(0x800, 0xD800, 0x800), range(0xE000, 0x110000, 0x1000))
    candidates = chain(_similar_letters(engine), "éж中🍓", string.printable, map(chr, every_lead_byte))
    return next(
        (
            char
            for char in candidates
            if any(byte in lacking for byte in char.encode())
            and (engine.spelling.byte_level or char not in engine.vocab)
        ),
        "\U0010fffd",
    )


def _unused_byte_tokens(engine: Engine) -> Iterator[Finding]:
    if "byte_fallback" in engine.model and all(piece in engine.vocab for piece in FALLBACK_PIECES[0x80:0xC0]):
        yield Finding(
            "byte-fallback-off",
            "warning",
            "The vocabulary has <0xNN> tokens but byte_fallback is off, so a character without a piece is not "
            "spelled in bytes.",
            "Set byte_fallback to true in the model, and put ByteFallback in the decoder.",
            tuple(engine.vocab[piece] for piece in FALLBACK_PIECES if piece in engine.vocab),
            _text_without_a_piece(engine),
        )


def _known_characters(engine: Engine) -> set[str]:
    table = engine.derived(token_table)
    return {table.texts[row].strip() for row in np.flatnonzero(table.char_counts <= 2).tolist()}


def _similar_letters(engine: Engine) -> str:
    """Letters like the vocabulary's own that it lacks: the example for proteins is Z, not a Chinese character."""
    known = engine.derived(_known_characters)
    alphabets = [letters for letters in (string.ascii_uppercase, string.ascii_lowercase) if len(known & {*letters}) > 2]
    return "".join(letter for letters in alphabets for letter in reversed(letters) if letter not in known)


def _text_without_a_piece(engine: Engine) -> str:
    if engine.spelling.byte_level:
        return own_text(engine, _character_needing(engine, engine.missing_bytes))
    candidates = (
        char for char in f"{_similar_letters(engine)}ø€ж中🍓" if char not in engine.derived(_known_characters)
    )
    return own_text(engine, next(candidates, "\U0010fffd"))


def _unknown_not_in_vocabulary(engine: Engine, is_needed: bool) -> Finding:
    name = engine.model["unk_token"]
    outcome = (
        "the library raises an error on any text with a character or word that has no piece"
        if is_needed
        else "the name means nothing. No harm follows, since every byte has a token"
    )
    return Finding(
        "unknown-not-in-vocabulary",
        "error" if is_needed else "note",
        f"The model names {quote(name)} as its unknown token, but has no such piece, so {outcome}.",
        "Add that token to the model's vocabulary, or pass it to the trainer in special_tokens."
        if is_needed
        else "Set the model's unk_token to null.",
        example=_text_without_a_piece(engine) if is_needed else None,
        fix=_unknown_fix(engine, name) if is_needed else None,
    )


def _no_unknown_token(engine: Engine) -> Finding:
    outcome = (
        "makes the library raise an error"
        if engine.failure
        else "is silently dropped, and its neighbours are joined as if it had never been there"
    )
    return Finding(
        "no-unknown-token",
        "error",
        f"The model has no unknown token, so a character that has no piece {outcome}.",
        "Give the model an unknown token, or use byte-level pieces.",
        example=_text_without_a_piece(engine),
        fix=_unknown_fix(engine, ""),
    )


def _unknown_fix(engine: Engine, named: str) -> Fix:
    """A token that is plainly meant as the unknown one is used before a new one is made."""
    existing = chain((token.content for token in engine.added.values()), engine.vocab)
    name = next(filter(_UNKNOWN_NAME.fullmatch, existing), named or "<unk>")
    if engine.library.token_to_id(name) is None:
        return Fix(
            f"Add {quote(name)} after the last id, as the unknown token. {_NEW_ROWS}", (edits.unknown_token(name),)
        )
    return Fix(f"Make {quote(name)} the model's unknown token.", (edits.unknown_token(name),))
