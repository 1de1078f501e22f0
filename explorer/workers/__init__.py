"""Supervised processes, for work that may hang, exhaust memory or crash."""
