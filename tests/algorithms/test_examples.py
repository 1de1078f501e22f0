"""Each algorithm runs by itself, as a student would run it. The replays' tests compare them with the library."""

import subprocess
import sys

import pytest

from explorer.algorithms import bpe, unigram
from explorer.paths import ROOT

PRINTED = {
    "bpe": "l o w e s t\nl o w es t\nl o w est\nlo w est\nlow est\n",
    "bpe_training": "i + n, seen 10 times\nin + g, seen 10 times\ns + ing, seen 6 times\nr + ing, seen 4 times\n",
    "wordpiece": "unkindness -> un ##kind ##ness\nkindly -> kind ##ly\nunkindest -> un ##kind ##e ##st\n",
    "unigram": "['un', 'ion', 'ized']\n",
}


@pytest.mark.parametrize("name", PRINTED)
def test_a_file_runs_with_nothing_installed(name):
    command = [sys.executable, "-I", "-S", ROOT / "explorer" / "algorithms" / f"{name}.py"]
    assert subprocess.check_output(command, text=True).startswith(PRINTED[name])


def test_bpe_takes_the_leftmost_of_equal_pairs():
    assert bpe.encode("aaa", [("a", "a")]) == ["aa", "a"]


def test_unigram_says_when_it_cannot_spell_a_word():
    assert unigram.encode("ab", {"a": -1.0}) is None
