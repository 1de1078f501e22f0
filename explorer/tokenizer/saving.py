"""A model's files on their way out: as one tokenizer.json, as a folder, or as that folder zipped."""

import io
import os
import zipfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from explorer import limits
from explorer.errors import ExplorerError
from explorer.outputs import Output
from explorer.paths import user_path
from explorer.tokenizer.files import TOKENIZER_JSON


def is_one_file(given: str | os.PathLike[str]) -> bool:
    """Whether the path is meant for a tokenizer.json alone."""
    path = user_path(given)
    return not os.path.isdir(path) and (path.suffix.lower() == ".json" or (os.path.exists(path) and not _is_zip(path)))  # noqa: PTH110, PTH112 - they never raise


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)  # with no date, equal files zip alike
    return buffer.getvalue()


def write_model(
    given: str | os.PathLike[str],
    files: Mapping[str, bytes],
    kind: str,
    inputs: Sequence[Path],
    is_earlier_copy: Callable[[bytes], bool] = lambda _: False,
) -> None:
    """A file that is there already is replaced only by the same, or if it is an earlier copy. All are checked first."""

    def output(target: Path, data: bytes) -> Output:
        def may_replace(found: Path) -> bool:
            content = found.read_bytes() if found.stat().st_size <= limits.FILE_BYTES else b""
            return content == data or (data is files[TOKENIZER_JSON] and is_earlier_copy(content))

        return Output(target, kind, inputs, may_replace)

    path = user_path(given)
    if is_one_file(path):
        contents = {path: files[TOKENIZER_JSON]}
    elif _is_zip(path):
        contents = {path: zipped(files)}
    else:
        contents = {path / name: data for name, data in files.items()}
        _make_folder(path, kind)
    for each, data in [(output(target, data), data) for target, data in contents.items()]:
        each.write(data)


def _make_folder(path: Path, kind: str) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise ExplorerError(f"The {kind} cannot be written to {path}: {getattr(error, 'strerror', error)}.") from None
