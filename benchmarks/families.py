"""Tokenizers of every family: the Hub's, the public ones, and two styles that are built here."""

import json
import tempfile
from pathlib import Path

import tokenizers
from tokenizers import decoders, models, normalizers, pre_tokenizers, trainers

from benchmarks.corpora import KINDS, documents
from tests.tokenizer_files import EXTRA, HUB, hub_path, reference

BUILT = Path(tempfile.gettempdir(), "explorer-benchmarks")


def neox_style() -> tokenizers.Tokenizer:
    """GPT-2 with NFC, and with runs of spaces as added tokens."""
    tokenizer = tokenizers.Tokenizer.from_file(str(hub_path("gpt2")))
    tokenizer.normalizer = normalizers.NFC()
    tokenizer.add_tokens([tokenizers.AddedToken(" " * length, normalized=True) for length in range(24, 1, -1)])
    return tokenizer


def gemma_sized() -> tokenizers.Tokenizer:
    """256,000 pieces with byte fallback and no pre-tokens, and runs of whitespace as added tokens."""
    learner = tokenizers.Tokenizer(models.BPE())
    learner.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Metaspace(prepend_scheme="never"),
            pre_tokenizers.Split(tokenizers.Regex(r"[\n\t\d]"), "isolated"),
        ]
    )
    specials = ["<pad>", "<eos>", "<bos>", "<unk>"]
    reserved = [*specials, *(f"<0x{byte:02X}>" for byte in range(256))]
    trainer = trainers.BpeTrainer(vocab_size=256_000, special_tokens=reserved, max_token_length=16, show_progress=False)
    learner.train_from_iterator((each for kind in KINDS for each in documents(kind, 6_000_000)), trainer)

    learned = json.loads(learner.to_str())["model"]
    merges = list(map(tuple, learned["merges"]))
    tokenizer = tokenizers.Tokenizer(
        models.BPE(learned["vocab"], merges, unk_token="<unk>", fuse_unk=True, byte_fallback=True)
    )
    tokenizer.normalizer = normalizers.Replace(" ", "▁")
    tokenizer.pre_tokenizer = pre_tokenizers.Split(" ", "merged_with_previous")
    tokenizer.decoder = decoders.Sequence([decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse()])
    tokenizer.add_special_tokens(specials)
    runs = [char * length for char, least in {"\n": 1, "\t": 1, "▁": 2}.items() for length in range(least, 32)]
    tokenizer.add_tokens([tokenizers.AddedToken(run, normalized=False) for run in runs])
    return tokenizer


def _is_usable(path: Path) -> bool:
    try:
        reference(path).encode("Any text, 任何文字")
    except Exception:
        return False
    return True


def families() -> dict[str, Path]:
    """Those that the library itself can run. The built ones are kept for the next run."""
    found = {name: hub_path(name) for name in HUB}
    BUILT.mkdir(exist_ok=True)
    for name, build in {"neox-style": neox_style, "gemma-sized": gemma_sized}.items():
        found[name] = BUILT / f"{name}.json"
        if not found[name].exists():
            build().save(str(found[name]))
    public = sorted(EXTRA.glob("public/*.json")) if EXTRA else []
    return found | {path.stem: path for path in public if _is_usable(path)}
