"""The shared analysis: it returns frozen results, and neither draws nor prints."""
