"""Where a tokenizer's bytes come from: paths, folders, live objects, the Hub and the bundled files."""
