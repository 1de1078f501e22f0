"""A notebook's help reads signatures, which evaluates their annotations."""

import inspect
from importlib import import_module
from pkgutil import walk_packages

import explorer.analysis


def functions_of(module):
    for member in [*vars(module).values()]:
        if getattr(member, "__module__", None) == module.__name__:
            yield from filter(inspect.isfunction, [*vars(member).values()] if inspect.isclass(member) else [member])


def test_every_analysis_has_a_signature():
    modules = [import_module(each.name) for each in walk_packages(explorer.analysis.__path__, "explorer.analysis.")]
    signatures = {each.__qualname__: inspect.signature(each) for module in modules for each in functions_of(module)}
    assert "context" in signatures["Measurement.fits"].parameters
