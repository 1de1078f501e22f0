"""`explorer.vocabulary`. The tokens stay in the worker, and each part is fetched when it is first asked for."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, get_args

from explorer import limits
from explorer.analysis.tables import DataFrame, data_frame
from explorer.analysis.text import check_text
from explorer.analysis.vocabulary.records import Families, Figures, Mode, Query, TokenDetail, VocabularyEntry
from explorer.analysis.vocabulary.worker import statistics
from explorer.analysis.vocabulary.worker.columns import pack
from explorer.analysis.vocabulary.worker.facets import FACETS, tally
from explorer.analysis.vocabulary.worker.lineage import token_detail
from explorer.analysis.vocabulary.worker.search import find, joined_texts, regex_hits
from explorer.display import Displayable
from explorer.errors import ExplorerError
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.loading import load
from explorer.tokenizer.pools import run_isolated
from explorer.workers.worker import Budget


class Found(NamedTuple):
    total: int
    tokens: DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class Vocabulary(Displayable, view="vocabulary:vocabulary_html"):
    tokenizer: Tokenizer
    figures: Figures

    def __repr__(self) -> str:
        return f"<Vocabulary of {self.tokenizer.name}: {self.figures.tokens:,} tokens>"

    @cached_property
    def tokens(self) -> DataFrame:
        """One row a token: id, piece, bytes, text, kind, script, char_length, byte_length, partial, rank or score."""
        return self.tokenizer.run(pack).to_frame()

    def counts(self, by: str) -> DataFrame:
        """Tokens and their mean length by "kind", "script", "char_length", "byte_length", "order" or "score"."""
        if by not in FACETS:
            raise ExplorerError(f"Tokens cannot be counted by {by!r}.", f"Choose from {', '.join(FACETS)}.")
        counts = data_frame(self.tokenizer.run(tally, by))
        if by in ("kind", "script"):
            return counts[counts.tokens > 0].sort_values("tokens", ascending=False, kind="stable", ignore_index=True)
        return counts

    @cached_property
    def longest(self) -> DataFrame:
        return data_frame(self.tokenizer.run(statistics.longest), columns=[*VocabularyEntry._fields, "char_length"])

    @cached_property
    def byte_coverage(self) -> DataFrame:
        """For each of the 256 bytes, whether it has a token of its own, and how many tokens contain it."""
        return data_frame(self.tokenizer.run(statistics.byte_coverage))

    @cached_property
    def numbers(self) -> DataFrame:
        """How each number from 0 to 999 is encoded. Unlike the rest, this needs a tokenizer that can encode."""
        return data_frame(self.tokenizer.run(statistics.number_coverage))

    @cached_property
    def families(self) -> Families:
        return self.tokenizer.run(statistics.families)

    def token(self, token_id: int, piece: str | None = None) -> TokenDetail:
        """One token: its bytes, how it is built, and which tokens it builds."""
        return self.tokenizer.run(token_detail, token_id, piece)

    def search(self, wanted: str, mode: Mode = "any") -> DataFrame:
        """Tokens by "text" in any case, by "piece", by "id" ("5, 100-120"), by "any" of those, or by "regex"."""
        return self.find(Query(wanted, mode)).tokens

    def find(self, query: Query, start: int = 0, count: int | None = None) -> Found:
        """A page of the tokens that match a query."""
        check_text(query.search)
        if query.mode not in get_args(Mode):
            raise ExplorerError(f"There is no search by {query.mode!r}.", f"Choose from {', '.join(get_args(Mode))}.")
        if len(query.search) > limits.SEARCH_CHARS:
            raise limits.over_limit("This search", limits.SEARCH_CHARS, "characters", "Shorten it.")
        hits = None
        if query.mode == "regex" and query.search:
            texts = self.tokenizer.run(joined_texts)
            budget = Budget(2 + self.figures.tokens / 250_000, 200 * limits.MB + 30 * len(texts))
            hits = run_isolated("This regex", budget, regex_hits, query.search, texts)
        total, columns = self.tokenizer.run(find, query, start, count, hits)
        return Found(total, columns.to_frame())


def vocabulary(tokenizer: Tokenizer) -> Vocabulary:
    """A tokenizer's tokens and statistics, worked out from what each piece means rather than how it is spelled."""
    tokenizer = load(tokenizer)
    return Vocabulary(tokenizer, tokenizer.run(statistics.figures))
