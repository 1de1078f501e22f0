"""The examples in the docs run, and the tour notebook executes."""

import re
import shlex
import shutil
import subprocess

import nbformat
import pytest
from nbclient import NotebookClient

from explorer import limits
from explorer.paths import ROOT
from tests.browser.app import COMMAND
from tests.tokenizer_files import bundled_path

DOCS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(path, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", path.read_text("utf-8"))


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    shutil.copy(bundled_path("demo-bpe"), tmp_path / "tokenizer.json")
    shutil.copy(ROOT / "fixtures" / "corpora" / "prose.txt", tmp_path / "corpus.txt")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("path", [path for path in DOCS if blocks(path, "python")], ids=lambda path: path.name)
def test_python_examples_run_and_show_true_values(path, readers_folder):
    """A line such as `expression  # -> value` claims that value."""
    code = re.sub(r"(?m)^(\S.*?)\s+# -> (.*)$", r"assert (\1) == (\2), repr(\1)", "\n".join(blocks(path, "python")))
    exec(compile(code, path.name, "exec"), {})


@pytest.mark.parametrize("block", [block for path in DOCS for block in blocks(path, "console")], ids=lambda b: b[:60])
@pytest.mark.slow
def test_commands_run_and_print_what_the_docs_show(block, readers_folder):
    for command, shown in re.findall(r"(?m)^\$ tokenizer-explorer (.*)\n((?:[^$].*\n)*)", block):
        result = subprocess.run([*COMMAND, *shlex.split(command)], capture_output=True, encoding="utf-8", check=True)
        assert " ".join(shown.split()) in " ".join(result.stdout.split())


@pytest.mark.parametrize("path", DOCS, ids=lambda path: path.name)
def test_links_lead_to_files(path):
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", path.read_text("utf-8")):
        assert (path.parent / target).exists(), target


def test_the_docs_state_every_limit():
    table = (ROOT / "docs" / "formats.md").read_text("utf-8")
    stated = {name: (number, unit) for number, unit, name in re.findall(r"\| ([\d,]+) ?(\w*)[^|]*\| `(\w+)` \|", table)}
    scale = {"MB": limits.MB, "GB": 1024 * limits.MB, "minutes": 60, "hours": 3600}
    values = {name: int(number.replace(",", "")) * scale.get(unit, 1) for name, (number, unit) in stated.items()}
    assert values == {name: value for name, value in vars(limits).items() if name.isupper() and name != "MB"}


@pytest.mark.slow
def test_the_tour_notebook_executes_and_its_results_display():
    notebook = nbformat.read(ROOT / "docs" / "tour.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300).execute()
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("tex2jax_ignore" in data.get("text/html", "") for data in shown) >= 9
    assert any("application/vnd.jupyter.widget-view+json" in data for data in shown)
