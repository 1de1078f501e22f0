"""The library's BPE trainer."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from typing import Any, NamedTuple

import orjson
from tokenizers.trainers import BpeTrainer

from explorer import limits
from explorer.errors import ExplorerError
from explorer.tokenizer.backend.library import build
from explorer.tokenizer.pieces import BYTE_ALPHABET
from explorer.tokenizer.recipe import Recipe
from explorer.tokenizer.spec import BPE

_BATCH_CHARS = 5_000


class Learned(NamedTuple):
    file: bytes  # a tokenizer.json
    pieces: list[str]  # in the order of their ids
    merges: list[tuple[int, int]]  # ids, in the order learned


def count_words(text: str, recipe: Recipe) -> Counter[str]:
    """How often each word occurs, in the spelling of pieces. A chunk that repeats is pre-tokenized only once."""
    chunks: Counter[str] = Counter()
    for batch in _batches(text, recipe):
        chunks.update(recipe.word_end.split(batch))
    pre_tokenizer = build(recipe.pipeline).pre_tokenizer
    words: Counter[str] = Counter()
    for chunk, times in chunks.items():
        if len(chunk) > limits.TRAINING_UNSPACED_CHARS:
            raise _too_long("run of text", chunk, limits.TRAINING_UNSPACED_CHARS)
        for word, (start, end) in pre_tokenizer.pre_tokenize_str(chunk):
            if end - start > limits.TRAINING_WORD_CHARS:  # the trainer's time on a word grows with its length squared
                raise _too_long("word", chunk[start:end], limits.TRAINING_WORD_CHARS)
            words[word] += times
    return words


def _too_long(noun: str, text: str, limit: int) -> ExplorerError:
    what = f"The {noun} that starts {text[:20]!r}"
    return limits.over_limit(what, limit, "characters", "Break it into lines.", len(text))


def learn(text: str, recipe: Recipe) -> Learned:
    """Run the library's trainer. It merges until the vocabulary is full, or every word is one token."""
    in_bytes = recipe.alphabet == "bytes"
    unknown = None if in_bytes else _unknown_token(text)
    _check_room(recipe, len(BYTE_ALPHABET) if in_bytes else len(set(text)) + 1)
    tokenizer = build(replace(recipe.pipeline, model=BPE(vocab={}, merges=[], unk_token=unknown)))
    trainer: Any = BpeTrainer(
        vocab_size=recipe.vocab_size,
        initial_alphabet=list(BYTE_ALPHABET) if in_bytes else [],
        special_tokens=[unknown] if unknown else [],
        show_progress=False,
    )
    with _one_thread():
        tokenizer.train_from_iterator(_batches(text, recipe), trainer)
    file = tokenizer.to_str(pretty=True).encode()
    model = orjson.loads(file)["model"]
    vocab = model["vocab"]
    return Learned(file, sorted(vocab, key=vocab.get), [(vocab[left], vocab[right]) for left, right in model["merges"]])


@contextmanager
def _one_thread() -> Iterator[None]:
    """Sharing out each merge gains nothing on words, loses a fifth on whole lines, and takes others' cores too."""
    earlier = os.environ.get("TOKENIZERS_PARALLELISM", "true")
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    try:
        yield
    finally:
        os.environ["TOKENIZERS_PARALLELISM"] = earlier


def _check_room(recipe: Recipe, alphabet_size: int) -> None:
    if recipe.vocab_size < alphabet_size:
        other = "characters" if recipe.alphabet == "bytes" else "bytes"
        raise ExplorerError(
            f"A vocabulary of {recipe.vocab_size:,} is too small: the alphabet of {recipe.alphabet} alone takes "
            f"{alphabet_size:,} tokens.",
            f'Choose a larger size, or the alphabet "{other}".',
        )


def _unknown_token(text: str) -> str:
    """A name that the corpus does not hold. Some corpora are full of `<unk>`, which merges would then spell."""
    taken = set(re.findall(r"<unk\d*>", text))
    return next(name for number in count() if (name := f"<unk{number or ''}>") not in taken)


def _batches(text: str, recipe: Recipe) -> Iterator[str]:
    """The text in short parts, since the library needs some hundred bytes of memory for each one in a part."""
    start = 0
    while cut := recipe.word_end.search(text, start + _BATCH_CHARS):
        yield text[start : cut.start()]
        start = cut.start()
    yield text[start:]
