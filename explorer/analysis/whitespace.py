"""Spaces, tabs and line ends that a text's tokens do not record. Same text and Corpus both count them here."""

from typing import NamedTuple

import numpy as np

from explorer.analysis.segmentation.result import Segmentation
from explorer.arrays import Ints, covered, is_blank, sums
from explorer.tokenizer.boundaries.chunks import Chunks
from explorer.tokenizer.pieces import Spelling

_SPACE = ord(" ")


class Recorded(NamedTuple):
    """For each chunk, what its tokens spell."""

    spaces: Ints
    breaks: Ints  # tabs and line ends


def implies_spaces(model: str, spelling: Spelling) -> bool:
    """Tokens that show where words begin or end imply one space before each word."""
    return bool(spelling.prefix or spelling.suffix or model == "WordLevel")


def destroyed(chunks: Chunks, recorded: Recorded, gone: Ints, are_implied: bool) -> Ints:
    """For each chunk. `gone` has the positions that are lost or unknown, and so are counted elsewhere."""
    points = chunks.points
    blank = is_blank(points)
    is_space, is_break = points == _SPACE, blank & (points != _SPACE)
    if are_implied:
        before_word = ~blank[1:]
        before_word[chunks.edges[1:-1] - 1] = False
        is_space[:-1] &= ~before_word
    is_space[gone] = is_break[gone] = False
    spaces, breaks = (sums(each, chunks.edges) for each in (is_space, is_break))
    total: Ints = (spaces - recorded.spaces).clip(0) + (breaks - recorded.breaks).clip(0)
    return total


def _whitespace_of(data: bytes) -> tuple[int, int]:
    return data.count(b" "), len(data) - len(data.translate(None, b"\t\n\v\f\r"))


def destroyed_in(segmentation: Segmentation) -> int:
    text, tokens, outline = segmentation.text, segmentation.alignment, segmentation.tokenizer.outline
    is_all_in_tokens = covered(tokens.starts, tokens.ends, len(text)).all()
    if not text or (is_all_in_tokens and not outline.stages["normalizer"]):
        return 0
    data = text.encode()
    edges = np.concatenate([[0], outline.cuts.positions(data), [len(data)]])
    chunks = Chunks(data, edges, np.zeros(len(edges) - 1, bool))
    owners = chunks.owners(tokens.starts)
    recorded = (np.bincount(owners, each, len(chunks)).astype(np.int64) for each in tokens.per_token(_whitespace_of))
    gone = np.concatenate([tokens.lost, segmentation.unknown_positions])
    are_implied = implies_spaces(outline.model, outline.spelling)
    return int(destroyed(chunks, Recorded(*recorded), gone, are_implied).sum())
