"""What two vocabularies have in common by meaning, and what changed between two versions of one tokenizer."""

from explorer.analysis.overlap.result import overlaps as overlaps
