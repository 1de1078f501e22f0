"""One tokenizer on one dataset, row by row."""
