"""Writing a file for the user. It never replaces an input, nor any other file but an earlier output of its kind."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from explorer.errors import ExplorerError


@dataclass(frozen=True)
class Output:
    """Making one checks the path, so that a slip comes to light before a long run and not after it."""

    path: Path
    kind: str  # such as "report"
    inputs: Iterable[Path]
    is_earlier_output: Callable[[Path], bool]

    def __post_init__(self) -> None:
        self._check()

    def write(self, data: bytes) -> None:
        """A failure half way leaves the earlier file as it was."""
        self._check()
        with self._failures_named():
            if self.path.exists() and not self.path.is_file():  # such as /dev/stdout
                self.path.write_bytes(data)
                return
            target = self.path.resolve()
            draft = target.with_name(f".{uuid4().hex}.part")
            try:
                draft.write_bytes(data)
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)

    def _check(self) -> None:
        path = self.path
        with self._failures_named():
            if not path.parent.is_dir():
                raise ExplorerError(f"There is no folder {path.parent} for the {self.kind}.")
            if path.is_dir():
                raise ExplorerError(f"{path} is a folder.", f"Give the {self.kind} a file's name.")
            if not path.is_file():
                return
            remedy = f"Give the {self.kind} another name."
            if any(_is_same_file(path, each) for each in self.inputs):
                raise ExplorerError(f"{path} is an input, and is never replaced.", remedy)
            if path.stat().st_size and not self.is_earlier_output(path):
                raise ExplorerError(f"{path} exists already, and is not an earlier {self.kind}.", remedy)

    @contextmanager
    def _failures_named(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise ExplorerError(f"The {self.kind} cannot be written to {self.path}: {reason}.") from None


def _is_same_file(first: Path, second: Path) -> bool:
    with suppress(OSError):
        return first.samefile(second)
    return False
