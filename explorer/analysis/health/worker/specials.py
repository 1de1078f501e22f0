"""Special tokens should be found when they are written out, and at no other time."""

from collections.abc import Iterator
from functools import partial

import regex

from explorer.analysis.health.finding import Finding, Fix
from explorer.analysis.health.worker.added import missed_after_a_word
from explorer.analysis.health.worker.post_processor import post_processor_tokens
from explorer.analysis.health.worker.samples import own_text
from explorer.tokenizer import editing
from explorer.tokenizer.backend import Backend, once_per_backend
from explorer.tokenizer.pieces import readable
from explorer.wording import quoted

# Whitespace, a word, a number or a short run of punctuation.
_ORDINARY = regex.compile(r"\s+|\s?(\p{L}+|\p{N}+|[\p{P}\p{S}]{1,3})\s?")
_USUAL_NAMES = ("bos", "eos", "pad", "cls", "sep", "mask")
_USUAL_SPECIALS = (
    *(spelled for name in _USUAL_NAMES for spelled in (f"<{name}>", f"[{name.upper()}]", f"<{name.upper()}>")),
    *("<s>", "</s>", "<|endoftext|>", "<|startoftext|>", "<|im_start|>", "<|im_end|>"),
)


def has_added_alphabet(backend: Backend) -> bool:
    """Whether ordinary text can be spelled in added tokens, as some tokenizers for DNA or music are made."""
    return any(not token.special or _ORDINARY.fullmatch(token.content) for token in backend.added.values())


def _in_use(backend: Backend) -> list[str]:
    padding = [backend.spec.padding.pad_token] if backend.spec.padding else []
    return [*(name for name, _ in post_processor_tokens(backend.spec)), *padding]


@once_per_backend
def unregistered(backend: Backend) -> list[str]:
    """Pieces that serve as special tokens, or have the name of one, but are not among the added tokens."""
    added = {token.content for token in backend.added.values()} | backend.spec.origin.controls
    names = [name for name in dict.fromkeys([*_in_use(backend), *_USUAL_SPECIALS]) if name in backend.spec.vocab]
    # A post-processor may well use an ordinary piece, such as a newline.
    texts = {name: readable(backend.spec.spelling.bytes_of(name)) for name in names if name and name not in added}
    return [name for name, text in texts.items() if not _ORDINARY.fullmatch(text)]


def check_specials(backend: Backend) -> Iterator[Finding]:
    specials = {key: token for key, token in backend.added.items() if token.special}
    if ordinary := {key: token.content for key, token in specials.items() if _ORDINARY.fullmatch(token.content)}:
        yield Finding(
            "special-in-ordinary-text",
            "warning",
            f"Wherever a text has {quoted(ordinary.values())}, the model gets a special token, and decoding drops it.",
            "Give special tokens names that no text holds, such as <pad>, or clean the text before encoding it.",
            tuple(ordinary),
            own_text(backend, next(iter(ordinary.values()))),
        )

    if missed := missed_after_a_word(backend, special=True):
        names = [specials[key].content for key in missed]
        edit = partial(editing.change_added_tokens, contents=names, normalized=False)
        yield Finding(
            "special-not-matched",
            "warning",
            f"The library looks for {quoted(names)} only after normalizing, and misses it straight after a word. "
            "The model then gets ordinary pieces instead.",
            "Set normalized to false for these added tokens.",
            tuple(missed),
            next(iter(missed.values())),
            Fix(f"Match {quoted(names)} before normalizing.", edit),
        )

    origin = backend.spec.origin
    if controls := sorted(origin.controls, key=backend.spec.vocab.__getitem__):
        yield Finding(
            "control-tokens",
            "note",
            f"{origin.library} never reads {quoted(controls)} from a text: a program adds their ids itself. "
            "Typed here, they are ordinary characters too.",
            "None is needed. For a chat template, register them as special tokens.",
            tuple(backend.spec.vocab[name] for name in controls),
            fix=Fix(
                "Register them as special tokens, so that a text can hold them.",
                partial(editing.register_as_special, pieces=controls),
            ),
        )
    if names := unregistered(backend):
        # Beside registered ones, an unused name is most likely inherited from another vocabulary.
        matters = not specials or not set(names).isdisjoint(_in_use(backend))
        fix = Fix(f"Register {quoted(names)} as special.", partial(editing.register_as_special, pieces=names))
        yield Finding(
            "special-not-registered",
            "warning" if matters else "note",
            f"The vocabulary has {quoted(names)}, but added_tokens does not. Written in a text, such a token is "
            "treated as ordinary characters, and decoding does not skip it.",
            "Register them with add_special_tokens(), unless text must never produce them.",
            tuple(backend.spec.vocab[name] for name in names),
            own_text(backend, names[0]),
            fix if matters else None,
        )
