"""The tokenizer that transformers builds from a model's files, which need not be the one that they describe."""

import json
import threading
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary, WeakValueDictionary

from explorer import limits
from explorer.errors import ExplorerError, InternalError
from explorer.tokenizer.auto_tokenizer import built_by_transformers
from explorer.tokenizer.files import TOKENIZER_CONFIG, TOKENIZER_JSON, ModelFiles
from explorer.tokenizer.formats.config_files import parsed
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.outline import Outline
from explorer.tokenizer.pools import run_isolated
from explorer.workers.callers import Cancelled
from explorer.workers.worker import Budget


@dataclass(eq=False)
class _Answer:
    outcome: Tokenizer | tuple[str, str] | None = None  # or the cause and remedy of a refusal
    asking: threading.Lock = field(default_factory=threading.Lock)


# Each model is asked about once, however many visitors have it, and its answer lives as long as any of their copies.
_answers: WeakValueDictionary[tuple[str, str, bool], _Answer] = WeakValueDictionary()
_holders: WeakKeyDictionary[Outline, _Answer] = WeakKeyDictionary()


def files_from_transformers(files: ModelFiles) -> ModelFiles:
    budget = Budget(30 + 4 * files.size / limits.MB, 1024 * limits.MB + 100 * files.size)  # most of it for the import
    data, roles = run_isolated("Asking transformers", budget, built_by_transformers, files)
    settings = json.dumps(parsed(files.companions, TOKENIZER_CONFIG) | roles).encode()
    companions = {**files.companions, TOKENIZER_CONFIG: settings}
    return replace(files, data=data, companions=companions, file_name=TOKENIZER_JSON, is_from_transformers=True)


def via_transformers(tokenizer: Tokenizer) -> Tokenizer:
    """Raises an ExplorerError that says why, where transformers cannot be asked."""
    if tokenizer.files.is_from_transformers:
        return tokenizer
    answer = _answer_for(tokenizer)
    with answer.asking:
        if answer.outcome is None:
            try:
                answer.outcome = Tokenizer.from_files(files_from_transformers(tokenizer.files), "")
            except ExplorerError as error:
                answer.outcome = error.cause, error.remedy
    if isinstance(answer.outcome, tuple):
        raise ExplorerError(*answer.outcome, subject=tokenizer.name)
    return replace(answer.outcome, name=f"{tokenizer.name} via transformers", path=tokenizer.path)


def _answer_for(tokenizer: Tokenizer) -> _Answer:
    files = tokenizer.files
    answer = _holders[tokenizer.outline] = _answers.setdefault((tokenizer.key, files.repo, files.is_upload), _Answer())
    return answer


def ask_ahead(tokenizer: Tokenizer) -> None:
    """In another thread and worker, so that the answer is there sooner when it is needed."""

    def ask() -> None:
        with suppress(ExplorerError, InternalError, Cancelled):  # whoever needs the answer will meet the same
            via_transformers(tokenizer)

    threading.Thread(target=copy_context().run, args=[ask], daemon=True).start()


def has_answered(tokenizer: Tokenizer) -> bool:
    return _answer_for(tokenizer).outcome is not None
