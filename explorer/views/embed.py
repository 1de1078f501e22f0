"""The scripts and styles in `web/` as strings, and self-contained HTML made with them for a notebook or a report."""

import json
import re
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from urllib.parse import quote
from uuid import uuid4

from markupsafe import Markup

from explorer.views import palette

_WEB = Path(__file__).with_name("web")
MOST_IN_BADGE = 24
# Those of the views that have no player.
VIEW_SHEETS = ("chat.css", "compare.css", "dataset.css", "health.css", "lesson.css", "pipeline.css", "vocabulary.css")
# JupyterLab, VS Code and Colab.
_IN_DARK_NOTEBOOK = ":is(body[data-jp-theme-light=false], body.vscode-dark, html[theme=dark]) .tx"


@cache
def script(name: str) -> str:
    """An ES module, with the modules that it imports from `./` carried inside it as data URLs."""

    def inlined(match: re.Match[str]) -> str:
        return f'from "data:text/javascript;base64,{b64encode(script(match[1]).encode()).decode()}"'

    return re.sub(r'from "\./([\w-]+\.js)"', inlined, (_WEB / name).read_text("utf-8"))


@cache
def styles(*names: str) -> str:
    """The look that all views share, followed by the named style sheets."""
    sheets = [(_WEB / name).read_text("utf-8") for name in ("base.css", "tokens.css", *names)]
    return "\n".join([_colours(), *sheets, _badges()])


def colour_variables(selector: str, dark: bool | None = None) -> str:
    """A rule that sets the palette for one theme or, by default, for whichever the element inherits."""
    values = {
        name: f"light-dark({', '.join(pair)})" if dark is None else pair[dark] for name, pair in palette.THEMED.items()
    }
    rule = f"{selector}{{{''.join(f'--{name}:{value};' for name, value in values.items())}}}"
    return f"@supports (color:light-dark(red, red)){{{rule}}}" if dark is None else rule


def _colours() -> str:
    """Browsers from before 2024 lack `light-dark()`, and go by what the host says of its theme."""
    return "".join(
        [
            f"{_IN_DARK_NOTEBOOK}{{color-scheme:dark}}",
            colour_variables(".tx", dark=False),
            colour_variables(f":where({_IN_DARK_NOTEBOOK}, .dark).tx", dark=True),
            f"@media (prefers-color-scheme:dark){{{colour_variables(':where(.report) .tx', dark=True)}}}",
            colour_variables(".tx"),
            *(f".tx .c{index}{{--colour:var(--c{index})}}" for index in range(len(palette.LIGHT_TOKENS))),
        ]
    )


def _badges() -> str:
    """A count is drawn as a background, since any element inside a word would break Arabic joining."""
    rules = []
    for count in range(2, MOST_IN_BADGE + 2):
        picture = (
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 12"><rect width="16" height="12" rx="4" '
            'fill="#4a5568"/><text x="8" y="10" fill="#fff" font-size="11" font-family="sans-serif" '
            f'font-weight="bold" text-anchor="middle">{count if count <= MOST_IN_BADGE else "++"}</text></svg>'
        )
        rules.append(f'.tx .n{count}{{--badge:url("data:image/svg+xml,{quote(picture)}")}}')
    return "\n".join(rules)


def embed(body: Markup, sheets: Sequence[str] = VIEW_SHEETS, module: str | None = None, data: object = None) -> str:
    """`body` must read by itself, since an untrusted notebook drops styles and scripts.

    `module` names a script in `web/` whose export `mount(root, data)` then brings it to life.
    """
    root = f"tx-{uuid4().hex}"
    # The two ignore classes keep MathJax from rewriting $x$.
    page = f'<style>{styles(*sheets)}</style><div id="{root}" class="tx tex2jax_ignore mathjax_ignore">{body}</div>'
    if module is None:
        return page
    source = b64encode(script(module).encode()).decode()
    payload = json.dumps(data).replace("<", "\\u003c")
    return (
        f'{page}<script type="module">import {{ mount }} from "data:text/javascript;base64,{source}";'
        f'mount(document.getElementById("{root}"), {payload});</script>'
    )
