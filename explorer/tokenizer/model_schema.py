"""Format 1.0's four models.

Vocabularies are large, so each check first runs over the whole list at C speed, and walks it only to name a fault.
"""

from itertools import chain
from operator import itemgetter
from typing import Any

from explorer.errors import ExplorerError
from explorer.tokenizer.document import Config
from explorer.tokenizer.settings import (
    LARGEST_ID,
    Damage,
    Default,
    Fields,
    any_list,
    any_object,
    count,
    expect,
    flag,
    quote,
    read_fields,
    text,
    token_id,
)

# The library frees a Unigram's trie by recursion, one call a byte, and a long piece overflows the stack.
LONGEST_UNIGRAM_PIECE = 2_000


def _ids_by_piece(value: Any, place: str) -> Any:
    ids = any_object(value, place).values()
    if ids and (set(map(type, ids)) != {int} or min(ids) < 0 or max(ids) > LARGEST_ID):
        for piece, number in value.items():
            token_id(number, f"the id of the piece {quote(piece)}")
    return value


def _all_pairs(entries: list[Any]) -> bool:
    return set(map(type, entries)) <= {list} and set(map(len, entries)) <= {2}


def _scored_pieces(value: Any, place: str) -> Any:
    entries = any_list(value, place)
    if (
        _all_pairs(entries)
        and set(map(type, pieces := list(map(itemgetter(0), entries)))) <= {str}
        and set(map(type, map(itemgetter(1), entries))) <= {float}
        and max(map(len, pieces), default=0) <= LONGEST_UNIGRAM_PIECE
    ):
        return entries
    return [_scored_piece(entry, number) for number, entry in enumerate(entries)]


def _scored_piece(entry: Any, number: int) -> list[Any]:
    if not _all_pairs([entry]) or type(entry[0]) is not str:
        raise Damage(f"the vocabulary's entry for id {number:,} is {quote(entry)}, not a piece and its score")
    piece, score = entry
    if type(score) not in (int, float):
        raise Damage(f"the score of the piece {quote(piece)} (id {number:,}) is {quote(score)}, not a number")
    if len(piece) > LONGEST_UNIGRAM_PIECE:
        raise Damage(
            f"the piece with id {number:,} is {len(piece):,} characters long, and Unigram pieces of more than "
            f"{LONGEST_UNIGRAM_PIECE:,} can crash the library"
        )
    return [piece, float(score)]


def _merges(value: Any, place: str) -> list[list[str]]:
    """Merges are all "a b" or all ["a", "b"]. Messages count them from 1, as the library does."""
    merges = any_list(value, place)
    if set(map(type, merges)) == {str}:
        lines = [line for line in merges if not line.startswith("#version")] if "#v" in "".join(merges) else merges
        pairs = [line.split(" ") for line in lines]
        if set(map(len, pairs)) <= {2}:
            return pairs
        number, line = next((n, line) for n, line in enumerate(lines, 1) if line.count(" ") != 1)
        raise Damage(f"merge {number:,} is not a pair: {quote(line)} has {line.count(' ')} spaces instead of one")
    if _all_pairs(merges) and set(map(type, chain.from_iterable(merges))) <= {str}:
        return list(merges)
    number, merge = next((n, merge) for n, merge in enumerate(merges, 1) if not _is_like(merge, merges[0]))
    if _is_like(merge, merge):
        raise Damage(f"merge {number:,} is {quote(merge)}, spelled unlike merge 1, and a file has only one spelling")
    raise Damage(f"merge {number:,} is not a pair of pieces: it is {quote(merge)}")


def _is_like(merge: Any, first: Any) -> bool:
    is_merge = type(merge) is str or (type(merge) is list and list(map(type, merge)) == [str, str])
    return is_merge and type(merge) is type(first)


def _check_merges(model: Config) -> None:
    """Both sides of each merge and its result must be pieces. The library can crash when they are not."""
    vocab, prefix = model["vocab"], model["continuing_subword_prefix"] or ""
    if not prefix and all(
        left in vocab and right in vocab and left + right in vocab for left, right in model["merges"]
    ):
        return
    prefix_bytes = len(prefix.encode())
    for number, (left, right) in enumerate(model["merges"], 1):
        if left not in vocab or right not in vocab:
            cause = f"uses {quote(right if left in vocab else left)}, which is not in the vocabulary"
        elif (rest := _without_first_bytes(right, prefix_bytes)) is None:
            cause = f"has a second piece that does not start with the continuing_subword_prefix {quote(prefix)}"
        elif left + rest not in vocab:
            cause = f"makes {quote(left + rest)}, which is not in the vocabulary"
        else:
            continue
        raise Damage(f"merge {number:,} ({quote(left, 20)} + {quote(right, 20)}) {cause}")


def _without_first_bytes(piece: str, number: int) -> str | None:
    """The library cuts off as many bytes as the prefix has, without looking at what they are."""
    encoded = piece.encode()
    try:
        return encoded[number:].decode() if len(encoded) >= number else None
    except UnicodeDecodeError:
        return None


_probability = expect("a number from 0 to 1", lambda value: type(value) in (int, float) and 0 <= value <= 1)

MODELS: dict[str, Fields] = {
    "BPE": {
        "dropout": Default(_probability),
        "unk_token": Default(text),
        "continuing_subword_prefix": Default(text),
        "end_of_word_suffix": Default(text),
        "fuse_unk": Default(flag, False),
        "byte_fallback": Default(flag, False),
        "ignore_merges": Default(flag, False),
        "vocab": _ids_by_piece,
        "merges": _merges,
    },
    "WordPiece": {
        "unk_token": text,
        "continuing_subword_prefix": text,
        "max_input_chars_per_word": count,
        "vocab": _ids_by_piece,
    },
    "WordLevel": {"vocab": _ids_by_piece, "unk_token": text},
    "Unigram": {"unk_id": Default(count), "vocab": _scored_pieces, "byte_fallback": Default(flag, False)},
}


def read_model(value: Any) -> Config:
    kind = any_object(value, "model").get("type") or _type_by_shape(value)
    if type(kind) is not str or kind not in MODELS:
        raise ExplorerError(
            f"This tokenizer's model has the type {quote(kind)}. Use one of the library's: {', '.join(MODELS)}."
        )
    model = {"type": kind, **read_fields(value, MODELS[kind], "model")}
    if kind == "BPE":
        _check_merges(model)
    if kind == "Unigram" and model["unk_id"] is not None and model["unk_id"] >= len(model["vocab"]):
        raise Damage(f"model.unk_id is {model['unk_id']:,}, but the vocabulary has {len(model['vocab']):,} pieces")
    return model


def _type_by_shape(model: Config) -> str:
    """Older files name no type.

    Where their merges are damaged, the library moves on to the next model that fits and silently gives other ids.
    We report the damage instead.
    """
    if type(model.get("vocab")) is list:
        return "Unigram"
    if model.get("merges") is not None or model.get("unk_token") is None:
        return "BPE"
    return "WordPiece" if model.keys() >= MODELS["WordPiece"].keys() else "WordLevel"
