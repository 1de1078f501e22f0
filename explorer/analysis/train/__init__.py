"""How BPE learns: the library's trainer, with the pair counts at each step. Read `algorithms/bpe_training.py` first."""

from explorer.analysis.train.result import PairCount, Training, TrainingStep, train

__all__ = ["PairCount", "Training", "TrainingStep", "train"]
