"""Follow a text through every stage of a tokenizer, in the order that the library runs them."""
