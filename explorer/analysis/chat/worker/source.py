"""What a template's source says, without running it."""

from collections.abc import Iterator
from functools import lru_cache

from jinja2 import meta, nodes
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.sandbox import ImmutableSandboxedEnvironment

from explorer.analysis.chat.records import TemplateOutline

_SEARCHES = {"split", "rsplit", "partition", "rpartition", "startswith", "endswith", "replace", "find", "index"}
_FUNCTIONS = {"raise_exception", "strftime_now"}


class _Generation(Extension):
    """Only parses the tag. transformers gives it its meaning."""

    tags = {"generation"}  # noqa: RUF012 - as Jinja declares it

    def parse(self, parser: Parser) -> nodes.Node:
        next(parser.stream)
        return nodes.Scope(parser.parse_statements(("name:endgeneration",), drop_needle=True))


@lru_cache(64)
def outline_of(source: str) -> TemplateOutline:
    tree = ImmutableSandboxedEnvironment(extensions=[_Generation, loopcontrols]).parse(source)
    keywords = {each.value for each in _sought(tree) if isinstance(each, nodes.Const) and isinstance(each.value, str)}
    has_markers = tree.find(nodes.Scope) is not None and "endgeneration" in source
    variables = meta.find_undeclared_variables(tree) - _FUNCTIONS
    tested = {test.node.name for test in tree.find_all(nodes.Test) if isinstance(test.node, nodes.Name)}
    assigned = {name.name for name in tree.find_all(nodes.Name) if name.ctx == "store"}
    # Jinja also lists whatever is set in only one branch of an `if`.
    optional = variables - (assigned - tested)
    return TemplateOutline(
        frozenset(variables),
        tuple(sorted(optional)),
        frozenset(tested),
        has_markers,
        "tool_calls" in source,
        tuple(sorted(filter(str.strip, keywords))),
    )


def _sought(tree: nodes.Template) -> Iterator[nodes.Expr]:
    for test in tree.find_all(nodes.Compare):
        if test.ops[0].op in ("in", "notin"):
            yield test.expr
    for call in tree.find_all(nodes.Call):
        if isinstance(call.node, nodes.Getattr) and call.node.attr in _SEARCHES:
            yield from call.args[:1]
    for step in tree.find_all(nodes.Filter):
        if step.name == "replace":
            yield from step.args[:1]
