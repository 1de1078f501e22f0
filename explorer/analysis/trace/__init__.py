"""Why did my text become these tokens? Each model's algorithm, with a record of its steps so that it can be watched.

To learn an algorithm, read `explorer/algorithms/` first. `bpe`, `wordpiece`, `unigram` and `wordlevel` here are the
same, made fast and true to every setting. `worker` runs them on each word, and `result` checks them with the library.
"""
