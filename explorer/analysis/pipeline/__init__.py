"""Follow a text through every stage of a tokenizer, in the order that the library runs them."""

from explorer.analysis.pipeline.stages import Stage
from explorer.analysis.pipeline.whole import Pipeline, pipeline

__all__ = ["Pipeline", "Stage", "pipeline"]
