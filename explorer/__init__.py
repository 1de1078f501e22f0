"""See exactly what a tokenizer.json does to your text, and why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from explorer.errors import ExplorerError

if TYPE_CHECKING:
    from explorer.analysis.comparison import compare
    from explorer.analysis.decoding import decode, round_trip
    from explorer.analysis.segmentation import segment
    from explorer.tokenizer.handle import Tokenizer
    from explorer.tokenizer.sources import load

# Each name is imported on first use, which keeps `import explorer` quick.
_HOMES = {
    "Tokenizer": "tokenizer.handle",
    "load": "tokenizer.sources",
    "segment": "analysis.segmentation",
    "decode": "analysis.decoding",
    "round_trip": "analysis.decoding",
    "compare": "analysis.comparison",
    "trace": "analysis.trace",
    "pipeline": "analysis.pipeline",
    "train": "analysis.train",
    "vocabulary": "analysis.vocabulary",
    "check": "analysis.health",
    "overlap": "analysis.overlap",
    "measure": "analysis.corpus",
    "playground": "views.playground",
}

__all__ = ["ExplorerError", "Tokenizer", "compare", "decode", "load", "round_trip", "segment"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'explorer' has no attribute {name!r}")
    return getattr(import_module(f"explorer.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
