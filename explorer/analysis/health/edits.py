"""The changes that repairs are made of. An edit crosses between processes, so each is a partial of a function here."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

from explorer.analysis.health.finding import Edit
from explorer.tokenizer.document import Config
from explorer.tokenizer.engine import Engine

_PLAIN_MATCHING = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], False)


def setting(*path: str, to: Any) -> Edit:
    return partial(_set, path, to)


def new_pieces(pieces: Sequence[str]) -> Edit:
    return partial(_append, pieces)


def unknown_token(piece: str) -> Edit:
    return partial(_use_as_unknown, piece)


def special_tokens(pieces: Sequence[str]) -> Edit:
    return partial(_register, pieces)


def matched_before_normalizing(contents: Collection[str]) -> Edit:
    return partial(_turn_off, ["normalized"], contents)


def without_stripping(contents: Collection[str]) -> Edit:
    return partial(_turn_off, ["lstrip", "rstrip"], contents)


def _set(path: tuple[str, ...], value: Any, _: Engine, config: Config) -> None:
    for key in path[:-1]:
        config = config[key]
        if config is None:  # another repair has removed this part
            return
    config[path[-1]] = value


def _append(pieces: Sequence[str], engine: Engine, config: Config) -> None:
    """The library numbers added tokens from the end of the vocabulary, so they are moved into it first."""
    vocab = config["model"]["vocab"]
    pinned = {token.content: token_id for token_id, token in sorted(engine.added.items())}
    if isinstance(vocab, dict):
        vocab |= pinned
        missing = [piece for piece in pieces if piece not in vocab]
        vocab |= {piece: number for number, piece in enumerate(missing, max(vocab.values(), default=-1) + 1)}
    else:
        present, lowest = {piece for piece, _ in vocab}, min((score for _, score in vocab), default=0.0)
        vocab += [[piece, lowest] for piece in dict.fromkeys([*pinned, *pieces]) if piece not in present]
    write_library_ids(engine, config)


def _use_as_unknown(piece: str, engine: Engine, config: Config) -> None:
    _append([piece], engine, config)
    if config["model"]["type"] == "Unigram":
        config["model"]["unk_id"] = _id_in(config, piece)
    else:
        config["model"]["unk_token"] = piece


def _id_in(config: Config, piece: str) -> int:
    vocab = config["model"]["vocab"]
    return int(vocab[piece]) if isinstance(vocab, dict) else [each for each, _ in vocab].index(piece)


def _register(pieces: Sequence[str], engine: Engine, config: Config) -> None:
    config["added_tokens"] += [
        {"id": engine.vocab[piece], "content": piece, **_PLAIN_MATCHING, "special": True} for piece in pieces
    ]


def _turn_off(flags: Sequence[str], contents: Collection[str], _: Engine, config: Config) -> None:
    for token in config["added_tokens"]:
        if token["content"] in contents:
            token |= dict.fromkeys(flags, False)


def write_library_ids(engine: Engine, config: Config) -> None:
    for token in config["added_tokens"]:
        if token["content"]:
            token["id"] = engine.library.token_to_id(token["content"])


def drop_empty_added_tokens(_: Engine, config: Config) -> None:
    config["added_tokens"] = [token for token in config["added_tokens"] if token["content"]]


def drop_duplicate_merges(_: Engine, config: Config) -> None:
    """The last copy of a pair is the one that counts, so it is the one that stays."""
    from_the_end = dict.fromkeys(map(tuple, reversed(config["model"]["merges"])))
    config["model"]["merges"] = list(reversed(from_the_end))
