"""See exactly what a tokenizer.json does to your text, and why."""
