"""A worker's job: how the merges and settings of two versions of a tokenizer differ."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple, get_args

import orjson

from explorer.tokenizer.components import Stage, components
from explorer.tokenizer.engine import Engine

_ADDED_FLAGS = ("special", "normalized", "lstrip", "rstrip", "single_word")
_MOST_VALUE_CHARS = 300


class MergeChange(NamedTuple):
    change: str  # added, removed or moved
    left: str
    right: str
    old_rank: int | None
    new_rank: int | None


class SettingChange(NamedTuple):
    setting: str
    old: str
    new: str


def recipe(engine: Engine) -> bytes:
    """All but the vocabulary, as bytes, which pass through the caller to the other version's worker at no cost."""
    return orjson.dumps(_recipe(engine))


def _recipe(engine: Engine) -> dict[str, Any]:
    model = engine.model
    return {
        "merges": model.get("merges", []),
        "scores": dict(model["vocab"]) if model["type"] == "Unigram" else {},
        "added": {
            each.content: [flag for flag in _ADDED_FLAGS if getattr(each, flag)] for each in engine.added.values()
        },
        "settings": dict(_settings(engine)),
    }


def _settings(engine: Engine) -> Iterator[tuple[str, Any]]:
    """Each setting under a name that stays the same when a component is put in before it."""
    yield from _leaves("model", {key: value for key, value in engine.model.items() if key not in ("vocab", "merges")})
    for stage in get_args(Stage):
        steps, seen = components(engine.config, stage), Counter[str]()
        yield stage, ", ".join(step["type"] for step in steps) or None
        for step in steps:
            seen[step["type"]] += 1
            name = step["type"] + (f" {seen[step['type']]}" if seen[step["type"]] > 1 else "")
            yield from _leaves(f"{stage}.{name}", {key: value for key, value in step.items() if key != "type"})
    for key in ("truncation", "padding"):
        yield from _leaves(key, engine.config[key])


def _leaves(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves(f"{name}.{key}", inner)
    else:
        yield name, value


def changes_since(engine: Engine, old_recipe: bytes) -> tuple[list[tuple[Any, ...]], list[SettingChange]]:
    old, new = orjson.loads(old_recipe), orjson.loads(recipe(engine))
    values = [
        (name, old["settings"].get(name), new["settings"].get(name)) for name in old["settings"] | new["settings"]
    ]
    values += [
        (f"added token {content}", old["added"].get(content), new["added"].get(content))
        for content in old["added"] | new["added"]
        # A piece of the model can be registered, or cease to be. Other tokens that come or go are listed as tokens.
        if content in engine.vocab or (content in old["added"] and content in new["added"])
    ]
    settings = [SettingChange(name, _shown(was), _shown(now)) for name, was, now in values if was != now]
    if rescored := sum(new["scores"].get(piece, score) != score for piece, score in old["scores"].items()):
        settings.append(SettingChange("model.scores", "", f"{rescored:,} changed"))
    return list(_merge_changes(old["merges"], new["merges"])), settings


def _shown(value: Any) -> str:
    text = "none" if value is None else value if isinstance(value, str) and value else orjson.dumps(value).decode()
    return text if len(text) <= _MOST_VALUE_CHARS else f"{text[:_MOST_VALUE_CHARS]}… ({len(text):,} characters)"


def _merge_changes(old: list[list[str]], new: list[list[str]]) -> Iterator[tuple[Any, ...]]:
    """Rows of `MergeChange`, as plain tuples, which cross between processes faster."""
    was, now = ({(left, right): rank for rank, (left, right) in enumerate(merges, 1)} for merges in (old, new))
    yield from (("removed", *pair, rank, None) for pair, rank in was.items() if pair not in now)
    yield from (("added", *pair, None, rank) for pair, rank in now.items() if pair not in was)
    # A merge whose rank only shifted, because others came or went, works as before.
    kept = sorted((pair for pair in was if pair in now), key=was.__getitem__)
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
