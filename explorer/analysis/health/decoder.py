"""Whether the decoder undoes the spelling of the pieces. It is judged by what it does, not by its type."""

from collections.abc import Iterator

import numpy as np

from explorer.analysis.health import edits
from explorer.analysis.health.finding import Finding, Fix, quoted
from explorer.analysis.vocabulary.table import TokenTable, token_table
from explorer.tokenizer.components import before_model, components, sequence_of
from explorer.tokenizer.document import Config
from explorer.tokenizer.engine import Engine
from explorer.tokenizer.settings import quote

_MOST_TRIED = 2000


def _replacement(engine: Engine) -> tuple[str, Fix]:
    fitting = fitting_decoder(engine)
    names = ", ".join(step["type"] for step in components({"decoder": fitting}, "decoder"))
    fix = Fix(f"Set the decoder to {names}.", (edits.setting("decoder", to=fitting),))
    return f"Use a decoder that matches the pieces: {names}.", fix


def cannot_decode(engine: Engine) -> Finding:
    """The finding for when a job that decodes has failed."""
    remedy, fix = _replacement(engine)
    names = ", ".join(step["type"] for step in components(engine.config, "decoder"))
    message = f"The decoder ({names}) panics, hangs or exhausts memory on some tokens, so they cannot be decoded."
    return Finding("cannot-decode", "error", message, remedy, fix=fix)


def check_decoder(engine: Engine) -> Iterator[Finding]:
    if fault := _first_fault(engine):
        remedy, fix = _replacement(engine)
        token_ids, meant, decoded = fault
        is_missing = engine.config["decoder"] is None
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
    added = {key: token.content for key, token in sorted(engine.added.items()) if not token.content.isascii()}
    only_added = {key: content for key, content in added.items() if content not in engine.vocab}
    has_alphabet = any(step["type"] == "ByteLevel" for step in components(engine.config, "decoder"))
    if garbled := {key: text for key, text in only_added.items() if has_alphabet and text not in engine.decode([key])}:
        yield Finding(
            "garbled-added-tokens",
            "warning",
            f"The ByteLevel decoder reads the letters of {quoted(garbled.values())} as stand-ins for bytes, so such a "
            "token decodes to other characters.",
            "Decode these ids with id_to_token(), or name added tokens in ASCII.",
            tuple(garbled),
            next(iter(garbled.values())),
        )


def _first_fault(engine: Engine) -> tuple[list[int], str, str] | None:
    """Some ids, what they mean, and the other thing that they decode to."""
    table = engine.derived(token_table)
    whole = table.is_ordinary & ~table.is_partial & ~table.is_kind("whitespace")
    # With two tokens to an id, the library decodes either.
    whole &= ~np.isin(table.ids, table.ids[1:][np.diff(table.ids) == 0])
    rows = np.flatnonzero(whole)
    tried = rows[:: len(rows) // _MOST_TRIED + 1].tolist() + rows[:_MOST_TRIED].tolist()
    for token_id in table.ids[tried].tolist():
        engine.decode([token_id])  # some decoders crash only on a token by itself
    lettered = [
        row for row in sorted(set(tried), key=lambda row: (table.char_counts[row] < 3, row)) if _is_word(table, row)
    ]
    if not lettered:
        return None
    ends_word = {row: engine.spelling.ends_word(table.pieces[row]) for row in lettered}
    first = next((row for row in lettered if table.starts_word[row] and not ends_word[row]), lettered[0])
    # A WordLevel of whole words is right to have spaces between them.
    joins = not ends_word[first] and (engine.model["type"] != "WordLevel" or table.char_counts[rows].max() == 1)
    spaces = [row for row in np.flatnonzero(table.byte_counts == 1).tolist() if table.texts[row] == " "]
    # The clearest example comes first: two different tokens in plain letters.
    sequences = [[row] for row in sorted(lettered, key=lambda row: (row == first, not table.texts[row].isascii()))]
    sequences += [[space, first] for space in spaces if joins and not engine.spelling.prefix]
    implies_spaces = engine.spelling.prefix and not (engine.spelling.byte_level or engine.spelling.space_mark)
    for rest in sequences:
        token_ids, text = table.ids[[first, *rest]].tolist(), "".join(table.texts[row] for row in rest)
        if not joins or (implies_spaces and table.starts_word[rest[0]]):
            text = f" {text.strip()}"
        meant, decoded = (table.texts[first] + text).strip(), engine.decode(token_ids).strip()
        # Whether to keep whole words apart is the decoder's choice.
        if decoded != meant and (joins or decoded.replace(" ", "") != meant.replace(" ", "")):
            return token_ids, meant, decoded
    return None


def _is_word(table: TokenTable, row: int) -> bool:
    return table.texts[row].removeprefix(" ").isalpha()


def fitting_decoder(engine: Engine) -> Config:
    spelling, steps = engine.spelling, before_model(engine.config)
    decoders: list[Config] = []

    def replacing(mark: str, content: str) -> Config:
        return {"type": "Replace", "pattern": {"String": mark}, "content": content}

    if spelling.byte_level:
        decoders += [replacing(spelling.prefix, "")] if spelling.prefix else []
        decoders += [{"type": "ByteLevel", "add_prefix_space": True, "trim_offsets": True, "use_regex": True}]
        decoders += [replacing(spelling.suffix, " ")] if spelling.suffix else []
    else:
        decoders += [{"type": "ByteFallback"}] if spelling.byte_fallback else []
        if spelling.prefix:
            with_spaces = {"type": "WordPiece", "prefix": spelling.prefix, "cleanup": False}
            decoders.append(replacing(spelling.prefix, "") if spelling.space_mark else with_spaces)
        decoders += [{"type": "BPEDecoder", "suffix": spelling.suffix}] if spelling.suffix else []
    if spelling.space_mark:
        prepends = any(step["type"] == "Prepend" or step.get("prepend_scheme", "never") != "never" for step in steps)
        decoders += [replacing(spelling.space_mark, " ")]
        decoders += [{"type": "Fuse"}, {"type": "Strip", "content": " ", "start": 1, "stop": 0}] if prepends else []
    return sequence_of("decoder", decoders) or {"type": "Fuse"}
