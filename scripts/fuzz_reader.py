"""Feed damaged tokenizer files to the reader. Only `ExplorerError` may escape, with a short, printable message.

    python -m scripts.fuzz_reader --seconds 600

A failure prints its seed; `--seed N --seconds 0` repeats it.
"""

import argparse
import copy
import json
import random
import sys
import time
import traceback
from collections import Counter
from typing import Any, get_args

import orjson

from explorer.errors import ExplorerError
from explorer.paths import FIXTURES
from explorer.tokenizer.formats import format1
from explorer.tokenizer.formats.format1 import STAGES
from explorer.tokenizer.formats.registry import read
from tests.tokenizer.formats import random_format2

EXAMPLES = [
    json.loads(path.read_bytes()) for path in sorted(FIXTURES.glob("tokenizers/*.json")) if path.stat().st_size < 10_000
]
COMPONENTS = [kind for stage in STAGES.values() for kind in get_args(stage.types)]
TYPES = ["Sequence", *(kind.__struct_config__.tag for kind in COMPONENTS)]
ODD_VALUES = [
    *[None, True, False, 0, 1, -1, 2**32, 2**64, 0.5, 1e308, float("nan")],
    *["", " ", "a", "a b", "世", "\x1b[0m", "\ud800", "x" * 3000, "1.0", "2.0", "AAAAAA==", "BPE", "Unigram"],
    *[[], {}, [[]], [{}], [None], ["a", "b"], ["a", 1], [["a", "b"]], {"a": 1}, {"Regex": "a"}, {"String": 1}],
    *[{"type": kind} for kind in TYPES],
    *TYPES,
    json.loads("[" * 300 + "]" * 300),
]
KEYS = sorted(
    {key for kind in COMPONENTS for key in kind.__struct_fields__}
    | {stage.members_key for stage in STAGES.values()}
    | {"type", "version", "vocab", "merges", "config", "seq", "ids", "piece_normalizer", "continuing_subword_prefix"}
)
REGEX_BITS = [*"()[]{}^$|*+?\\-:<>=!,ipPxu1a é", "(?", "(?i", "[:", ":]", r"\p{", r"\x{", "&&", "{2}"]
ENCODINGS = ["utf-8"] * 5 + ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"]


def seed_file(rng: random.Random) -> Any:
    if rng.random() < 0.3:
        return copy.deepcopy(rng.choice(EXAMPLES))
    file = random_format2.tokenizer(rng)
    if rng.random() < 0.4:
        try:
            file = orjson.loads(format1.write(read(orjson.dumps(file))))
        except ExplorerError:
            file = rng.choice(EXAMPLES)
    return orjson.loads(orjson.dumps(file))


def damage_value(rng: random.Random, node: Any) -> None:
    """Walk down to some list or object, and change, add or remove one of its entries."""
    key = rng.choice(list(node) if isinstance(node, dict) else range(len(node))) if node else None
    if key is not None and isinstance(node[key], dict | list) and node[key] and rng.random() < 0.8:
        return damage_value(rng, node[key])
    action, odd = rng.random(), json.loads(json.dumps(rng.choice(ODD_VALUES)))
    if key is None or action < 0.2:
        node.update({rng.choice(KEYS): odd}) if isinstance(node, dict) else node.append(odd)
    elif action < 0.45:
        del node[key]
    elif key in ("pattern", "Regex") and isinstance(node[key], str):
        node[key] = "".join(rng.choices(REGEX_BITS, k=rng.randint(1, 12)))
    else:
        node[key] = odd


def damage_bytes(rng: random.Random, data: bytes) -> bytes:
    start = rng.choice([0, rng.randint(0, len(data))])
    end = rng.choice([start, start + 1, start + rng.randint(0, 99), len(data)])
    return data[:start] + rng.choice([b"", rng.randbytes(rng.randint(1, 6)), b"title\n", b"{", b"\0"]) + data[end:]


def damaged_file(seed: int) -> bytes:
    rng = random.Random(seed)
    file = seed_file(rng)
    for _ in range(rng.choice([0, 1, 1, 1, 2, 4])):
        damage_value(rng, file)
    text = json.dumps(file, ensure_ascii=rng.random() < 0.5)
    data = text.encode(rng.choice(ENCODINGS), "replace")
    return damage_bytes(rng, data) if rng.random() < 0.2 else data


def outcome(data: bytes) -> str:
    try:
        spec = read(data)
    except ExplorerError as error:
        assert str(error).isprintable() and len(str(error)) < 500, ascii(error)
        return "refused"
    assert read(format1.write(spec)) == spec, "what we write does not read as itself"
    return "read"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    deadline, seed, counts = time.monotonic() + options.seconds, options.seed, Counter[str]()
    while not counts or time.monotonic() < deadline:
        data = damaged_file(seed)
        try:
            counts[outcome(data)] += 1
        except Exception:
            counts["failed"] += 1
            if counts["failed"] <= 10:
                print(f"Seed {seed}:", traceback.format_exc(limit=-2))
        seed += 1
    print(dict(counts))
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
