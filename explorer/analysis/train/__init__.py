"""How BPE learns: the library's trainer, with the pair counts at each step. Read `algorithms/bpe_training.py` first."""
