"""What the same content costs in different languages."""

import math
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TypedDict

from explorer.analysis.corpus.measurement import Measurement
from explorer.analysis.corpus.measuring import Progress, measure
from explorer.analysis.corpus.metrics import CorpusFigures
from explorer.analysis.tables import DataFrame, data_frame
from explorer.corpus import Texts
from explorer.display import Displayable
from explorer.errors import ExplorerError
from explorer.paths import FIXTURES
from explorer.tokenizer.loading import Source

# As in Petrov et al. 2023: past this, a low count only shows how much of the text is gone.
MOST_LOSS = 0.1
PREMIUM = "Tokens in a language, over tokens in the base language, for the same content."


@cache
def passage() -> dict[str, list[str]]:
    """The bundled passage, model-translated: a language's name -> its sentences."""
    languages = tomllib.loads((FIXTURES / "languages.toml").read_text("utf-8"))["languages"]
    return {language["name"]: language["lines"] for language in languages.values()}


def passage_corpora() -> dict[str, Texts]:
    return {language: Texts(lines) for language, lines in passage().items()}


class LanguageRow(TypedDict):
    language: str
    tokenizer: str
    premium: float
    tokens: int
    loss: float
    keeps_text: bool


@dataclass(frozen=True, eq=False, repr=False)
class Premiums(Displayable, view="compare.languages:premiums_body"):
    measurement: Measurement  # one corpus a language
    base: str
    model_translated: bool = False

    def __post_init__(self) -> None:
        sizes = {row["corpus"]: row["documents"] for row in self.measurement.rows()}
        if self.base not in sizes:
            raise ExplorerError(f"There is no language {self.base!r} here.", f"Choose from: {', '.join(sizes)}.")
        for language, documents in sizes.items():
            if documents != sizes[self.base]:
                raise ExplorerError(
                    f"The files are not parallel: {language} has {documents:,} documents and {self.base} has "
                    f"{sizes[self.base]:,}.",
                    "Each must have the same content, line for line.",
                )

    def __repr__(self) -> str:
        return f"<Premiums over {self.base} for {len(self.measurement.corpora)} languages>"

    def rows(self) -> list[LanguageRow]:
        base = {row["tokenizer"]: row for row in self.measurement.on(self.base).rows()}
        return [
            {
                "language": row["corpus"],
                "tokenizer": row["tokenizer"],
                "premium": _premium(row, base[row["tokenizer"]]),
                "tokens": row["tokens"],
                "loss": row["loss"],
                "keeps_text": row["keeps_text"],
            }
            for row in self.measurement.rows()
        ]

    @cached_property
    def summary(self) -> DataFrame:
        """One row a language and tokenizer. The premium is blank where either language loses too much."""
        return data_frame(self.rows())

    @property
    def matrix(self) -> DataFrame:
        """Premiums, languages by tokenizers."""
        wide = self.summary.set_index(["language", "tokenizer"])["premium"].unstack()
        return wide.loc[self.measurement.corpora, self.measurement.tokenizers]


def _premium(row: CorpusFigures, base: CorpusFigures) -> float:
    comparable = max(row["loss"], base["loss"]) <= MOST_LOSS and base["tokens"]
    return float(row["tokens"] / base["tokens"]) if comparable else math.nan


def default_base(languages: list[str]) -> str:
    """English, if one of the names looks like it."""
    is_english = re.compile(r"(?i)(?<![a-z])(en|eng|english)(?![a-z])").search
    return next(filter(is_english, languages), languages[0])


def premiums(
    tokenizers: Iterable[Source],
    parallel: object = None,
    base: str | None = None,
    *,
    column: str | None = None,
    progress: Progress | None = None,
) -> Premiums:
    """Each language's tokens over the base language's. `parallel` is a corpus for each, or else the bundled passage."""
    languages = passage_corpora() if parallel is None else parallel
    by_file = not isinstance(languages, Mapping)
    measurement = measure(tokenizers, languages, column=column, by_file=by_file or None, progress=progress)
    return Premiums(measurement, base or default_base(measurement.corpora), model_translated=parallel is None)
