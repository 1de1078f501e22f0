import subprocess
import sys

import pytest
import tokenizers
import transformers

import explorer
from explorer.errors import ExplorerError
from tests.tokenizer_files import HUB, bundled_path

HELLO = bundled_path("bpe-hello")


def test_every_kind_of_source_loads(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "tokenizer.json").write_bytes(HELLO.read_bytes())
    live = tokenizers.Tokenizer.from_file(str(HELLO))
    sources = [
        ("bpe-hello", "bpe-hello"),
        (HELLO, "bpe-hello"),
        (str(tmp_path / "mine"), "mine"),
        (tmp_path / "mine" / "tokenizer.json", "mine"),
        (HELLO.read_bytes(), "tokenizer"),
        (live, "tokenizer"),
        (transformers.PreTrainedTokenizerFast(tokenizer_object=live, name_or_path="owner/model"), "owner/model"),
    ]
    for source, name in sources:
        tokenizer = explorer.load(source)
        assert (tokenizer.name, explorer.segment(tokenizer, "Hello world").ids) == (name, [31, 29])


@pytest.mark.hub
def test_a_hub_name_loads():
    assert explorer.segment(HUB["gpt2"], "Hello world").ids == [15496, 995]


def test_bad_sources_name_their_cause(tmp_path):
    cases = [
        (tmp_path / "absent.json", "There is no file"),
        ("absent.json", "There is no file"),
        (tmp_path, "tokenizer.json"),
        ("no such thing", "not a file"),
        ("nul\0byte.json", "cannot be read"),
        (42, "cannot be loaded"),
    ]
    for source, cause in cases:
        with pytest.raises(ExplorerError, match=cause):
            explorer.load(source)


def test_a_script_needs_no_main_guard_and_no_streamlit(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import sys, explorer\n"
        "print('numpy' in sys.modules, explorer.segment('bpe-hello', 'Hello').ids, 'streamlit' in sys.modules)\n"
    )
    result = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert (result.stdout.strip(), result.stderr) == ("False [31] False", "")
