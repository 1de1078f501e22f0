"""Views of several tokenizers side by side: on a corpus, across languages, by vocabulary, and as one report."""
