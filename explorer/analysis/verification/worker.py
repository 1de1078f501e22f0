"""Runs in workers: one side of a comparison. With `native`, the file's own library gives the ids, if it can be run."""

from array import array
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import cast

import msgspec
from msgspec import structs

from explorer.analysis.pipeline.worker.before_model import stages_before_model
from explorer.analysis.verification.records import Journey, NamedStep, Outcome, StepRole
from explorer.arrays import edges_of
from explorer.errors import ExplorerError
from explorer.tokenizer import components as c
from explorer.tokenizer import patterns
from explorer.tokenizer.backend import Backend, LibraryError, once_per_backend, pre_tokens
from explorer.tokenizer.origin import NativeTokenizer
from explorer.wording import clipped, printable, quote

_SETTINGS_THAT_CHANGE_NO_ID = ("trim_offsets", "vocab", "merges", "dropout")


@once_per_backend
def _native(backend: Backend) -> NativeTokenizer:
    origin = backend.spec.origin
    try:
        return cast(Callable[[], NativeTokenizer], origin.open_native)()
    except (RuntimeError, OSError, ValueError) as error:
        raise ExplorerError(f"{origin.library} refuses this file ({printable(clipped(str(error), 100))}).") from None


def _is_for_native(backend: Backend, text: str) -> bool:
    """That library knows nothing of the tokens that a config adds."""
    origin = backend.spec.origin
    return origin.open_native is not None and not any(token in text for token in origin.config_only)


def _native_ids(backend: Backend, text: str) -> list[int] | None:
    encode = _native(backend).encode
    try:
        return encode(text)
    except MemoryError:
        raise
    except BaseException:  # tiktoken panics when its regex gives up
        return None


def _native_text(backend: Backend, ids: list[int]) -> str:
    decoded = _native(backend).decode(ids)
    # SentencePiece has a sign of its own for the unknown token.
    return decoded.replace(" ⁇ ", backend.spec.unknown_piece or "") if backend.spec.unknown_id in ids else decoded


def _library_ids(backend: Backend, texts: list[str]) -> list[list[int] | None]:
    try:
        ids, lengths = backend.encode_batch(texts)
    except LibraryError:
        return [None] if len(texts) == 1 else [_library_ids(backend, [text])[0] for text in texts]
    flat = ids.tolist()
    return [flat[start:end] for start, end in pairwise(edges_of(lengths).tolist())]


def _library_texts(backend: Backend, sequences: list[list[int]]) -> list[str]:
    try:
        return backend.decode_batch(sequences)
    except LibraryError:
        return (
            ["(the decoder fails)"]
            if len(sequences) == 1
            else [_library_texts(backend, [each])[0] for each in sequences]
        )


def _ids_and_decodings(backend: Backend, texts: list[str], native: bool) -> list[tuple[list[int] | None, str]]:
    own = {text: _native_ids(backend, text) for text in texts if native and _is_for_native(backend, text)}
    others = [text for text in texts if text not in own]
    ids = _library_ids(backend, others)
    found = dict(zip(others, zip(ids, _library_texts(backend, [each or [] for each in ids]), strict=True), strict=True))
    found |= {text: (each, _native_text(backend, each or [])) for text, each in own.items()}
    return [found[text] for text in texts]


def encode_all(backend: Backend, texts: list[str], native: bool) -> list[Outcome]:
    return [
        Outcome(None if ids is None else array("I", ids).tobytes(), None if decoded == text else decoded)
        for text, (ids, decoded) in zip(texts, _ids_and_decodings(backend, texts, native), strict=True)
    ]


def native_ids(backend: Backend, text: str) -> list[int] | None:
    """None where that library has no say, or fails."""
    return _native_ids(backend, text) if _is_for_native(backend, text) else None


def journeys(backend: Backend, texts: list[str], native: bool) -> list[Journey]:
    outcomes = _ids_and_decodings(backend, texts, native)
    return [_journey(backend, text, *outcome, native) for text, outcome in zip(texts, outcomes, strict=True)]


def _journey(backend: Backend, text: str, ids: list[int] | None, decoded: str, native: bool) -> Journey:
    spelling = replace(backend.spec.spelling, prefix="", suffix="", byte_fallback=False)
    as_bytes = replace(spelling, byte_level=False).bytes_of
    pieces = [piece for piece in map(backend.piece, ids or []) if piece]
    journey = Journey([], b"", [], [piece.data for piece in pieces], [piece.raw for piece in pieces], ids, decoded, {})
    with suppress(LibraryError):
        words = list(pre_tokens(backend, text))
        journey = journey._replace(
            added=[
                (backend.added[word.added_id].content, word.starts[0], word.ends[0])
                for word in words
                if word.added_id in backend.added
            ],
            normalized=as_bytes(backend.normalize(text)),
            pre_tokens=[
                spelling.bytes_of(word.text) if word.added_id is None else as_bytes(word.text) for word in words
            ],
            acting=_acting_steps(backend, text),
        )
    if (
        native
        and _is_for_native(backend, text)
        and (own := as_bytes(_native(backend).normalize(text))) != journey.normalized
    ):
        return journey._replace(normalized=own, pre_tokens=[own])
    return journey


def _acting_steps(backend: Backend, text: str) -> dict[str, list[NamedStep]]:
    stages, steps = stages_before_model(backend, text, plain_specials=False), named_steps(backend)
    acting = dict(steps)
    for name in ("normalizer", "pre-tokenizer"):
        changes = [stage.changed for stage in stages if stage.name == name and stage.component]
        # A regex that leaves the text whole has acted too, where the other side's cuts it.
        acting[name] = [
            step for step, changed in zip(steps[name], changes, strict=True) if changed or step.role == "splits"
        ]
    return acting


@once_per_backend
def named_steps(backend: Backend) -> dict[str, list[NamedStep]]:
    spec = backend.spec

    def named(step: c.Component) -> NamedStep:
        settings = msgspec.json.encode([step.type, _settings(step)]).decode()
        label = spec.origin.step_names.get(step) or _label(step)
        return NamedStep(settings, label, _role(step))

    stages = {"normalizer": spec.normalizers, "pre-tokenizer": spec.pre_tokenizers, "decoder": spec.decoders}
    model = [spec.model.type, *(f"{name} {quote(value)}" for name, value in _settings(spec.model).items() if value)]
    return {stage: list(map(named, steps)) for stage, steps in stages.items()} | {
        "model": [NamedStep(each, each) for each in model]
    }


def _label(step: c.Component) -> str:
    match step:
        case c.Split(pattern):
            known = next((name for name, regex in patterns.BY_NAME.items() if regex == pattern.regex), None)
            return f"Split on {f'the {known} regex' if known else quote(pattern.text, 60)}"
        case c.Replace(pattern, content):
            return f"Replace of {quote(pattern.text)} with {quote(content)}"
        case c.Prepend(prefix):
            return f"Prepend of {quote(prefix)}"
        case c.Precompiled():
            return "its own Precompiled table"
    settings = ", ".join(f"{name} {quote(value)}" for name, value in _settings(step).items() if value is not None)
    return f"{step.type} ({settings})" if settings else step.type


def entries(backend: Backend) -> tuple[dict[int, str], list[str]]:
    """Every token under its id, as the file spells it; and the added tokens."""
    added = {token_id: token.content for token_id, token in backend.added.items()}
    return dict(zip(backend.spec.vocab.values(), backend.spec.vocab, strict=True)) | added, list(added.values())


def _role(step: c.Component) -> StepRole:
    match step:
        case c.Prepend():
            return "prepends"
        case c.Replace(c.Pattern(string=" ")):
            return "marks spaces"
    return "splits" if isinstance(step, c.Split) else ""


def _settings(step: c.Component) -> dict[str, object]:
    return {name: value for name, value in structs.asdict(step).items() if name not in _SETTINGS_THAT_CHANGE_NO_ID}
