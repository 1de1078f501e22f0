"""Special tokens should be found when they are written out, and at no other time."""

from collections.abc import Iterator

import regex

from explorer.analysis.health import edits
from explorer.analysis.health.added import missed_after_a_word
from explorer.analysis.health.finding import Finding, Fix, quoted
from explorer.analysis.health.samples import own_text
from explorer.analysis.health.template import template_tokens
from explorer.tokenizer.engine import Engine
from explorer.tokenizer.pieces import readable

# Whitespace, a word, a number or a short run of punctuation.
_ORDINARY = regex.compile(r"\s+|\s?(\p{L}+|\p{N}+|[\p{P}\p{S}]{1,3})\s?")
_USUAL_NAMES = ("bos", "eos", "pad", "cls", "sep", "mask")
_USUAL_SPECIALS = (
    *(spelled for name in _USUAL_NAMES for spelled in (f"<{name}>", f"[{name.upper()}]", f"<{name.upper()}>")),
    *("<s>", "</s>", "<|endoftext|>", "<|startoftext|>", "<|im_start|>", "<|im_end|>"),
)


def has_added_alphabet(engine: Engine) -> bool:
    """Whether ordinary text can be spelled in added tokens, as some tokenizers for DNA or music are made."""
    return any(not token.special or _ORDINARY.fullmatch(token.content) for token in engine.added.values())


def _in_use(engine: Engine) -> list[str]:
    padding = [engine.config["padding"]["pad_token"]] if engine.config["padding"] else []
    return [*(name for name, _ in template_tokens(engine.config)), *padding]


def unregistered(engine: Engine) -> list[str]:
    """Pieces that serve as special tokens, or have the name of one, but are not among the added tokens."""
    added = {token.content for token in engine.added.values()}
    names = [name for name in dict.fromkeys([*_in_use(engine), *_USUAL_SPECIALS]) if name in engine.vocab]
    # A template may well use an ordinary piece, such as a newline.
    texts = {name: readable(engine.spelling.bytes_of(name)) for name in names if name and name not in added}
    return [name for name, text in texts.items() if not _ORDINARY.fullmatch(text)]


def check_specials(engine: Engine) -> Iterator[Finding]:
    specials = {key: token for key, token in sorted(engine.added.items()) if token.special}
    if ordinary := {key: token.content for key, token in specials.items() if _ORDINARY.fullmatch(token.content)}:
        yield Finding(
            "special-in-ordinary-text",
            "warning",
            f"Wherever a text has {quoted(ordinary.values())}, the model gets a special token, and decoding drops it.",
            "Give special tokens names that no text holds, such as <pad>, or clean the text before encoding it.",
            tuple(ordinary),
            own_text(engine, next(iter(ordinary.values()))),
        )

    if missed := missed_after_a_word(engine, special=True):
        names = [specials[key].content for key in missed]
        yield Finding(
            "special-not-matched",
            "warning",
            f"The library looks for {quoted(names)} only after normalizing, and misses it straight after a word. "
            "The model then gets ordinary pieces instead.",
            "Set normalized to false for these added tokens.",
            tuple(missed),
            next(iter(missed.values())),
            Fix(f"Match {quoted(names)} before normalizing.", (edits.matched_before_normalizing(names),)),
        )

    if names := engine.derived(unregistered):
        # Beside registered ones, an unused name is most likely inherited from another vocabulary.
        matters = not specials or not set(names).isdisjoint(_in_use(engine))
        yield Finding(
            "special-not-registered",
            "warning" if matters else "note",
            f"The vocabulary has {quoted(names)}, but added_tokens does not. Written in a text, such a token is "
            "treated as ordinary characters, and decoding does not skip it.",
            "Register them with add_special_tokens(), unless text must never produce them.",
            tuple(engine.vocab[name] for name in names),
            own_text(engine, names[0]),
            Fix(f"Register {quoted(names)} as special.", (edits.special_tokens(names),)) if matters else None,
        )
