"""Self-contained HTML for a notebook cell or a report."""

import json
from base64 import b64encode
from functools import partial
from html import escape
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from explorer.limits import MB
from explorer.tokenizer.pools import run_isolated
from explorer.views.assets import script, styles
from explorer.workers.worker import Budget

if TYPE_CHECKING:
    import altair as alt


def embed(body: str, *sheets: str, module: str | None = None, data: Any = None) -> str:
    """`body` must read by itself, since an untrusted notebook drops styles and scripts.

    `module` names a script in `web/` whose export `mount(root, data)` then brings it to life.
    """
    root = f"tx-{uuid4().hex}"
    # The two ignore classes keep MathJax from rewriting $x$.
    html = f'<style>{styles(*sheets)}</style><div id="{root}" class="tx tex2jax_ignore mathjax_ignore">{body}</div>'
    if module is None:
        return html
    source = b64encode(script(module).encode()).decode()
    payload = json.dumps(data).replace("<", "\\u003c")
    return (
        f'{html}<script type="module">import {{ mount }} from "data:text/javascript;base64,{source}";'
        f'mount(document.getElementById("{root}"), {payload});</script>'
    )


def chart_image(chart: "alt.TopLevelMixin", description: str) -> str:
    """A chart as an image, which needs no script, server or CDN."""
    import vl_convert

    # In a worker, since the converter holds the interpreter for up to a second, and aborts on control characters.
    draw = partial(vl_convert.vegalite_to_svg, allowed_base_urls=[])
    svg = run_isolated("Drawing a chart", Budget(20, 1000 * MB), draw, chart.to_dict())
    source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
    return f'<img class="chart" src="{source}" alt="{escape(description)}">'
