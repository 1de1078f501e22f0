"""How BPE learns. Start with `replay.py`, which is the algorithm; `training.py` runs it beside the library's."""

from explorer.analysis.train.training import PairCount, Step, Training, train

__all__ = ["PairCount", "Step", "Training", "train"]
