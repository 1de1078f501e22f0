"""What the check says of the library's two lines is what they do. 1.x runs in an environment of its own."""

import json
import os
import subprocess
from pathlib import Path

import pytest
import tokenizers
from hypothesis import given, settings

from explorer.analysis.health.worker.compatibility import check_1x
from explorer.tokenizer.backend import Backend
from explorer.tokenizer.formats.registry import read
from tests.analysis.health.cases import DEFECTS, check
from tests.generated import tokenizer_files

PYTHON = os.environ.get("EXPLORER_TOKENIZERS_1_PYTHON")


@pytest.mark.parametrize(
    "data", [case[2] for case in DEFECTS if case[0] in ("refused-file", "refused-by-0.23")], ids=len
)
def test_0_23_does_refuse(data):
    with pytest.raises(Exception, match="line 1"):
        tokenizers.Tokenizer.from_buffer(data)


@pytest.fixture(scope="module")
def refusal():
    """Why 1.x refuses a file, or None."""
    if not PYTHON:
        pytest.skip("EXPLORER_TOKENIZERS_1_PYTHON names no Python with tokenizers 1.x")
    command = [PYTHON, "-I", Path(__file__).parents[2] / "tokenizer" / "formats" / "tokenizers_1_peer.py"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as peer:

        def ask(data):
            print(json.dumps({"texts": [], "json": data.decode()}), file=peer.stdin, flush=True)
            return json.loads(peer.stdout.readline()).get("refused")

        yield ask


def says_1x_refuses(data):
    return [each.message for each in check_1x(Backend(read(data))) if each.code == "refused-by-1.x"]


@settings(max_examples=300)
@given(tokenizer_files())
@pytest.mark.slow
def test_1_x_refuses_the_generated_files_that_we_say_it_does(refusal, data):
    # The generated files leave out a default that the library always writes.
    data = data.replace(b'"BertNormalizer",', b'"BertNormalizer", "strip_accents": null,')
    said, reason = says_1x_refuses(data), refusal(data)
    assert bool(said) == bool(reason), (said, reason)


def test_1_x_refuses_the_real_files_that_we_say_it_does(refusal, real_file):
    data = real_file.read_bytes()
    assert bool(says_1x_refuses(data)) == bool(refusal(data))


@pytest.mark.parametrize("name", ["protein", "char-english"])
def test_1_x_takes_the_repaired_copy(refusal, name):
    assert refusal(check(name).repair().data) is None
