"""Whether the library can encode at all. A failure can end the worker, so each text is a job of its own."""

from collections.abc import Iterator

from explorer.analysis.health.worker.samples import own_text
from explorer.tokenizer.backend import Backend, pre_tokens
from explorer.tokenizer.components import Replace, Split

# A regex that backtracks exponentially gives up on a run of this length.
_RUN = 64
_MOST_RUNS = 80


def probe_texts(backend: Backend) -> list[str]:
    """An ordinary text, then long runs of the characters that the pipeline's patterns name."""
    return [own_text(backend), "Héllo, wörld 123\n中文 🍓", *_runs(backend)]


def _runs(backend: Backend) -> Iterator[str]:
    patterns = "".join(step.pattern.text for step in backend.spec.before_model if isinstance(step, Replace | Split))
    for char in list(dict.fromkeys(f"aA0 \n.{patterns}"))[:_MOST_RUNS] if patterns else ():
        yield f"{char * _RUN}{'é!' if char != '!' else 'é'}"


def probe(backend: Backend, text: str) -> None:
    """The model is left out, so that a missing piece is not taken for a crash."""
    list(pre_tokens(backend, text))
