"""Whether the decoder undoes the spelling of the pieces. It is judged by what it does, not by its type."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from explorer.analysis.health.finding import Finding, Fix
from explorer.analysis.vocabulary.worker.table import token_table
from explorer.tokenizer import components as c
from explorer.tokenizer.backend import Backend
from explorer.tokenizer.spec import Spec, WordLevel
from explorer.wording import quote, quoted

_MOST_TRIED = 2000


def _replacement(backend: Backend) -> tuple[str, Fix]:
    fitting = fitting_decoders(backend.spec)
    names = ", ".join(step.type for step in fitting)
    fix = Fix(f"Set the decoder to {names}.", partial(replace, decoders=fitting))
    return f"Use a decoder that matches the pieces: {names}.", fix


def cannot_decode(backend: Backend) -> Finding:
    """The finding for when a job that decodes has failed."""
    remedy, fix = _replacement(backend)
    names = ", ".join(step.type for step in backend.spec.decoders)
    message = f"The decoder ({names}) panics, hangs or exhausts memory on some tokens, so they cannot be decoded."
    return Finding("cannot-decode", "error", message, remedy, fix=fix)


def check_decoder(backend: Backend) -> Iterator[Finding]:
    if fault := _first_fault(backend):
        remedy, fix = _replacement(backend)
        token_ids, meant, decoded = fault
        is_missing = not backend.spec.decoders
        cause = "Without a decoder, pieces are joined with spaces" if is_missing else "The decoder misreads the pieces"
        yield Finding(
            "missing-decoder" if is_missing else "mismatched-decoder",
            "warning",
            f"{cause}: tokens that mean {quote(meant)} decode to {quote(decoded)}.",
            remedy,
            tuple(dict.fromkeys(token_ids)),
            meant,
            fix,
        )
        return
    added = {key: token.content for key, token in backend.added.items() if not token.content.isascii()}
    only_added = {key: content for key, content in added.items() if content not in backend.spec.vocab}
    has_alphabet = any(isinstance(step, c.ByteLevel) for step in backend.spec.decoders)
    if garbled := {key: text for key, text in only_added.items() if has_alphabet and text not in backend.decode([key])}:
        yield Finding(
            "garbled-added-tokens",
            "warning",
            f"The ByteLevel decoder reads the letters of {quoted(garbled.values())} as stand-ins for bytes, so such a "
            "token decodes to other characters.",
            "Decode these ids with id_to_token(), or name added tokens in ASCII.",
            tuple(garbled),
            next(iter(garbled.values())),
        )


def _first_fault(backend: Backend) -> tuple[list[int], str, str] | None:
    """Some ids, what they mean, and the other thing that they decode to."""
    table, spelling = token_table(backend), backend.spec.spelling
    whole = table.is_ordinary & ~table.is_partial & ~table.is_kind("whitespace")
    # With two tokens to an id, the library decodes either.
    whole &= ~np.isin(table.ids, table.ids[1:][np.diff(table.ids) == 0])
    rows = np.flatnonzero(whole)
    tried = rows[:: len(rows) // _MOST_TRIED + 1].tolist() + rows[:_MOST_TRIED].tolist()
    for token_id in table.ids[tried].tolist():
        backend.decode([token_id])  # some decoders crash only on a token by itself
    lettered = [row for row in sorted(set(tried)) if table.texts[row].removeprefix(" ").isalpha()]
    lettered.sort(key=lambda row: bool(table.char_counts[row] < 3))
    if not lettered:
        return None
    ends_word = {row: spelling.ends_word(table.pieces[row]) for row in lettered}
    first = next((row for row in lettered if table.starts_word[row] and not ends_word[row]), lettered[0])
    # A WordLevel of whole words is right to have spaces between them.
    has_whole_words = isinstance(backend.spec.model, WordLevel) and table.char_counts[rows].max() > 1
    joins = not ends_word[first] and not has_whole_words
    spaces = [row for row in np.flatnonzero(table.byte_counts == 1).tolist() if table.texts[row] == " "]
    # The clearest example comes first: two different tokens in plain letters.
    sequences = [[row] for row in sorted(lettered, key=lambda row: (row == first, not table.texts[row].isascii()))]
    sequences += [[space, first] for space in spaces if joins and not spelling.prefix]
    implies_spaces = spelling.prefix and not (spelling.byte_level or spelling.space_mark)
    for rest in sequences:
        token_ids, text = table.ids[[first, *rest]].tolist(), "".join(table.texts[row] for row in rest)
        if not joins or (implies_spaces and table.starts_word[rest[0]]):
            text = f" {text.strip()}"
        meant, decoded = (table.texts[first] + text).strip(), backend.decode(token_ids).strip()
        # Whether to keep whole words apart is the decoder's choice.
        if decoded != meant and (joins or decoded.replace(" ", "") != meant.replace(" ", "")):
            return token_ids, meant, decoded
    return None


def fitting_decoders(spec: Spec) -> tuple[c.Decoder, ...]:
    spelling = spec.spelling
    decoders: list[c.Decoder] = []
    drop_prefix = c.Replace(c.Pattern(string=spelling.prefix), "")
    if spelling.byte_level:
        decoders += [drop_prefix] if spelling.prefix else []
        decoders += [c.ByteLevel(add_prefix_space=True, trim_offsets=True)]
        decoders += [c.Replace(c.Pattern(string=spelling.suffix), " ")] if spelling.suffix else []
    else:
        decoders += [c.ByteFallback()] if spelling.byte_fallback else []
        if spelling.prefix:
            decoders.append(drop_prefix if spelling.space_mark else c.WordPieceDecoder(spelling.prefix, cleanup=False))
        decoders += [c.BPEDecoder(spelling.suffix)] if spelling.suffix else []
    if spelling.space_mark:
        decoders += [c.Replace(c.Pattern(string=spelling.space_mark), " ")]
        schemes = {step.prepend_scheme for step in spec.pre_tokenizers if isinstance(step, c.Metaspace)}
        if schemes - {"never"} or any(isinstance(step, c.Prepend) for step in spec.normalizers):
            decoders += [c.Fuse(), c.StripDecoder(" ", start=1, stop=0)]
    return tuple(decoders) or (c.Fuse(),)
