"""Follow a text through every stage of a tokenizer, in the order that the library runs them."""

from explorer.analysis.pipeline.result import Pipeline, pipeline
from explorer.analysis.pipeline.stages import Stage

__all__ = ["Pipeline", "Stage", "pipeline"]
