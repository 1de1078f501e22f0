"""Small files in every format, made from the bundled tokenizers and texts; and real ones, where they are."""

import base64
import io
import json
import os
import random
import tempfile
from functools import cache
from pathlib import Path

import gguf
import pytest
import sentencepiece
import tokenizers
from sentencepiece import sentencepiece_model_pb2

import explorer
from explorer.paths import FIXTURES
from explorer.tokenizer.pieces import Spelling
from tests.tokenizer_files import EXTRA, added, bundled_path

PROSE = [
    line for path in sorted(FIXTURES.glob("training/*.txt")) for line in path.read_text("utf-8").splitlines() if line
]
_FRAGMENTS = [
    *"aaeehlnost   \n\n\t\r.,'-/019ABZ",
    *[
        "the",
        " the",
        "ing",
        "  ",
        "    ",
        "'s",
        "'LL",
        "2027",
        "é",
        "É",
        "ß",
        "ж",
        "Ж",
        "中",
        "の",
        "한",
        "कि",
        "😀",
        "▁",
        "\xa0",
    ],
    *["ﬁ", "½", "’", "<s>", "</s>", "<unk>", "<0x41>", "<sep>", "()", "\r\n", "\u3000", "\x01"],
]


def generated_texts(count=600, seed=0):
    rng = random.Random(seed)
    return ["".join(rng.choices(_FRAGMENTS, k=rng.randint(1, 14))) for _ in range(count)] + PROSE[::20]


@cache
def udhr_lines():
    if "EXPLORER_CORPORA" not in os.environ:
        pytest.skip("EXPLORER_CORPORA is not set")
    return Path(os.environ["EXPLORER_CORPORA"], "udhr.txt").read_text("utf-8").split("\n")


def extra_file(name):
    if EXTRA is None or not (EXTRA / name).exists():
        pytest.skip(f"{name} is not under EXPLORER_TEST_TOKENIZERS")
    return EXTRA / name


def demo(name="demo-bpe"):
    return json.loads(bundled_path(name).read_bytes())


def folder_of(folder, files):
    """Each file is bytes, a text, or a value to write as JSON."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


@cache
def sentencepiece_model(**settings):
    written = io.BytesIO()
    options = {"vocab_size": 600, "hard_vocab_limit": False, "minloglevel": 2, "num_threads": 1} | settings
    sentencepiece.SentencePieceTrainer.train(sentence_iterator=iter(PROSE[::3]), model_writer=written, **options)
    return written.getvalue()


def llama_like_model(**changes):
    usual = {"model_type": "bpe", "byte_fallback": True, "normalization_rule_name": "identity"}
    return sentencepiece_model(**usual | {"remove_extra_whitespaces": False} | changes)


@cache
def demo_ranks():
    file = demo()
    special = {token["content"] for token in file["added_tokens"]}
    pieces = [piece for piece in sorted(file["model"]["vocab"], key=file["model"]["vocab"].get) if piece not in special]
    in_order = sorted(
        map(Spelling(byte_level=True).bytes_of, pieces), key=lambda data: data if len(data) == 1 else b"\xff\xff"
    )
    return {data: rank for rank, data in enumerate(in_order)}


def tiktoken_file(ranks=None):
    return b"".join(b"%s %d\n" % (base64.b64encode(piece), rank) for piece, rank in (ranks or demo_ranks()).items())


def tekken_file(pattern, **parts):
    vocab = [
        {"rank": rank, "token_bytes": base64.b64encode(data).decode(), "token_str": None}
        for data, rank in demo_ranks().items()
    ]
    sizes = {"num_vocab_tokens": len(vocab), "default_vocab_size": 3000, "default_num_special_tokens": 30}
    return as_bytes({"config": {"pattern": pattern, "version": "v3", **sizes}, "vocab": vocab, **parts})


def gguf_file(tokenizer, others=None, **writer_options):
    """`tokenizer` has what goes under `tokenizer.ggml.`."""
    metadata = {"llama.context_length": 2048, **(others or {})}
    metadata |= {f"tokenizer.ggml.{key}": value for key, value in tokenizer.items()}
    with tempfile.TemporaryDirectory() as folder:
        writer = gguf.GGUFWriter(Path(folder, "a.gguf"), "llama", **writer_options)
        adders = {str: writer.add_string, bool: writer.add_bool, int: writer.add_uint32}
        for key, value in metadata.items():
            adders.get(type(value), writer.add_array)(key, value)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.close()
        data = Path(folder, "a.gguf").read_bytes()
    return data + bytes(-len(data) % 32)


def byte_level_gguf(file=None, others=None, pre="gpt-2", **settings):
    """As llama.cpp's converter makes one from a tokenizer.json."""
    file = file or demo()
    added = {token["content"]: token["id"] for token in file["added_tokens"]}
    vocab = file["model"]["vocab"] | added
    tokens = sorted(vocab, key=vocab.get)
    merges = [merge if isinstance(merge, str) else " ".join(merge) for merge in file["model"]["merges"]]
    stated = {
        "model": "gpt2",
        "pre": pre,
        "tokens": tokens,
        "token_type": [3 if each in added else 1 for each in tokens],
    }
    ends = dict.fromkeys(("bos_token_id", "eos_token_id"), min(added.values()))
    return gguf_file(stated | {"merges": merges} | ends | settings, others)


def sentencepiece_gguf(data):
    proto = sentencepiece_model_pb2.ModelProto.FromString(data)
    rules = proto.normalizer_spec
    columns = {"tokens": "piece", "scores": "score", "token_type": "type"}
    stated = {key: [getattr(each, name) for each in proto.pieces] for key, name in columns.items()}
    stated |= {"add_space_prefix": rules.add_dummy_prefix, "unknown_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}
    if proto.trainer_spec.model_type == proto.trainer_spec.BPE:
        return gguf_file(stated | {"model": "llama"})
    rules = {
        "precompiled_charsmap": rules.precompiled_charsmap,
        "remove_extra_whitespaces": rules.remove_extra_whitespaces,
    }
    return gguf_file(stated | {"model": "t5"} | rules)


def library_of(tokenizer):
    """The `tokenizers` library, on the tokenizer.json that we write."""
    return tokenizers.Tokenizer.from_buffer(tokenizer.written(as_folder=False)["tokenizer.json"])


def saved_ids(tokenizer, texts):
    return [each.ids for each in library_of(tokenizer).encode_batch_fast(texts, add_special_tokens=False)]


def mismatches(tokenizer, texts, expected):
    """The texts to which the saved copy gives other ids. Of some, what `segment` shows must equal the copy's."""
    found = saved_ids(tokenizer, texts)
    step = len(texts) // 40 + 1
    assert [explorer.segment(tokenizer, text, False).ids for text in texts[::step]] == found[::step]
    return [text for text, ours, theirs in zip(texts, found, expected, strict=True) if ours != theirs]


def digits_model(**settings):
    """A folder's files. transformers builds GPT-2's pipeline for it, without the file's Digits step."""
    file = demo()
    steps = [{"type": "Digits", "individual_digits": True}, file["pre_tokenizer"]]
    file["pre_tokenizer"] = {"type": "Sequence", "pretokenizers": steps}
    config = {"tokenizer_class": "GPT2Tokenizer", "eos_token": "<|endoftext|>", "model_max_length": 64}
    return {"tokenizer.json": file, "tokenizer_config.json": config | settings}


def as_bytes(content):
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else json.dumps(content)).encode()


def _model_with(others=None, **settings):
    return digits_model(**{"tokenizer_class": "PreTrainedTokenizerFast"} | settings) | (others or {})


_TOOL = {"4000": {"content": "<tool>", "special": True}}
_WITH_TOOL = demo() | {"added_tokens": [*demo()["added_tokens"], added("<tool>", 4000)]}
# A folder's files for each finding about a model.
MODEL_CASES = [
    ("transformers-differs", digits_model()),
    ("wrong-tokenizer-class", _model_with(tokenizer_class="LlamaTokenizerFast")),
    ("config-only-token", _model_with(added_tokens_decoder=_TOOL)),
    ("config-ignored", _model_with(add_eos_token=True)),
    ("config-ignored", _model_with(do_lower_case=True, add_prefix_space=True)),
    ("config-ignored", _model_with({"added_tokens.json": {"<tool>": 4000}}, added_tokens_decoder={})),
    ("clean-up-spaces", _model_with(clean_up_tokenization_spaces=True)),
    ("pad-is-eos", _model_with(pad_token="<|endoftext|>")),
    ("ids-exceed-model", _model_with({"tokenizer.json": _WITH_TOOL, "config.json": {"vocab_size": 4000}})),
]
