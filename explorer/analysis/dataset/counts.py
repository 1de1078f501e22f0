"""Tokens and problems by chunk, and from those by document."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.arrays import Ints, concatenated, edges_of, totals_by_key
from explorer.tokenizer.boundaries.splitting import SplitText

MOST_CULPRITS = 200
NO_ID = -1


class Culprits(NamedTuple):
    """What gives chunks, or documents, one problem."""

    places: Ints  # of those that have it
    texts: list[str]  # some of the characters or tokens
    example: str
    token_ids: tuple[int, ...] = ()


class TokenCounts(NamedTuple):
    """For several chunks, or documents."""

    tokens: Ints  # in each
    leading_ids: Ints  # a row for each, with its first id and its second; NO_ID where it is shorter
    problems: dict[str, Culprits]  # by code
    ids: Ints  # the distinct ones
    uses: Ints

    @classmethod
    def join(cls, parts: Sequence[TokenCounts]) -> TokenCounts:
        problems: dict[str, Culprits] = {}
        start = 0
        for part in parts:
            for code, found in part.problems.items():
                earlier = problems.get(code, Culprits(concatenated([]), [], found.example))
                problems[code] = Culprits(
                    np.append(earlier.places, start + found.places),
                    list(dict.fromkeys([*earlier.texts, *found.texts]))[:MOST_CULPRITS],
                    earlier.example,
                    tuple(dict.fromkeys([*earlier.token_ids, *found.token_ids]))[:MOST_CULPRITS],
                )
            start += len(part.tokens)
        leading_ids = concatenated(part.leading_ids.ravel() for part in parts).reshape(-1, 2)
        uses = totals_by_key(concatenated(part.ids for part in parts), concatenated(part.uses for part in parts))
        return cls(concatenated(part.tokens for part in parts), leading_ids, problems, *uses)

    def by_document(self, text: SplitText) -> TokenCounts:
        """From those of the text's chunks. After the documents that end in it comes the unfinished rest."""
        before_chunk = edges_of(self.tokens.take(text.order))
        before_document = before_chunk[text.document_edges]
        tokens = np.diff(before_document)
        leading_ids = np.full((len(tokens), 2), NO_ID)
        for place in (0, 1):
            wanted = before_document[:-1][tokens > place] + place
            holder = before_chunk.searchsorted(wanted, side="right") - 1
            leading_ids[tokens > place, place] = self.leading_ids[text.order[holder], wanted - before_chunk[holder]]

        def documents_with(chunks: Ints) -> Ints:
            return np.flatnonzero(text.per_document(np.bincount(chunks, minlength=len(text.chunks)) > 0))

        problems = {code: each._replace(places=documents_with(each.places)) for code, each in self.problems.items()}
        return TokenCounts(tokens, leading_ids, problems, self.ids, self.uses)
