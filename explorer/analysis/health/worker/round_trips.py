"""Which kinds of text come back unchanged from encoding and decoding."""

from collections.abc import Iterator
from typing import NamedTuple

from explorer.analysis.decoding.worker import compare_decoded
from explorer.analysis.health.finding import Finding
from explorer.analysis.health.worker.samples import has_pieces_for, own_digits, own_scripts, own_words
from explorer.analysis.vocabulary.worker.table import token_table
from explorer.tokenizer.backend import Backend, align, once_per_backend
from explorer.wording import listed, quote

# Each sample departs from the plain one in one way only.
_PLAIN = "the quick brown fox, they say, jumps over a lazy dog."
_SAMPLES = {
    "plain": {"plain": _PLAIN},
    "case": {"case": "Alice met NASA"},
    "accents": {"accents": "café naïve señor über"},
    "symbols": {"symbols": "pay $1234567890 or 5% {a+b} #c"},
    "newlines": {"newlines": "one\ntwo\n\nthree"},
    "indentation": {"indentation": "a    b\tc"},
    "emoji": {"emoji": "a 🍓 b 🦊"},
    "scripts": {
        "Cyrillic": "привет мир",
        "Greek": "καλη μερα",
        "Arabic": "مرحبا بالعالم",
        "Hebrew": "שלום עולם",
        "Devanagari": "नमस्ते दुनिया",
        "Thai": "สวัสดี",
        "Chinese": "你好世界",
        "Japanese": "こんにちは",
        "Korean": "안녕하세요",
    },
}
_REMEDIES = {
    "added tokens": "turn off lstrip and rstrip",
    "normalizer": "change the normalizer",
    "pre-tokenizer": "use a pre-tokenizer that keeps whitespace, such as ByteLevel",
    "model": "train on such text, or use byte-level pieces or byte fallback",
    "decoder": "change the decoder",
}


class _Loss(NamedTuple):
    text: str
    decoded: str
    stages: list[str]


@once_per_backend
def _samples(backend: Backend) -> dict[str, dict[str, str]]:
    """In English if it can spell that, or else in its own script. None suits a tokenizer for proteins or music."""
    if has_pieces_for(backend, _PLAIN):
        return _SAMPLES
    script = next(iter(own_scripts(backend)), None)
    words = own_words(backend, script) if script else []
    has_spaces = token_table(backend).starts_word.any()
    if not words or (script == "Latin" and not (has_spaces and len(words) > 1 and has_pieces_for(backend, words[0]))):
        return {}
    first, last = words[0], words[-1]
    own = {
        "plain": " ".join([*words, first]),
        "symbols": " ".join([first, *own_digits(backend), last]),
        "newlines": f"{first}\n{last}\n\n{first}",
        "indentation": f"{first}    {last}\t{first}",
        "emoji": f"{first} 🍓 {last}",
    }
    return {kind: {kind: text} for kind, text in own.items()} | {"scripts": _SAMPLES["scripts"]}


@once_per_backend
def _losses(backend: Backend) -> dict[str, dict[str, _Loss]]:
    """For each kind of text that was tried, the samples that changed."""
    losses: dict[str, dict[str, _Loss]] = {}
    for kind, samples in _samples(backend).items():
        losses[kind] = {name: loss for name, text in samples.items() if (loss := _loss(backend, text))}
        if losses["plain"]:  # every other kind would fail for the same reason
            break
    return losses


def _loss(backend: Backend, text: str) -> _Loss | None:
    diff = list(compare_decoded(backend, text, align(backend, text)).diff)
    # Many pipelines put a space before or after every text, which says nothing about its kind.
    for edge in (0, -1):
        if diff and not diff[edge].original and diff[edge].decoded == " ":
            del diff[edge]
    stages = list(dict.fromkeys(part.stage for part in diff if part.stage))
    return _Loss(text, "".join(part.decoded for part in diff), stages) if stages else None


def not_tried(backend: Backend) -> str | None:
    samples, tried = _samples(backend), _losses(backend)
    if not samples:
        return "round trips, since it does not seem to be meant for prose"
    if len(tried) < len(samples):
        return "round trips of other than plain text, since even that changes"
    if samples is not _SAMPLES:
        return "round trips of English and of case and accents, since it was tried on words of its own"
    return None


def survivals(backend: Backend) -> dict[str, bool]:
    return {kind: not lost for kind, lost in _losses(backend).items()}


def check_round_trips(backend: Backend) -> Iterator[Finding]:
    for kind, lost in _losses(backend).items():
        if not lost:
            continue
        first = next(iter(lost.values()))
        stages = list(dict.fromkeys(stage for loss in lost.values() for stage in loss.stages))
        scope = f"Text changes in {listed(lost)}. " if kind == "scripts" else ""
        yield Finding(
            f"round-trip-{kind}",
            "note",
            f"{scope}{quote(first.text, 60)} comes back as {quote(first.decoded, 60)}, because of the "
            f"{' and the '.join(stages)}.",
            f"This is often meant. If it matters to you, {'; '.join(_REMEDIES[stage] for stage in stages)}.",
            example="\n".join(loss.text for loss in lost.values()),
        )
