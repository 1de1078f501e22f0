"""The "model" of a tokenizer.json, with the checks that keep a damaged one from crashing the library."""

from itertools import chain
from typing import Any, get_args

from explorer.errors import ExplorerError
from explorer.tokenizer.components import Id
from explorer.tokenizer.formats.json_file import JsonObject
from explorer.tokenizer.formats.validation import checked, damaged, fits
from explorer.tokenizer.pieces import is_whole_text
from explorer.tokenizer.spec import BPE, MergeTable, Model, Pair, Spec, Unigram, WordPiece
from explorer.wording import quote

# The library frees a Unigram's trie by recursion, one call a byte, and a long piece overflows the stack.
LONGEST_UNIGRAM_PIECE = 2_000

_TYPES: dict[str, type[Model]] = {kind.__name__: kind for kind in get_args(Model)}


def read_model(value: JsonObject) -> Model:
    name = value.get("type") or _type_by_shape(value)
    if not isinstance(name, str) or name not in _TYPES:
        remedy = f"Use one of the library's: {', '.join(_TYPES)}."
        raise ExplorerError(f"This tokenizer's model has the type {quote(name)}.", remedy)
    value = value | {"type": name}
    merges: Any = value.get("merges") if name == "BPE" else None
    if fits(merges, list[str]):  # they are all "a b", or all ["a", "b"]
        value["merges"] = [line.split(" ") for line in merges if not line.startswith("#version")]
    try:
        model = checked(value, _TYPES[name], "model")
    except ExplorerError:
        if isinstance(merges, list) and not fits(value["merges"], list[Pair]):
            _name_faulty_merge(merges)
        name_faulty_piece(value.get("vocab"), is_scored=name == "Unigram")
        raise
    if isinstance(model, BPE):
        _check_merges(Spec(model=model).merges)
    if isinstance(model, Unigram):
        check_unigram(model)
    return model


def _type_by_shape(model: JsonObject) -> str:
    """Older files name no type.

    Where their merges are damaged, the library moves on to the next model that fits and silently gives other ids.
    We report the damage instead.
    """
    if isinstance(model.get("vocab"), list):
        return "Unigram"
    if model.get("merges") is not None or model.get("unk_token") is None:
        return "BPE"
    return "WordPiece" if model.keys() >= set(WordPiece.__struct_fields__) else "WordLevel"


def name_faulty_piece(vocab: object, is_scored: bool) -> None:
    if isinstance(vocab, dict) and not is_scored:
        for piece, token_id in vocab.items():
            if not fits(token_id, Id):
                checked(token_id, Id, f"the id of the piece {quote(piece)}")
    for token_id, entry in enumerate(vocab if isinstance(vocab, list) and is_scored else ()):
        if not fits(entry, tuple[str, object]):
            raise damaged(f"the vocabulary's entry for id {token_id:,} is {quote(entry)}, not a piece and its score")
        if not fits(entry[1], float):
            checked(entry[1], float, f"the score of the piece {quote(entry[0])} (id {token_id:,})")


def _name_faulty_merge(merges: list[Any]) -> None:
    """Messages count merges from 1, as the library does."""
    if fits(merges, list[str]):
        lines = (line for line in merges if not line.startswith("#version"))
        rank, line = next((rank, line) for rank, line in enumerate(lines, 1) if line.count(" ") != 1)
        raise damaged(f"merge {rank:,} is not a pair: {quote(line)} has {line.count(' ')} spaces instead of one")
    spelling = str if isinstance(merges[0], str) else Pair
    rank, merge = next((rank, merge) for rank, merge in enumerate(merges, 1) if not fits(merge, spelling))
    if fits(merge, str | Pair):
        raise damaged(f"merge {rank:,} is {quote(merge)}, spelled unlike merge 1, and a file has only one spelling")
    raise damaged(f"merge {rank:,} is not a pair of pieces: it is {quote(merge)}")


def are_all_pieces(pairs: list[Pair], vocab: dict[str, int]) -> bool:
    """Whether both sides of each merge, and its result, are in the vocabulary."""
    return all(map(vocab.__contains__, chain(chain.from_iterable(pairs), map("".join, pairs))))


def _check_merges(merges: MergeTable) -> None:
    vocab, prefix_bytes = merges.vocab, len(merges.prefix.encode())
    if not prefix_bytes and are_all_pieces(merges.pairs, vocab):
        return  # the usual case, which needs no search for the fault
    for rank, (left, right) in enumerate(merges.pairs, 1):
        if left not in vocab or right not in vocab:
            fault = f"uses {quote(right if left in vocab else left)}, which is not in the vocabulary"
        elif prefix_bytes and not (len(data := right.encode()) >= prefix_bytes and is_whole_text(data[prefix_bytes:])):
            fault = f"has a second piece that does not start with the continuing_subword_prefix {quote(merges.prefix)}"
        elif merges.result(rank) not in vocab:
            fault = f"makes {quote(merges.result(rank))}, which is not in the vocabulary"
        else:
            continue
        raise damaged(f"merge {rank:,} ({quote(left, 20)} + {quote(right, 20)}) {fault}")


def check_unigram(model: Unigram) -> None:
    if model.unk_id is not None and model.unk_id >= len(model.vocab):
        raise damaged(f"model.unk_id is {model.unk_id:,}, but the vocabulary has {len(model.vocab):,} pieces")
    for token_id, (piece, _) in enumerate(model.vocab):
        if len(piece) > LONGEST_UNIGRAM_PIECE:
            raise damaged(
                f"the piece with id {token_id:,} is {len(piece):,} characters long, and Unigram pieces of more than "
                f"{LONGEST_UNIGRAM_PIECE:,} can crash the library"
            )
