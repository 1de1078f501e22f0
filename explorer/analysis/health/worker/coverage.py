"""What happens to a character that has no piece: it is dropped, refused, or made the unknown token."""

import string
from collections.abc import Iterator, Set
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np
import regex

from explorer.analysis.health.finding import Finding, Fix, Severity
from explorer.analysis.health.worker.numbering import colliding_ids
from explorer.analysis.health.worker.samples import own_text
from explorer.analysis.health.worker.specials import has_added_alphabet
from explorer.analysis.vocabulary.worker.table import token_table
from explorer.tokenizer import editing
from explorer.tokenizer.backend import Backend, once_per_backend
from explorer.tokenizer.components import BertNormalizer, Lowercase
from explorer.tokenizer.pieces import BYTE_ALPHABET, FALLBACK_PIECES, NEVER_IN_UTF8
from explorer.tokenizer.spec import BPE, Spec, Unigram
from explorer.wording import counted, quote

_TEXT_BYTES = frozenset(range(256)) - NEVER_IN_UTF8
# Control characters, and the first bytes of Unicode's planes 4 to 16, which are all but empty.
_RARE_BYTES = frozenset([*range(0x20), 0x7F, 0xF1, 0xF2, 0xF3, 0xF4]) - frozenset(b"\t\n\r")
_UNKNOWN_NAME = regex.compile(r"(?i)[\[<]\|?unk(nown)?\|?[\]>]")
_NEW_ROWS = "A trained model needs an embedding row for each new id."


def check_coverage(backend: Backend) -> Iterator[Finding]:
    # The remedies write the added tokens into the vocabulary, where a collision would give two pieces one id.
    is_mendable = not colliding_ids(backend)
    for finding in _gaps(backend):
        yield finding if is_mendable else replace(finding, fix=None)


def _gaps(backend: Backend) -> Iterator[Finding]:
    if not backend.spec.vocab and not has_added_alphabet(backend):
        yield Finding("empty-vocabulary", "error", "The model has no pieces, so no text gives a token.", "Train it.")
        return
    by_characters = isinstance(backend.spec.model, BPE | Unigram)
    if by_characters and backend.spec.spelling.byte_level:
        missing = _missing_from_alphabet(backend.spec)
        yield from _missing_bytes(backend, "missing-bytes", missing)
        needs_unknown = bool(missing)
    elif backend.spec.spelling.byte_fallback:
        missing = missing_fallbacks(backend.spec)
        yield from _missing_bytes(backend, "missing-byte-tokens", missing)
        # Unigram goes through its unknown token on the way to byte tokens.
        needs_unknown = bool(missing) or isinstance(backend.spec.model, Unigram)
    else:
        missing, needs_unknown = {}, True
        yield from _unused_byte_tokens(backend)
    if backend.spec.failure and not isinstance(backend.spec.model, Unigram):
        yield _unknown_not_in_vocabulary(backend, needs_unknown)
    elif backend.spec.unknown_id is None and needs_unknown and (backend.spec.failure or not missing):
        yield _no_unknown_token(backend)


def _missing_from_alphabet(spec: Spec) -> dict[str, int]:
    """Each piece that a byte-level model lacks, with its byte. With a prefix or suffix, a byte needs several."""
    spelling, needed = spec.spelling, _TEXT_BYTES
    if any(step.lowercase if isinstance(step, BertNormalizer) else step == Lowercase() for step in spec.normalizers):
        needed -= frozenset(string.ascii_uppercase.encode())
    forms = dict.fromkeys((prefix, suffix) for prefix in ("", spelling.prefix) for suffix in ("", spelling.suffix))
    pieces = {prefix + BYTE_ALPHABET[byte] + suffix: byte for prefix, suffix in forms for byte in sorted(needed)}
    return {piece: byte for piece, byte in pieces.items() if piece not in spec.vocab}


def missing_fallbacks(spec: Spec) -> dict[str, int]:
    """An ASCII character with a piece of its own never falls back."""
    lacking = (byte for byte in sorted(_TEXT_BYTES) if FALLBACK_PIECES[byte] not in spec.vocab)
    spelled = {ord(" "): spec.spelling.space_mark or " "}
    return {
        FALLBACK_PIECES[byte]: byte for byte in lacking if byte > 0x7F or spelled.get(byte, chr(byte)) not in spec.vocab
    }


def _missing_bytes(backend: Backend, code: str, missing: dict[str, int]) -> Iterator[Finding]:
    if not missing:
        return
    lacking = set(missing.values())
    alphabet = BYTE_ALPHABET if code == "missing-bytes" else FALLBACK_PIECES
    absent = {piece: byte for byte, piece in enumerate(alphabet) if piece not in backend.spec.vocab} | missing
    present, character = 256 - len(set(absent.values())), _character_needing(backend, lacking)
    rare = lacking <= _RARE_BYTES
    rarity = " Only control characters and rare code points need them." if rare else ""
    severity: Severity = "warning" if rare or backend.spec.unknown_id is not None else "error"
    if backend.spec.unknown_id is not None:
        fate = "becomes the unknown token"
    else:
        fate = "makes the library raise an error" if backend.spec.failure else "is silently dropped or garbled"
    yield Finding(
        code,
        severity,
        f"{f'Only {present}' if present else 'None'} of the 256 bytes have a token, so a character that needs another, "
        f"such as {quote(character)}, {fate}.{rarity}",
        "Train with initial_alphabet=ByteLevel.alphabet(), or add the missing bytes as new tokens."
        if code == "missing-bytes"
        else "Add the tokens <0x00> to <0xFF>. The library's trainers do not add them.",
        example=own_text(backend, character),
        fix=Fix(
            f"Add {counted(len(absent), 'byte token')} after the last id. {_NEW_ROWS}",
            partial(editing.add_pieces, pieces=list(absent), added_ids=backend.added_ids),
        ),
    )


def _character_needing(backend: Backend, lacking: Set[int]) -> str:
    every_lead_byte = chain(range(0x800), range(0x800, 0xD800, 0x800), range(0xE000, 0x110000, 0x1000))
    candidates = chain(_similar_letters(backend), "éж中🍓", string.printable, map(chr, every_lead_byte))
    in_bytes = (char for char in candidates if backend.spec.spelling.byte_level or char not in backend.spec.vocab)
    return next((char for char in in_bytes if not lacking.isdisjoint(char.encode())), "\U0010fffd")


def _unused_byte_tokens(backend: Backend) -> Iterator[Finding]:
    has_byte_tokens = all(piece in backend.spec.vocab for piece in FALLBACK_PIECES[0x80:0xC0])
    if has_byte_tokens and isinstance(backend.spec.model, BPE | Unigram):
        yield Finding(
            "byte-fallback-off",
            "warning",
            "The vocabulary has <0xNN> tokens but byte_fallback is off, so a character without a piece is not "
            "spelled in bytes.",
            "Set byte_fallback to true in the model, and put ByteFallback in the decoder.",
            tuple(backend.spec.vocab[piece] for piece in FALLBACK_PIECES if piece in backend.spec.vocab),
            _text_without_a_piece(backend),
        )


@once_per_backend
def _known_characters(backend: Backend) -> set[str]:
    table = token_table(backend)
    return {table.texts[row].strip() for row in np.flatnonzero(table.char_counts <= 2).tolist()}


def _similar_letters(backend: Backend) -> str:
    """Letters like the vocabulary's own that it lacks: the example for proteins is Z, not a Chinese character."""
    known = _known_characters(backend)
    alphabets = [letters for letters in (string.ascii_uppercase, string.ascii_lowercase) if len(known & {*letters}) > 2]
    return "".join(letter for letters in alphabets for letter in reversed(letters) if letter not in known)


def _text_without_a_piece(backend: Backend) -> str:
    if backend.spec.spelling.byte_level:
        return own_text(backend, _character_needing(backend, backend.spec.missing_bytes))
    candidates = (char for char in f"{_similar_letters(backend)}ø€ж中🍓" if char not in _known_characters(backend))
    return own_text(backend, next(candidates, "\U0010fffd"))


def _unknown_not_in_vocabulary(backend: Backend, is_needed: bool) -> Finding:
    code, name = "unknown-not-in-vocabulary", backend.spec.unknown_piece or ""
    fault = f"The model names {quote(name)} as its unknown token, but has no such piece"
    if not is_needed:
        message = f"{fault}, so the name means nothing. No harm follows, since every byte has a token."
        return Finding(code, "note", message, "Set the model's unk_token to null.")
    message = f"{fault}, so the library raises an error on any text with a character or word that has no piece."
    remedy = "Add that token to the model's vocabulary, or pass it to the trainer in special_tokens."
    example, fix = _text_without_a_piece(backend), _unknown_fix(backend, name)
    return Finding(code, "error", message, remedy, example=example, fix=fix)


def _no_unknown_token(backend: Backend) -> Finding:
    dropped = "is silently dropped, and its neighbours are joined as if it had never been there"
    outcome = "makes the library raise an error" if backend.spec.failure else dropped
    message = f"The model has no unknown token, so a character that has no piece {outcome}."
    remedy = "Give the model an unknown token, or use byte-level pieces."
    example, fix = _text_without_a_piece(backend), _unknown_fix(backend, "")
    return Finding("no-unknown-token", "error", message, remedy, example=example, fix=fix)


def _unknown_fix(backend: Backend, named: str) -> Fix:
    """A token that is plainly meant as the unknown one is used before a new one is made."""
    existing = chain((token.content for token in backend.added.values()), backend.spec.vocab)
    name = next(filter(_UNKNOWN_NAME.fullmatch, existing), named or "<unk>")
    edit = partial(editing.set_unknown_token, piece=name, added_ids=backend.added_ids)
    if backend.id_of(name) is None:
        return Fix(f"Add {quote(name)} after the last id, as the unknown token. {_NEW_ROWS}", edit)
    return Fix(f"Make {quote(name)} the model's unknown token.", edit)
