"""Which files are source code. Such a file is one document, or its line ends would not be counted."""

from collections.abc import Sequence
from dataclasses import replace

from explorer.corpus.files import ARROW_SUFFIXES, JSON_SUFFIXES, TABLE_SUFFIXES, CorpusFile

# Without those that also name a language, as corpus.pl and corpus.ml do in a parallel corpus.
_CODE = """
    asm bash bat c cc cjs clj cmake cpp cs css cu cxx dart el erl ex exs f90 go gradle groovy h hpp hs html java jinja
    jl js jsx kt lean lisp lua m mjs nix php proto ps1 py pyi pyx r rb rs scala scss sh sol sql svelte swift tex tf
    toml ts tsx v vue xml yaml yml zig zsh
"""
_CODE_SUFFIXES = {f".{name}" for name in _CODE.split()}
_DATA_SUFFIXES = {".txt", *JSON_SUFFIXES, *TABLE_SUFFIXES, *ARROW_SUFFIXES}


def is_code(file: CorpusFile) -> bool:
    return file.suffix in _CODE_SUFFIXES


def with_sources_marked(files: Sequence[CorpusFile]) -> list[CorpusFile]:
    """All files of a source tree are taken as code. A dataset with a few scripts beside it is not one."""
    code = [file.size for file in files if is_code(file)]
    data = [file.size for file in files if code and file.suffix in _DATA_SUFFIXES]
    is_tree = len(code) > len(data) and 10 * sum(code) >= sum(data)
    return [replace(file, is_source=is_code(file) or (is_tree and file.column is None)) for file in files]
