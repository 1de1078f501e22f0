"""The library's BPE trainer, and the pipelines that it can be given. These functions run in a worker."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from typing import Any, Literal, NamedTuple

import orjson
from tokenizers.trainers import BpeTrainer

from explorer import limits
from explorer.errors import ExplorerError
from explorer.tokenizer.components import sequence_of
from explorer.tokenizer.document import Config
from explorer.tokenizer.engine import build
from explorer.tokenizer.pieces import BYTE_ALPHABET
from explorer.tokenizer.word_patterns import GPT2, GPT2_WITH_MARKS, byte_level, split_on

Alphabet = Literal["bytes", "characters"]
PreTokenizer = Literal["words", "gpt2", "digits", "spaces", "none"]

# Each pattern matches one word. None drops a character, so every trained tokenizer can give its text back.
_WORD: dict[PreTokenizer, str] = {
    "words": GPT2_WITH_MARKS,
    "gpt2": GPT2,
    "digits": GPT2_WITH_MARKS.replace(r" ?\p{N}+", r"\p{N}"),
    "spaces": r" ?\S+|\s+(?!\S)|\s+",
    "none": r"[^\n]+|\n+",
}
_BATCH_CHARS = 5_000


@dataclass(frozen=True)
class Recipe:
    vocab_size: int
    alphabet: Alphabet
    pre_tokenizer: PreTokenizer

    @property
    def pipeline(self) -> Config:
        split = split_on(_WORD[self.pre_tokenizer])
        if self.alphabet == "characters":
            return {"pre_tokenizer": split, "decoder": {"type": "Fuse"}}
        steps = [byte_level(use_regex=True)] if self.pre_tokenizer == "gpt2" else [split, byte_level(use_regex=False)]
        return {"pre_tokenizer": sequence_of("pre_tokenizer", steps), "decoder": byte_level(use_regex=True)}

    @property
    def word_end(self) -> re.Pattern[str]:
        """Places where a word is sure to end, so that the text on each side can be split by itself."""
        return re.compile(r"(?<=[^\n])(?=\n)" if self.pre_tokenizer == "none" else r"(?<=\S)(?=[ \t\n])")


class Learned(NamedTuple):
    file: bytes  # a tokenizer.json
    pieces: list[str]  # in the order of their ids
    merges: list[tuple[int, int]]  # ids, in the order learned


def count_words(text: str, recipe: Recipe) -> Counter[str]:
    """How often each word occurs, in the spelling of pieces. A stretch that repeats is pre-tokenized only once."""
    stretches: Counter[str] = Counter()
    for batch in _batches(text, recipe):
        stretches.update(recipe.word_end.split(batch))
    pre_tokenizer = build(recipe.pipeline).pre_tokenizer
    words: Counter[str] = Counter()
    for stretch, times in stretches.items():
        if len(stretch) > limits.TRAINING_UNSPACED_CHARS:
            raise _too_long("stretch", stretch, limits.TRAINING_UNSPACED_CHARS)
        for word, (start, end) in pre_tokenizer.pre_tokenize_str(stretch):
            if end - start > limits.TRAINING_WORD_CHARS:  # the trainer's time on a word grows with its length squared
                raise _too_long("word", stretch[start:end], limits.TRAINING_WORD_CHARS)
            words[word] += times
    return words


def _too_long(noun: str, text: str, limit: int) -> ExplorerError:
    return ExplorerError(
        f"The {noun} that starts {text[:20]!r} runs on for {len(text):,} characters, and the limit is {limit:,}. "
        "Break it into lines."
    )


def learn(text: str, recipe: Recipe) -> Learned:
    """Run the library's trainer. It merges until the vocabulary is full, or every word is one token."""
    in_bytes = recipe.alphabet == "bytes"
    unknown = None if in_bytes else _unknown_token(text)
    _check_room(recipe, len(BYTE_ALPHABET) if in_bytes else len(set(text)) + 1)
    tokenizer = build(recipe.pipeline | {"model": {"type": "BPE", "vocab": {}, "merges": [], "unk_token": unknown}})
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
    """At these sizes the trainer loses more by sharing out each merge than it gains, and takes others' cores too."""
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
            f'{alphabet_size:,} tokens. Choose a larger size, or the alphabet "{other}".'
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
