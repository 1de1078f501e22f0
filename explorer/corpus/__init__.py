"""Whatever people keep text in becomes a stream of documents, with an account of what was read.

`sources` says what a given corpus is, `files` picks a file's reader, and `columns` decides where a table's text is.
"""

from explorer.corpus.files import CorpusFile
from explorer.corpus.reading import Reading
from explorer.corpus.sources import Texts

__all__ = ["CorpusFile", "Reading", "Texts"]
