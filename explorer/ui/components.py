"""The product's own views, placed on a page."""

from functools import cache
from hashlib import sha256
from typing import Any, Literal
from urllib.parse import urlencode

import streamlit as st

from explorer import limits
from explorer.ui.navigation import go_to
from explorer.ui.server import TYPING_ROUTE, app_path
from explorer.ui.state import desk
from explorer.views.assets import script, styles
from explorer.views.live import browser_limits

Form = Literal["full", "compact", "input-only"]


@cache
def component(module: str, *sheets: str) -> Any:
    """The Streamlit component for a script in `views/web`, registered once."""
    name = "-".join([module, *sheets]).replace(".", "_")
    return st.components.v2.component(name, js=script(module), css=styles(*sheets))


def show_view(html: str, *sheets: str, key: str, enlarge: bool = True) -> None:
    """Show the body of a view, whose users' text is escaped already. Tokens in it light up on hover."""
    component("static-app.js", *sheets)(data={"html": html, "look": desk().look if enlarge else ""}, key=key)


def live_text(
    names: list[str] | None = None, *, form: Form = "full", rerun: bool = False, example: str | None = None
) -> str:
    """The text box that all pages share, with tokens that follow each key. Returns the text.

    `names` are tokenizers to show side by side, instead of the selected one. With `rerun`, the page runs again at
    each pause in the typing. With `example`, the box starts from that text and leaves the shared one alone.
    """
    current = desk()
    names = names or [current.selected]
    box = "" if example is None else sha256(example.encode()).hexdigest()[:12]
    if example is not None:
        current.examples.setdefault(box, example)
    text = current.examples[box] if box else current.text
    link_names = [current.shelf.entries[name].link_name for name in names]
    data = browser_limits() | {
        "route": app_path(TYPING_ROUTE),
        "desk": current.secret,
        "box": box,
        "text": text,
        "revision": box or current.revision,
        "tokenizers": names,
        "digests": [current.shelf.get(name).key for name in names],  # a name can come to mean another file
        "look": f"{current.look} {form}" + " compact" * (form == "input-only") + " own-text" * bool(box),
        "rerunOnPause": rerun,
        "linkChars": limits.LINK_CHARS,
        "linkQuery": urlencode([("tokenizer", link or name) for link, name in zip(link_names, names, strict=True)]),
        "linkNote": "Link copied." + " Others will need your tokenizer file too." * (None in link_names),
    }
    result = component("live-app.js", "live.css")(
        data=data, key=f"live-text{box}", on_open_change=lambda: None, on_rerun_change=lambda: None
    )
    target = result.open
    if target and target["page"] in ("merges", "vocabulary") and target["tokenizer"] in current.shelf.entries:
        current.selected, current.focus = target["tokenizer"], {target["page"]: int(target["value"])}
        go_to(target["page"])
    return text
