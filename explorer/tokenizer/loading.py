"""`explorer.load`: from whatever the user has to a Tokenizer."""

from collections.abc import Collection, Iterable
from itertools import count

from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.sources.fetching import fetch

type Source = object  # anything that `load` takes


def load(source: Source, name: str | None = None) -> Tokenizer:
    """Load a tokenizer.

    `source` is the path of a file, or of a folder that holds a tokenizer.json; the bytes of a file; a bundled
    name such as "demo-bpe"; a Hub name such as "openai-community/gpt2"; a `tokenizers.Tokenizer`; or a fast
    tokenizer from `transformers`. `name` is what results will call it.
    """
    if isinstance(source, Tokenizer):
        return source.renamed(name or source.name)
    file = fetch(source)
    return Tokenizer.from_bytes(file.data, name or file.name, file.path)


def distinct_name(name: str, taken: Collection[str]) -> str:
    """`name`, or `name (2)`, `name (3)` and so on if it is taken."""
    candidates = (name if number == 1 else f"{name} ({number})" for number in count(1))
    return next(candidate for candidate in candidates if candidate not in taken)


def load_all(sources: Source | Iterable[Source]) -> list[Tokenizer]:
    """Load several sources, under distinct names."""
    if isinstance(sources, str | bytes) or not isinstance(sources, Iterable):
        sources = [sources]
    loaded: list[Tokenizer] = []
    for tokenizer in map(load, sources):
        loaded.append(tokenizer.renamed(distinct_name(tokenizer.name, [other.name for other in loaded])))
    return loaded
