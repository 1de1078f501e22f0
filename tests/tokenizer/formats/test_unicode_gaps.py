"""Wherever the two lines of `tokenizers` treat a code point differently, a format 2.0 file must have a doubt."""

import json
import os
import subprocess
import sys

import pytest
import regex

import explorer
from explorer.tokenizer.formats.registry import read
from explorer.tokenizer.formats.unicode_gaps import doubts_about
from tests.tokenizer.formats import unicode_sweep
from tests.tokenizer_files import bpe, tokenizer_file

PYTHON = os.environ.get("EXPLORER_TOKENIZERS_1_PYTHON")
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not PYTHON, reason="EXPLORER_TOKENIZERS_1_PYTHON names no Python with tokenizers 1.x"),
]

_BERT = {"clean_text": True, "handle_chinese_chars": True, "strip_accents": None, "lowercase": True}
STEPS = [
    *(("normalizer", {"type": name}) for name in ("NFC", "NFD", "NFKC", "NFKD", "Lowercase")),
    ("normalizer", {"type": "BertNormalizer", **_BERT}),
    ("pre_tokenizer", {"type": "Punctuation", "behavior": "Isolated"}),
    ("pre_tokenizer", {"type": "Digits", "individual_digits": True}),
    *(("pre_tokenizer", {"type": name}) for name in ("BertPreTokenizer", "Whitespace", "WhitespaceSplit")),
]


@pytest.mark.parametrize(("stage", "step"), STEPS, ids=[step["type"] for _, step in STEPS])
def test_every_code_point_that_differs_is_doubted(stage, step):
    [ours], [theirs] = (
        json.loads(subprocess.check_output([python, "-I", unicode_sweep.__file__, json.dumps([[stage, step]])]))
        for python in (sys.executable, PYTHON)
    )
    differing = [chr(code) for code, a, b in zip(unicode_sweep.CODE_POINTS, ours, theirs, strict=True) if a != b]
    doubts = doubts_about(read(tokenizer_file(bpe("ab"), **{stage: step})))
    assert bool(differing) == bool(doubts)
    assert [hex(ord(char)) for char in differing if not regex.search(doubts[0].pattern, char)] == []


def test_the_text_at_hand_gets_a_caveat(tmp_path):
    (tmp_path / "old.json").write_bytes(tokenizer_file(bpe("ab"), normalizer={"type": "NFKC"}))
    resave = "import tokenizers; tokenizers.Tokenizer.from_file('old.json').save('new.json')"
    subprocess.run([PYTHON, "-I", "-c", resave], cwd=tmp_path, check=True)
    [caveat] = explorer.segment(tmp_path / "new.json", "a\u32ff").caveats
    assert "NFKC knows a newer Unicode" in caveat.message
    assert explorer.segment(tmp_path / "new.json", "ab").caveats == []
    assert explorer.segment(tmp_path / "old.json", "a\u32ff").caveats == []
