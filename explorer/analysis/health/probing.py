"""Whether the library can encode at all. A failure can end the worker, so each text is a job of its own."""

from collections.abc import Iterator

from explorer.analysis.health.samples import own_text
from explorer.tokenizer.components import before_model, pattern_of
from explorer.tokenizer.engine import Engine
from explorer.tokenizer.words import words

# A regex that backtracks exponentially gives up on a run of this length.
_RUN = 64
_MOST_RUNS = 80


def probe_texts(engine: Engine) -> list[str]:
    """An ordinary text, then long runs of the characters that the pipeline's patterns name."""
    return [own_text(engine), "Héllo, wörld 123\n中文 🍓", *_runs(engine)]


def _runs(engine: Engine) -> Iterator[str]:
    patterns = "".join(pattern_of(step)[0] for step in before_model(engine.config) if "pattern" in step)
    for char in list(dict.fromkeys(f"aA0 \n.{patterns}"))[:_MOST_RUNS] if patterns else ():
        yield f"{char * _RUN}{'é!' if char != '!' else 'é'}"


def probe(engine: Engine, text: str) -> None:
    """The model is left out, so that a missing piece is not taken for a crash."""
    list(words(engine, text))
