"""A conversation as a model gets it. `worker/` runs its template, and the rest turns that text into tokens."""
