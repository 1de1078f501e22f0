"""Why did my text become these tokens? Each model's algorithm, written out so that it can be watched.

Start with the model that you want to learn: `bpe`, `wordpiece`, `unigram` or `wordlevel`. Each turns one word into
tokens and keeps a record of its steps. `whole_text` does that for every word, and checks the result with the library.
"""

from explorer.analysis.trace.whole_text import Trace, WordTrace, trace

__all__ = ["Trace", "WordTrace", "trace"]
