"""Runs in workers: one tokenizer reduced to what is needed to compare it with another."""
