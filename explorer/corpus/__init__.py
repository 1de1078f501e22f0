"""Whatever people keep text in becomes a stream of documents, with an account of what was read."""
