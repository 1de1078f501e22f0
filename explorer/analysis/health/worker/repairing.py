"""Making a repaired copy, and recognising one. Every repair keeps each token's id."""

from collections.abc import Sequence

from explorer.errors import ExplorerError
from explorer.tokenizer import editing
from explorer.tokenizer.backend import Backend, writing
from explorer.tokenizer.editing import Edit
from explorer.tokenizer.files import TOKENIZER_JSON
from explorer.tokenizer.formats.registry import read


def repaired_files(backend: Backend, edits: Sequence[Edit]) -> dict[str, bytes]:
    """With the config files, if the model has any."""
    copy = Backend(editing.edited(backend.spec, edits))
    if moved := _moved_piece(backend, copy):
        raise ExplorerError(f"These repairs would change the id of {moved[:40]!r}.", "Mend the file's ids first.")
    return writing.as_folder(copy) if copy.spec.config else writing.as_one_file(copy)


def is_changed_copy(backend: Backend, data: bytes) -> bool:
    """Beside a file in another format, a tokenizer.json with the same ids may well be the model's own."""
    try:
        other = read(data)
        is_comparable = backend.spec.origin.format == other.origin.format == TOKENIZER_JSON
        return is_comparable and other != backend.spec and _moved_piece(backend, Backend(other)) is None
    except ExplorerError:
        return False


def _moved_piece(backend: Backend, copy: Backend) -> str | None:
    before = backend.spec.vocab | backend.added_ids
    return next((piece for piece, token_id in before.items() if copy.id_of(piece) != token_id), None)
