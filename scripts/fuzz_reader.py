"""Feed damaged files of every format to the readers. Only `ExplorerError` may escape, with a short, printable message.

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
from functools import cache
from typing import Any, get_args

import orjson

import explorer
from explorer.errors import ExplorerError
from explorer.paths import FIXTURES
from explorer.tokenizer import patterns
from explorer.tokenizer.files import Answers, ModelFiles
from explorer.tokenizer.formats import format1
from explorer.tokenizer.formats.format1 import STAGES
from explorer.tokenizer.formats.registry import read
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.saving import zipped
from explorer.tokenizer.sources.fetching import from_bytes
from tests import model_files as made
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
SETTINGS = {
    "tokenizer_class": "PreTrainedTokenizerFast",
    "eos_token": {"content": "</s>", "lstrip": False},
    "pad_token": "<pad>",
    "add_bos_token": True,
    "model_max_length": 64,
    "additional_special_tokens": ["<a>", "<b>"],
    "added_tokens_decoder": {"4000": {"content": "<a>", "special": True}},
    "chat_template": [{"name": "default", "template": "{{ 1 }}"}],
}
CONFIGS = {
    "tokenizer_config.json": SETTINGS,
    "special_tokens_map.json": {"unk_token": {"content": "<unk>"}, "additional_special_tokens": [{"content": "<c>"}]},
    "added_tokens.json": {"<d>": 4001},
    "config.json": {"vocab_size": 4000, "eos_token_id": [0, 1], "text_config": {"max_position_embeddings": 9}},
    "generation_config.json": {"eos_token_id": 2, "pad_token_id": 0},
}
_FILES_A_MODEL = 10  # a whole model takes far longer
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


@cache
def sound_models() -> list[ModelFiles]:
    unigram, bpe = made.sentencepiece_model(user_defined_symbols="<sep>"), made.llama_like_model()
    model = made.demo()["model"]
    merges = {"merges.txt": "\n".join(map(" ".join, model["merges"])).encode()}
    alone = [unigram, bpe, *map(made.sentencepiece_gguf, (unigram, bpe)), made.byte_level_gguf()]
    alone += [made.tiktoken_file(), made.tekken_file(patterns.TEKKEN), made.as_bytes(made.demo())]
    alone.append("\n".join(made.demo("demo-wordpiece")["model"]["vocab"]).encode())
    return [*map(ModelFiles, alone), ModelFiles(made.as_bytes(model["vocab"]), merges)]


def damage_in_place(rng: random.Random, data: bytes) -> bytes:
    """Lengths stay right, so that a binary file is read further. Its settings are at one end or the other."""
    if data.startswith(b"{") and rng.random() < 0.8:
        return damaged_json(rng, json.loads(data))
    changed = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 8])):
        place = rng.randrange(min(len(data), rng.choice([300, len(data)])))
        changed[rng.choice([place, -place])] = rng.choice([0, 1, 2, 3, 4, 5, 6, 32, 255, rng.randrange(256)])
    return damage_bytes(rng, data) if rng.random() < 0.2 else bytes(changed)


def damaged_json(rng: random.Random, value: Any) -> bytes:
    value = copy.deepcopy(value)
    for _ in range(rng.choice([0, 1, 1, 2])):
        damage_value(rng, value)
    return json.dumps(value).encode()


def damaged_model(seed: int) -> ModelFiles:
    rng = random.Random(seed)
    sound = rng.choice(sound_models())
    given = {"": sound.data, **sound.companions}
    if rng.random() < 0.6:
        name = rng.choice(list(given))
        given[name] = damage_in_place(rng, given[name])
    else:
        given |= {name: damaged_json(rng, CONFIGS[name]) for name in rng.sample(list(CONFIGS), rng.randint(1, 3))}
    return ModelFiles(given.pop(""), given, answers=Answers("gpt2", lowercase=True))


def read_as_itself(data: bytes) -> None:
    spec = read(data)
    if spec.origin.format == "tokenizer.json":
        assert read(format1.write(spec)) == spec, "what we write does not read as itself"


def use_in_a_worker(files: ModelFiles) -> None:
    read(files)
    tokenizer = Tokenizer.from_files(files, "damaged")
    ids = explorer.segment(tokenizer, "The  cat é 12").ids
    saved = Tokenizer.from_files(from_bytes(zipped(tokenizer.written(as_folder=True))), "copy")
    assert explorer.segment(saved, "The  cat é 12").ids == ids, "its saved copy gives other ids"


def outcome(seed: int) -> str:
    kind = "model" if seed % _FILES_A_MODEL == 0 else "file"
    try:
        use_in_a_worker(damaged_model(seed)) if kind == "model" else read_as_itself(damaged_file(seed))
    except ExplorerError as error:
        assert str(error).isprintable() and len(str(error)) < 500, ascii(error)
        assert error.subject != "copy", f"its saved copy is refused: {error}"
        return f"{kind} refused"
    return f"{kind} read"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    deadline, seed, counts = time.monotonic() + options.seconds, options.seed, Counter[str]()
    while not counts or time.monotonic() < deadline:
        try:
            counts[outcome(seed)] += 1
        except Exception:
            counts["failed"] += 1
            if counts["failed"] <= 10:
                print(f"Seed {seed}:", traceback.format_exc(limit=-2))
        seed += 1
    print(dict(counts))
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
