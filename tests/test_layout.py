"""Rules about the package as a whole that no linter checks."""

import ast
from collections import Counter
from importlib import import_module
from inspect import signature
from pkgutil import resolve_name, walk_packages

import pytest

import explorer
from explorer.display import Displayable
from explorer.paths import ROOT

for module in walk_packages(import_module("explorer.analysis").__path__, "explorer.analysis."):
    import_module(module.name)


@pytest.mark.parametrize("result", Displayable.__subclasses__(), ids=lambda result: result.__name__)
def test_a_result_names_a_view_that_takes_it(result):
    first, *others = signature(resolve_name(result.view)).parameters.values()
    assert first.annotation is result
    assert all(other.default is not other.empty for other in others)


def test_no_public_name_belongs_to_two_classes():
    trees = (ast.parse(path.read_bytes()) for path in (ROOT / "explorer").rglob("*.py"))
    names = Counter(node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1 and not name.startswith("_")] == []


def test_the_documented_names_are_there():
    assert all(callable(getattr(explorer, name)) for name in [*explorer.__all__, "playground"])
    assert {"load", "segment", "ExplorerError"} <= set(explorer.__all__) and "playground" not in explorer.__all__
    for name in ("analysis.corpus:premiums", "analysis.overlap:overlaps", "views.compare.report:report_html"):
        assert callable(resolve_name(f"explorer.{name}"))
