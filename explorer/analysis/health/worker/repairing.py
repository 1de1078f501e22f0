"""Making a repaired file, and recognising one. Every repair keeps each token's id."""

from collections.abc import Sequence

from explorer.errors import ExplorerError
from explorer.tokenizer import editing
from explorer.tokenizer.backend import Backend
from explorer.tokenizer.editing import Edit
from explorer.tokenizer.formats import format1
from explorer.tokenizer.formats.registry import read
from explorer.tokenizer.spec import Spec


def repaired_file(backend: Backend, edits: Sequence[Edit]) -> bytes:
    repaired = editing.edited(backend.spec, edits)
    if moved := _moved_piece(backend, repaired):
        raise ExplorerError(f"These repairs would change the id of {moved[:40]!r}.", "Mend the file's ids first.")
    return format1.write(repaired)


def is_changed_copy(backend: Backend, data: bytes) -> bool:
    try:
        other = read(data)
        return other != backend.spec and _moved_piece(backend, other) is None
    except ExplorerError:
        return False


def _moved_piece(backend: Backend, other: Spec) -> str | None:
    copy, before = Backend(other), backend.spec.vocab | backend.added_ids
    return next((piece for piece, token_id in before.items() if copy.id_of(piece) != token_id), None)
