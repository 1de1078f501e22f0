"""Self-contained HTML for a notebook cell or a report."""

import json
from base64 import b64encode
from collections.abc import Sequence
from uuid import uuid4

from markupsafe import Markup

from explorer.views.assets import VIEW_SHEETS, script, styles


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
