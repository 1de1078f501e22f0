"""What two vocabularies have in common by meaning, and what changed between two versions of one tokenizer."""

from explorer.analysis.overlap.changes import Changes
from explorer.analysis.overlap.result import Overlap, Overlaps, overlap, overlaps

__all__ = ["Changes", "Overlap", "Overlaps", "overlap", "overlaps"]
