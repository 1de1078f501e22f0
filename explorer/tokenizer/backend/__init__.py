"""The `tokenizers` library behind a few typed methods. All of this runs in workers. Start with `library.py`."""

from explorer.tokenizer.backend.aligning import align
from explorer.tokenizer.backend.failures import LibraryError
from explorer.tokenizer.backend.library import Backend, once_per_backend
from explorer.tokenizer.backend.pre_tokenizing import PreToken, pre_tokens

__all__ = ["Backend", "LibraryError", "PreToken", "align", "once_per_backend", "pre_tokens"]
