"""Runs in workers: cutting a batch into chunks, and counting each chunk's tokens and losses."""
