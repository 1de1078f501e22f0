"""Lessons: one data file each, whose figures are worked out from the tokenizers on show."""
