"""The Tokenizer that users hold. It is only a handle: the library itself runs in worker processes."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from explorer import limits
from explorer.display import Displayable
from explorer.errors import ExplorerError, about
from explorer.tokenizer.alignment import Alignment
from explorer.tokenizer.backend import align, hosting, writing
from explorer.tokenizer.backend.outlining import outline
from explorer.tokenizer.files import ModelFiles
from explorer.tokenizer.formats import lookalikes
from explorer.tokenizer.outline import Outline
from explorer.tokenizer.pools import TYPING, callers_pool
from explorer.tokenizer.saving import is_one_file, write_model
from explorer.workers.pool import Pool, PooledWorker, note_holder
from explorer.workers.worker import Budget, OverBudgetError

# A typing job that is longer or slower than this would hold up other people's keys.
_TYPING_CHARS = 20_000
_TYPING_SECONDS = 1.0
_DENSITY = 4  # the other formats hold as much as a tokenizer.json of this many times their size


@dataclass(frozen=True)
class Tokenizer(Displayable, view="summary:summary_html"):
    """A loaded tokenizer. `explorer.load` makes one."""

    name: str
    key: str = field(repr=False)  # a digest of `files`
    files: ModelFiles = field(repr=False, compare=False)
    outline: Outline = field(repr=False, compare=False)
    path: Path | None = field(default=None, repr=False, compare=False)  # the user's file, which no output may replace

    def __post_init__(self) -> None:
        note_holder(self.outline, self.key)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process must hear of its holder too."""
        return Tokenizer, (self.name, self.key, self.files, self.outline, self.path)

    @classmethod
    def from_files(cls, files: ModelFiles, name: str, path: Path | None = None) -> Tokenizer:
        key = files.digest()

        def job(member: PooledWorker) -> Outline:
            _ensure_loaded(member, key, files)
            return member.worker.call(_budget(files), partial(hosting.call, key, outline))

        with about(name):
            if files.size > limits.FILE_BYTES:
                refusal = limits.over_limit("This file", limits.FILE_BYTES, "bytes", "Is it a model's weights?")
                raise lookalikes.of_binary(files.data) or refusal
            try:
                return cls(name, key, files, callers_pool().run(key, job), path)
            except OverBudgetError as error:
                raise ExplorerError(f"Loading this file {error}.", "Export the tokenizer again.") from None

    @property
    def data(self) -> bytes:
        """The file with the vocabulary, as it was given."""
        return self.files.data

    def written(self, as_folder: bool) -> dict[str, bytes]:
        """A tokenizer.json under that name; with `as_folder`, the config files too."""
        return self.run(writing.as_folder if as_folder else writing.as_one_file)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a tokenizer.json, if the path ends in .json; or else a folder or a .zip, with the config too.

        No file is replaced by another.
        """
        write_model(path, self.written(as_folder=not is_one_file(path)), "copy", [self.path] if self.path else [])

    def renamed(self, name: str) -> Tokenizer:
        return replace(self, name=name)

    def run[T](self, function: Callable[..., T], *args: object, chars: int = 0, typing: bool = False) -> T:
        """`function(backend, *args)`, in a worker. `chars` is how much text it handles, which sets its budget."""
        job = partial(self._run_in, _budget(self.files, chars), function, args)
        try:
            return self._as_key_press(job) if typing and chars <= _TYPING_CHARS else job(callers_pool())
        except OverBudgetError as error:
            cause = f"It {error} and was stopped. The likely cause is {self.outline.suspect}."
            raise ExplorerError(cause, "Mend the file, or try a shorter text.", subject=self.name) from None

    def _run_in[T](self, budget: Budget, function: Callable[..., T], args: tuple[Any, ...], pool: Pool) -> T:
        def job(member: PooledWorker) -> T:
            _ensure_loaded(member, self.key, self.files)
            started = time.monotonic()
            result: T = member.worker.call(budget, hosting.call, self.key, function, *args)
            if pool is TYPING and time.monotonic() - started > _TYPING_SECONDS:
                member.loaded.discard(self.key)
            return result

        return pool.run(self.key, job)

    def _as_key_press[T](self, job: Callable[[Pool], T]) -> T:
        """A tokenizer gets a place among the typing workers only once it has answered quickly somewhere else."""
        if TYPING.holds(self.key):
            return job(TYPING)
        started = time.monotonic()
        result = job(callers_pool())
        if time.monotonic() - started < _TYPING_SECONDS and not TYPING.is_busy_with(self.key):
            threading.Thread(target=self.prepare_for_typing, daemon=True).start()
        return result

    def prepare_for_typing(self) -> None:
        # Typing goes on in the other workers. At exit, Python refuses new threads with a RuntimeError.
        with suppress(ExplorerError, RuntimeError):
            TYPING.run(self.key, lambda member: _ensure_loaded(member, self.key, self.files))

    def align(self, text: str, plain_specials: bool = False, typing: bool = False) -> Alignment:
        """The text's own tokens, each tied to its characters."""
        return self.run(align, text, plain_specials, chars=len(text), typing=typing) if text else Alignment.join([])


def _ensure_loaded(member: PooledWorker, key: str, files: ModelFiles) -> None:
    if key not in member.loaded:
        member.worker.call(_budget(files), hosting.host, key, files)
        member.loaded.add(key)


def _budget(files: ModelFiles, chars: int = 0) -> Budget:
    """Several times what real tokenizers need for files and a text of these sizes."""
    size = files.size if files.data.startswith(b"{") else _DENSITY * files.size
    return Budget(3 + size / limits.MB + chars / 50_000, 300 * limits.MB + 50 * size + 1500 * chars)
