"""A loaded tokenizer as files that `tokenizers` and transformers read."""

from explorer.tokenizer import editing
from explorer.tokenizer.backend.library import Backend
from explorer.tokenizer.files import TOKENIZER_JSON
from explorer.tokenizer.formats import config_files, format1
from explorer.tokenizer.spec import Spec


def as_one_file(backend: Backend) -> dict[str, bytes]:
    return {TOKENIZER_JSON: format1.write(_with_true_ids(backend))}


def as_folder(backend: Backend) -> dict[str, bytes]:
    """Control tokens become added ones: transformers would make them so, and a chat template needs that."""
    spec = _with_true_ids(backend)
    controls = spec.origin.controls - backend.added_ids.keys()
    spec = editing.register_as_special(spec, sorted(controls, key=spec.vocab.__getitem__))
    added = backend.added | {token.id: token for token in spec.added_tokens if token.content in controls}
    return {TOKENIZER_JSON: format1.write(spec)} | config_files.write(spec.config, dict(sorted(added.items())))


def _with_true_ids(backend: Backend) -> Spec:
    """The file's own added tokens keep the ids that it gave them, right or wrong."""
    from_config = {
        content: each for content, each in backend.added_ids.items() if content in backend.spec.origin.config_only
    }
    return editing.write_added_ids(backend.spec, from_config)
