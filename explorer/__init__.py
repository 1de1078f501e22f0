"""See exactly what a tokenizer.json does to your text, and why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from explorer.errors import ExplorerError, InternalError

if TYPE_CHECKING:
    from explorer.analysis.comparison.result import compare as compare
    from explorer.analysis.corpus import measure as measure
    from explorer.analysis.decoding.result import decode as decode
    from explorer.analysis.decoding.result import round_trip as round_trip
    from explorer.analysis.health import check as check
    from explorer.analysis.overlap import overlap as overlap
    from explorer.analysis.pipeline import pipeline as pipeline
    from explorer.analysis.segmentation.result import segment as segment
    from explorer.analysis.trace import trace as trace
    from explorer.analysis.trace.first_merges import first_merges as first_merges
    from explorer.analysis.trace.merge_listing import merge_table as merge_table
    from explorer.analysis.train import train as train
    from explorer.analysis.vocabulary import vocabulary as vocabulary
    from explorer.corpus import Texts as Texts
    from explorer.tokenizer.handle import Tokenizer as Tokenizer

    pass
    from explorer.views.playground import playground as playground

# Each name is imported on first use, which keeps `import explorer` quick.
_HOMES = {
    "Tokenizer": "tokenizer.handle",
    "Texts": "corpus",
    "load": "tokenizer.loading",
    "segment": "analysis.segmentation.result",
    "decode": "analysis.decoding.result",
    "round_trip": "analysis.decoding.result",
    "compare": "analysis.comparison.result",
    "trace": "analysis.trace",
    "first_merges": "analysis.trace.first_merges",
    "merge_table": "analysis.trace.merge_listing",
    "pipeline": "analysis.pipeline",
    "train": "analysis.train",
    "vocabulary": "analysis.vocabulary",
    "check": "analysis.health",
    "overlap": "analysis.overlap",
    "measure": "analysis.corpus",
    "playground": "views.playground",
}

# The playground needs an extra, so `from explorer import *` leaves it out.
__all__ = ["ExplorerError", "InternalError", *(name for name in _HOMES if name != "playground")]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'explorer' has no attribute {name!r}")
    return getattr(import_module(f"explorer.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return ["ExplorerError", "InternalError", *_HOMES]
