"""`explorer.load`: from whatever the user has to a Tokenizer."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Literal

from explorer.errors import ExplorerError
from explorer.tokenizer.files import Answers, ModelFiles, PipelineInCodeError
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.pieces import utf8
from explorer.tokenizer.second_opinion import files_from_transformers, via_transformers
from explorer.tokenizer.sources.fetching import fetch

type Source = object  # anything that `load` takes


def load(
    source: Source,
    name: str | None = None,
    *,
    via: Literal["file", "transformers"] = "file",
    regex: str | None = None,
    lowercase: bool | None = None,
) -> Tokenizer:
    """Load a tokenizer. `name` is what results will call it.

    `source` is the path of a model's folder, of a zip archive of one, or of a file in any format; the bytes of a file;
    a bundled name such as "demo-bpe"; a Hub name such as "openai-community/gpt2"; an OpenAI name such as "gpt-4o"; or a
    tokenizer of `tokenizers`, `transformers`, `sentencepiece` or `tiktoken`.

    With `via="transformers"`, it is the pipeline that AutoTokenizer builds from those files. `regex` and `lowercase`
    say what a tiktoken file, a vocab.json or a vocab.txt leaves out, and count for no file that says it itself.
    """
    if via not in ("file", "transformers"):
        raise ExplorerError(f"There is no way {via!r} to load a tokenizer.", 'via is "file" or "transformers".')
    if not isinstance(regex, str | None) or not isinstance(lowercase, bool | None):
        raise ExplorerError("regex must be a str, and lowercase must be True or False.")
    if regex:
        utf8(regex)
    if isinstance(source, Tokenizer):
        tokenizer = source
    else:
        found = fetch(source)
        tokenizer = from_files(found.files, name or found.name, found.path, Answers(regex, lowercase))
    if via == "transformers":
        tokenizer = via_transformers(tokenizer)
    return tokenizer.renamed(name or tokenizer.name)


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


def from_files(files: ModelFiles, name: str, path: Path | None = None, answers: Answers | None = None) -> Tokenizer:
    """Where the rest of the pipeline is in one of its classes, only transformers can say what that is."""
    try:
        return Tokenizer.from_files(
            replace(files, answers=answers) if answers and answers != Answers() else files, name, path
        )
    except PipelineInCodeError as needing:
        try:
            return Tokenizer.from_files(files_from_transformers(files), name, path)
        except ExplorerError as error:
            remedy = "Choose a tokenizer.json of this model, or load the file with the vocabulary away from its config."
            raise ExplorerError(f"{needing.cause} {error.cause}", remedy, name) from None
