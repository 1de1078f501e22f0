"""A file becomes a Tokenizer. Only this package imports the `tokenizers` library."""
