"""How the merges and settings of two versions of a tokenizer differ."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator

import msgspec
import orjson
from msgspec import Struct, structs

from explorer.analysis.overlap.records import MergeChange, SettingChange
from explorer.tokenizer.backend import Backend
from explorer.tokenizer.spec import Spec, Unigram

_ADDED_FLAGS = ("special", "normalized", "lstrip", "rstrip", "single_word")
_MOST_VALUE_CHARS = 300


class _Version(Struct):
    """All but the vocabulary."""

    ranks: list[tuple[str, str, int]]  # of the merges in force
    scores: dict[str, float]
    added: dict[str, list[str]]  # each added token's flags
    settings: dict[str, object]


def all_but_vocabulary(backend: Backend) -> bytes:
    """As bytes, which pass through the caller to the other version's worker at no cost."""
    model, merges = backend.spec.model, backend.spec.merges
    version = _Version(
        [(*merges.pair(rank), rank) for rank in merges.in_force],
        dict(model.vocab) if isinstance(model, Unigram) else {},
        {each.content: [flag for flag in _ADDED_FLAGS if getattr(each, flag)] for each in backend.added.values()},
        dict(_settings(backend.spec)),
    )
    return msgspec.json.encode(version)


def _settings(spec: Spec) -> Iterator[tuple[str, object]]:
    """Each setting under a name that stays the same when a component is put in before it."""
    yield "model.type", spec.model.type
    model = structs.asdict(spec.model)
    yield from ((f"model.{key}", value) for key, value in model.items() if key not in ("vocab", "merges"))
    for stage, steps in spec.stages.items():
        seen = Counter[str]()
        yield stage, ", ".join(step.type for step in steps) or None
        for step in steps:
            seen[step.type] += 1
            name = f"{step.type} {seen[step.type]}" if seen[step.type] > 1 else step.type
            yield from _leaves(f"{stage}.{name}", msgspec.to_builtins(structs.asdict(step)))
    yield from _leaves("truncation", msgspec.to_builtins(spec.truncation))
    yield from _leaves("padding", msgspec.to_builtins(spec.padding))


def _leaves(name: str, value: object) -> Iterator[tuple[str, object]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(f"{name}.{key}", inner)
    else:
        yield name, value


def changes_since(backend: Backend, old_version: bytes) -> tuple[list[MergeChange], list[SettingChange]]:
    old, new = (msgspec.json.decode(each, type=_Version) for each in (old_version, all_but_vocabulary(backend)))
    values = [(name, old.settings.get(name), new.settings.get(name)) for name in old.settings | new.settings]
    values += [
        (f"added token {content}", old.added.get(content), new.added.get(content))
        for content in old.added | new.added
        # A piece of the model can be registered, or cease to be. Other tokens that come or go are listed as tokens.
        if backend.is_in_model(content) or (content in old.added and content in new.added)
    ]
    settings = [SettingChange(name, _shown(was), _shown(now)) for name, was, now in values if was != now]
    if rescored := sum(new.scores.get(piece, score) != score for piece, score in old.scores.items()):
        settings.append(SettingChange("model.scores", "", f"{rescored:,} changed"))
    return list(_merge_changes(old, new)), settings


def _shown(value: object) -> str:
    text = "none" if value is None else value if isinstance(value, str) and value else orjson.dumps(value).decode()
    return text if len(text) <= _MOST_VALUE_CHARS else f"{text[:_MOST_VALUE_CHARS]}… ({len(text):,} characters)"


def _merge_changes(old: _Version, new: _Version) -> Iterator[MergeChange]:
    was, now = ({(left, right): rank for left, right, rank in version.ranks} for version in (old, new))
    yield from (("removed", *pair, rank, None) for pair, rank in was.items() if pair not in now)
    yield from (("added", *pair, None, rank) for pair, rank in now.items() if pair not in was)
    # A merge whose rank only shifted, because others came or went, works as before.
    kept = [pair for pair in was if pair in now]
    in_order = _longest_rising([now[pair] for pair in kept])
    yield from (("moved", *pair, was[pair], now[pair]) for pair in kept if now[pair] not in in_order)


def _longest_rising(ranks: list[int]) -> set[int]:
    """The most ranks that are already in order, by patience sorting."""
    tops: list[int] = []
    before: dict[int, int | None] = {}
    for rank in ranks:
        pile = bisect_left(tops, rank)
        before[rank] = tops[pile - 1] if pile else None
        tops[pile : pile + 1] = [rank]
    rising, last = set(), tops[-1] if tops else None
    while last is not None:
        rising.add(last)
        last = before[last]
    return rising
