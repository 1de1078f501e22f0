"""Runs in workers: what each component does, and what it makes of a text."""
