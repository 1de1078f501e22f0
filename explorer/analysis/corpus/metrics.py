"""The figures for one tokenizer on one corpus. Each definition here is its tooltip, and its entry in the docs."""

import math
from typing import Literal, NamedTuple, TypedDict

import numpy as np

from explorer.analysis.corpus.counting import RunningCount
from explorer.arrays import Ints
from explorer.corpus.corpus import Corpus

RENYI_ORDER = 2.5
# A stray symbol or a double space should not decide the ranking, but a lost script or lost indentation must.
TOLERATED_CHARS, TOLERATED_WHITESPACE = 0.001, 0.01
_TOLERATED_UNSPACED = 0.05
KEEPING = (
    f"A tokenizer keeps the text if at most {TOLERATED_CHARS:.1%} of the characters are lost, unknown or removed, at "
    f"most {TOLERATED_WHITESPACE:.0%} are destroyed whitespace, and the real tokenizer would not fail."
)
LOSSES = {
    "lost_chars": "lost",
    "unknown_chars": "unknown",
    "removed_chars": "removed",
    "destroyed_whitespace": "whitespace destroyed",
}


class Metric(NamedTuple):
    title: str
    form: Literal["count", "ratio", "share"]
    definition: str


METRICS = {
    "tokens": Metric(
        "Tokens", "count", "The library's count, with no padding, truncation or tokens from the post-processor."
    ),
    "bytes_per_token": Metric(
        "Bytes per token", "ratio", "UTF-8 bytes of the corpus over tokens. Higher is better only if nothing is lost."
    ),
    "loss": Metric("Loss", "share", "Lost, unknown and removed characters and destroyed whitespace, over characters."),
    "fertility": Metric(
        "Fertility", "ratio", "Tokens per word. A word is what lies between spaces, tabs and line ends."
    ),
    "continued_words": Metric(
        "Continued words",
        "share",
        "The share of words in which two or more tokens start, not counting tokens that are only whitespace.",
    ),
    "utilisation": Metric("Utilisation", "share", "Distinct tokens used, over the size of the vocabulary."),
    "renyi_efficiency": Metric(
        "Rényi efficiency",
        "ratio",
        f"The Rényi entropy (α = {RENYI_ORDER}) of the token frequencies, over the log of the number of distinct "
        "tokens used. It is 1 if all are used equally often.",
    ),
    "unknown_rate": Metric("Unknown tokens", "share", "The share of tokens that are the unknown token."),
    "byte_token_rate": Metric(
        "Byte tokens", "share", "The share of tokens that are byte fallbacks, or that hold only part of a character."
    ),
    "lost_chars": Metric("Lost", "count", "Characters dropped or refused for want of a piece."),
    "unknown_chars": Metric("Unknown", "count", "Characters that became the unknown token."),
    "removed_chars": Metric(
        "Removed", "count", "Characters that the normalizer or pre-tokenizer took out, apart from whitespace."
    ),
    "destroyed_whitespace": Metric(
        "Whitespace destroyed",
        "count",
        "Spaces, tabs and line ends that the tokens do not record. Where tokens mark the edges of words, one space "
        "before each word counts as recorded.",
    ),
}


class CorpusFigures(TypedDict):
    """The METRICS, and what goes with them."""

    corpus: str
    tokenizer: str
    documents: int
    chars: int
    bytes: int
    words: int
    tokens: int
    bytes_per_token: float
    loss: float
    fertility: float
    continued_words: float
    utilisation: float
    renyi_efficiency: float
    unknown_rate: float
    byte_token_rate: float
    lost_chars: int
    unknown_chars: int
    removed_chars: int
    destroyed_whitespace: int
    keeps_text: bool
    note: str  # on anything odd
    best: bool  # whether it has the fewest tokens among those that keep the text


def renyi_efficiency(uses: Ints, order: float = RENYI_ORDER) -> float:
    """After Zouhar et al. 2023. Undefined for fewer than two distinct tokens."""
    if len(uses) < 2:
        return math.nan
    entropy = math.log(np.sum((uses / uses.sum()) ** order)) / (1 - order)
    return entropy / math.log(len(uses))


def figures(corpus: Corpus, count: RunningCount) -> CorpusFigures:
    """`best` is left false, since it depends on the other tokenizers."""
    totals, uses, outline = count.totals, count.uses, count.tokenizer.outline
    tokens = int(uses.sum())
    unspaced = _over(totals["unspaced_chars"], totals["chars"])
    words = 0 if unspaced > _TOLERATED_UNSPACED else totals["words"]
    loss = min(_over(sum(totals[name] for name in LOSSES), totals["chars"]), 1.0)
    whitespace = _over(totals["destroyed_whitespace"], totals["chars"])
    fails = bool(outline.failure and totals["lost_chars"])
    notes = [f"The real tokenizer would fail on this corpus: {outline.failure}."] if fails else []
    if unspaced > _TOLERATED_UNSPACED:
        notes.append(
            f"Fertility and continued words are blank: {unspaced:.0%} of the text is in scripts written without spaces."
        )
    return {
        "corpus": corpus.name,
        "tokenizer": count.tokenizer.name,
        "documents": corpus.reading.documents,
        "chars": totals["chars"],
        "bytes": totals["bytes"],
        "words": totals["words"],
        "tokens": tokens,
        "bytes_per_token": _over(totals["bytes"], tokens),
        "loss": loss,
        "fertility": _over(tokens, words),
        "continued_words": _over(totals["continued_words"], words),
        "utilisation": _over(len(uses), outline.vocab_size),
        "renyi_efficiency": renyi_efficiency(uses),
        "unknown_rate": _over(totals["unknown_tokens"], tokens),
        "byte_token_rate": _over(totals["byte_tokens"], tokens),
        "lost_chars": totals["lost_chars"],
        "unknown_chars": totals["unknown_chars"],
        "removed_chars": totals["removed_chars"],
        "destroyed_whitespace": totals["destroyed_whitespace"],
        "keeps_text": loss - whitespace <= TOLERATED_CHARS and whitespace <= TOLERATED_WHITESPACE and not fails,
        "note": " ".join(notes),
        "best": False,
    }


def _over(part: float, whole: float) -> float:
    return part / whole if whole else math.nan
