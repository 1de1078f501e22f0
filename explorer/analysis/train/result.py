"""Train a BPE tokenizer with the library, and keep what happened at each step."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import NamedTuple, get_args

from explorer import limits
from explorer.analysis.tables import DataFrame, data_frame
from explorer.analysis.text import check_text
from explorer.analysis.train.records import Counts, SampleToken
from explorer.analysis.train.worker import count_words, learn
from explorer.analysis.train.worker.pairs import replay
from explorer.analysis.train.worker.sample import sample_tokens
from explorer.corpus import Reading
from explorer.corpus.folders import is_meant_as_path
from explorer.corpus.joining import Joined, joined
from explorer.display import Displayable
from explorer.errors import ExplorerError
from explorer.tokenizer.files import ModelFiles
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.pieces import readable, utf8
from explorer.tokenizer.pools import run_isolated
from explorer.tokenizer.recipe import Alphabet, Recipe, WordRule
from explorer.workers.worker import Budget

TrainingProgress = Callable[[float, str], object]  # the share of the work that is done, and what is being done now

_OPENING_CHARS = 100
_LARGE_BYTES = 200_000


class PairCount(NamedTuple):
    left: str
    right: str
    count: int  # type: ignore[assignment]  # hides tuple.count


@dataclass(frozen=True)
class TrainingStep:
    """One merge. Pieces are spelled as in the file."""

    number: int
    left: str
    right: str
    piece: str
    text: str  # what the new piece means
    count: int  # how often the pair stood in the corpus; `a a` stands twice in `aaa`
    tokens: int  # the length of the corpus afterwards
    top_pairs: tuple[PairCount, ...]  # the commonest pairs just before, this one first


@dataclass(frozen=True, eq=False, repr=False)
class Training(Displayable, view="training:training_html"):
    tokenizer: Tokenizer  # `tokenizer.data` is its tokenizer.json
    recipe: Recipe
    corpus_bytes: int
    pieces: list[str]  # in the order of their ids: the alphabet, then one for each merge
    counts: Counts
    sample: str = ""
    sample_tokens: tuple[SampleToken, ...] = ()
    read: Reading | None = None  # what was read and skipped, unless the text was given as a string

    def __repr__(self) -> str:
        first, last = self.counts.tokens[[0, -1]]
        result = f"Training of {len(self.counts.top):,} merges, which take the corpus from {first:,} to {last:,} tokens"
        return f"<{result}. {self.read}>" if self.read else f"<{result}>"

    @property
    def alphabet_size(self) -> int:
        return len(self.pieces) - len(self.counts.top)

    @cached_property
    def texts(self) -> list[str]:
        """What each piece means."""
        return [readable(self.tokenizer.outline.spelling.bytes_of(piece)) for piece in self.pieces]

    @cached_property
    def steps(self) -> tuple[TrainingStep, ...]:
        steps = []
        for index, (rows, tokens) in enumerate(zip(self.counts.top.tolist(), self.counts.tokens[1:], strict=True)):
            top = tuple(PairCount(self.pieces[left], self.pieces[right], count) for left, right, count in rows if count)
            left, right, count = top[0]
            text = self.texts[self.alphabet_size + index]
            steps.append(TrainingStep(index + 1, left, right, left + right, text, count, int(tokens), top))
        return tuple(steps)

    @property
    def merges(self) -> DataFrame:
        """One row a step."""
        columns = ["number", "left", "right", "piece", "text", "count", "tokens"]
        table = data_frame([vars(step) for step in self.steps], columns=columns)
        return table.assign(bytes_per_token=self.corpus_bytes / table["tokens"])

    def with_sample(self, sample: str) -> Training:
        """The same training, followed on another sample text. Only the beginning of a long one is used."""
        check_text(sample)
        sample = sample[: limits.TRAINING_SAMPLE_CHARS]
        tokens = self.tokenizer.run(sample_tokens, sample, chars=len(sample))
        return replace(self, sample=sample, sample_tokens=tuple(tokens))


def opening(text: str) -> str:
    """The first line or two of a corpus, ending at a word's end if it has one."""
    start = "\n".join(text.lstrip()[:_OPENING_CHARS].split("\n")[:2])
    return (start.rsplit(" ", 1)[0] if len(start) == _OPENING_CHARS else start).rstrip()


def train(
    text: object,
    vocab_size: int,
    *,
    alphabet: Alphabet = "bytes",
    pre_tokenizer: WordRule = "words",
    column: str | None = None,
    whole_files: bool = False,
    sample: str | None = None,
    name: str = "trained",
    progress: TrainingProgress = lambda share, doing: None,
) -> Training:
    """Learn BPE merges, until the vocabulary has `vocab_size` tokens or every word is one token.

    `text` is the text itself, or any corpus that `measure` takes; a string that names a file is that file.
    `pre_tokenizer` sets the words, which no merge crosses: "gpt2" cuts as GPT-2 does, "words" is the same but keeps
    combining marks with their letters, "digits" also sets each digit apart, "spaces" cuts only before whitespace, and
    "none" only at line ends. `sample` is the text that the display colours at each step; by default, the beginning
    of the corpus.
    """
    recipe = _checked_recipe(vocab_size, alphabet, pre_tokenizer)
    if isinstance(text, str) and not is_meant_as_path(text):
        corpus = Joined(text)
    else:
        corpus = joined(text, column, whole_files, check_size)
    return replace(train_on_text(corpus.text, recipe, sample, name, progress), read=corpus.reading)


def train_on_text(
    text: str,
    recipe: Recipe,
    sample: str | None = None,
    name: str = "trained",
    progress: TrainingProgress = lambda share, doing: None,
) -> Training:
    """The app uses this, since what a visitor types must never be taken for a path on the server."""
    if not text:
        raise ExplorerError("The corpus is empty.", "Give BPE some text to learn from.")
    check_size(size := len(utf8(text)))
    budget = Budget(seconds=10 + 30 * size / limits.MB, memory=400 * limits.MB + 200 * size)
    # Jobs of one name queue for the same workers, and a lesson must not wait for someone's long run.
    task = "Training" if size < _LARGE_BYTES else "Training on this large corpus"

    progress(0.0, "Counting the words")
    word_counts = run_isolated(task, budget, count_words, text, recipe)
    progress(0.2, f"Learning merges from {len(word_counts):,} different words")
    learned = run_isolated(task, budget, learn, text, recipe)
    progress(0.6, f"Counting the pairs at each of {len(learned.merges):,} merges")
    counts = run_isolated(task, budget, replay, word_counts, learned.pieces, learned.merges)
    progress(0.9, "Loading the new tokenizer")
    training = Training(Tokenizer.from_files(ModelFiles(learned.file), name), recipe, size, learned.pieces, counts)
    training = training.with_sample(opening(text) if sample is None else sample)
    progress(1.0, "Done")
    return training


def check_size(size: int) -> None:
    if size > limits.TRAINING_BYTES:
        raise limits.over_limit("For training, this corpus", limits.TRAINING_BYTES, "bytes", "Use a part of it.")


def _checked_recipe(vocab_size: object, alphabet: Alphabet, pre_tokenizer: WordRule) -> Recipe:
    if not isinstance(vocab_size, Integral) or not 0 < int(vocab_size) <= limits.TRAINING_VOCABULARY:
        raise ExplorerError(f"The vocabulary size must be a whole number from 1 to {limits.TRAINING_VOCABULARY:,}.")
    for setting, value, choices in (("alphabet", alphabet, Alphabet), ("pre-tokenizer", pre_tokenizer, WordRule)):
        if value not in get_args(choices):
            raise ExplorerError(f"There is no {setting} {value!r}.", f"Choose from {', '.join(get_args(choices))}.")
    return Recipe(int(vocab_size), alphabet, pre_tokenizer)
