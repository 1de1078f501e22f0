"""The API works from any folder and any kind of process, and runs nothing that it finds there."""

import multiprocessing
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.browser.app import COMMAND
from tests.tokenizer_files import bundled_path

METHODS = multiprocessing.get_all_start_methods()
SCRIPT = """
import explorer

def ids(text):
    return explorer.segment("bpe-hello", text).ids

if __name__ == "__main__":
    assert ids("Hello") == [31]  # so that a fork inherits workers
    {}
    assert ids("Hello") == [31]
"""


def run_script(folder, body):
    (folder / "script.py").write_text(SCRIPT.format("\n    ".join(body)))
    subprocess.run([sys.executable, folder / "script.py"], check=True, timeout=120)


@pytest.mark.parametrize(
    "command",
    [
        [shutil.which("tokenizer-explorer", path=Path(sys.executable).parent), "check", "."],
        [*COMMAND, "check", "."],
        [sys.executable, "-P", "-c", "import explorer, sys; check = explorer.check; sys.path[:0] = ['']; check('.')"],
    ],
    ids=["command", "python -m", "notebook"],
)
def test_checking_a_downloaded_folder_runs_nothing_in_it(command, tmp_path):
    shutil.copy(bundled_path("demo-bpe"), tmp_path / "tokenizer.json")
    for name in ("tokenize", "random", "tokenizers", "psutil", "sitecustomize"):
        (tmp_path / f"{name}.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    result = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert result.returncode == 0 and not (tmp_path / "ran").exists(), result.stderr


@pytest.mark.skipif(os.name == "nt", reason="Windows does not let the working folder be deleted")
def test_a_deleted_working_folder(tmp_path):
    (tmp_path / "gone").mkdir()
    run_script(
        tmp_path,
        [
            f"import os; os.chdir({str(tmp_path / 'gone')!r}); os.rmdir(os.getcwd())",
            "from explorer.tokenizer.pools import FOREGROUND; FOREGROUND.stop_idle()",
        ],
    )


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.slow
def test_pools_of_processes(method, tmp_path):
    run_script(
        tmp_path,
        [
            "import multiprocessing; from concurrent.futures import ProcessPoolExecutor",
            f"context = multiprocessing.get_context({method!r})",
            "with context.Pool(2) as pool: assert pool.map(ids, ['Hello'] * 4) == [[31]] * 4",
            "with ProcessPoolExecutor(2, context) as pool: assert list(pool.map(ids, ['Hello'] * 4)) == [[31]] * 4",
            "with context.Pool(1) as pool: found = pool.apply(explorer.segment, [explorer.load('bpe-hello'), 'Hello'])",
            "assert found.ids == [31]",
        ],
    )


@pytest.mark.slow
def test_datasets_map_with_several_processes(tmp_path):
    run_script(
        tmp_path,
        [
            "from datasets import Dataset",
            "tokenizer, data = explorer.load('bpe-hello'), Dataset.from_dict({'text': ['Hello'] * 4})",
            "mapped = data.map(lambda row: {'ids': explorer.segment(tokenizer, row['text']).ids}, num_proc=2)",
            "assert list(mapped['ids']) == [[31]] * 4",
        ],
    )
