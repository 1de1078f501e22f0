"""Our ids on format 2.0 files equal those of the real `tokenizers` 1.x, which runs in an environment of its own."""

import json
import os
import random
import subprocess
from pathlib import Path

import pytest

from explorer.errors import ExplorerError
from explorer.tokenizer.formats.registry import read
from tests.tokenizer.formats import random_format2
from tests.tokenizer.formats.samples import MERGES, TEXTS, VOCAB, ids_of, library

PYTHON = os.environ.get("EXPLORER_TOKENIZERS_1_PYTHON")
pytestmark = pytest.mark.skipif(not PYTHON, reason="EXPLORER_TOKENIZERS_1_PYTHON names no Python with tokenizers 1.x")


@pytest.fixture(scope="module")
def ask():
    command = [PYTHON, "-I", Path(__file__).with_name("tokenizers_1_peer.py")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as peer:

        def ask(texts=TEXTS, **job):
            print(json.dumps({"texts": texts, **job}), file=peer.stdin, flush=True)
            return json.loads(peer.stdout.readline())

        yield ask


def assert_same_ids(answer, texts=TEXTS):
    spec = read(answer["saved"].encode())
    assert (spec.origin.format_version, spec.origin.extra_keys) == ("2.0", ())
    assert ids_of(library(spec), texts) == answer["ids"]
    return spec


def test_a_real_tokenizer_saved_by_1_x(ask, real_file):
    answer = ask(path=str(real_file))
    original = read(real_file.read_bytes())
    if "ids" in answer:
        spec = assert_same_ids(answer)
    elif "saved" in answer:
        # 1.x saves some tokenizers that it cannot run. These must still mean what they meant.
        spec = read(answer["saved"].encode())
        assert ids_of(library(spec)) == ids_of(library(original))
    else:
        pytest.skip(f"1.x does not read it: {answer['refused']}")
    assert spec.spelling == original.spelling


@pytest.mark.parametrize("name", ["byte_level", "unigram", "unsplit_bpe", "wordpiece"])
def test_a_tokenizer_built_in_1_x(ask, name):
    vocab = {piece: i for i, piece in enumerate(piece for piece in VOCAB if not piece.isspace())}
    assert_same_ids(ask(native=name, vocab=vocab, merges=MERGES))


@pytest.mark.slow
def test_random_pipelines_are_exact_or_refused(ask):
    exact = 0
    for seed in range(600):
        rng = random.Random(seed)
        file, texts = random_format2.tokenizer(rng), random_format2.texts(rng)
        try:
            assert_same_ids(ask(texts, json=json.dumps(file)), texts)
            exact += 1
        except ExplorerError as error:
            assert "cannot reproduce exactly" in str(error)
    assert exact > 400
