"""The browser remembers a tab's texts and a summary of its state, and a new session asks for them.

So a reload finds its own tab state whatever other tabs have done, and the work outlives a restart of the server.
"""

from contextlib import suppress
from typing import Any

import streamlit as st

from explorer import limits
from explorer.ui import visitors
from explorer.ui.components import component
from explorer.ui.drafts import SHARED_BOX, Draft
from explorer.ui.hub_loading import fetch_missing
from explorer.ui.session import attach, has_tab_state, tab_state, visitor_name
from explorer.ui.tab_state import TabState, new_secret
from explorer.ui.visitor_store import Reference
from explorer.views.options import Options

_MOST_BOXES = 200
_MOST_CHOICE_CHARS = 200_000
# What a browser remembers may come from another release, or from no release at all.
_MALFORMED = (AttributeError, KeyError, TypeError, ValueError)


def recognise_tab() -> bool:
    """Whether the session has its tab state. If not, the browser has been asked, and its answer starts another run."""
    if has_tab_state() or "Origin" not in st.context.headers:  # with none, it is no browser
        return True
    question = {"question": new_secret(), "mostChars": limits.TEXT_CHARS}
    component("tab-app.js")(data=question, key="tab-question", on_answer_change=_hear_answer)
    return False


def tell_tab() -> None:
    current = tab_state()
    data = {
        "state": _summary(current),
        "draft": current.draft.for_browser(SHARED_BOX),
        "files": [{"id": file_id, "name": file.name} for file_id, file in current.saved.items()],
    }
    component("tab-app.js")(data=data, key="tab")


def _summary(current: TabState) -> dict[str, Any]:
    return {
        "secret": current.secret,
        "chosen": current.chosen,
        "compared": current.compared,
        "choices": {name: each for name, each in current.choices.items() if not _is_long_text(each)},
        "uploads": current.store.uploads,
    }


def _is_long_text(choice: object) -> bool:
    return isinstance(choice, str) and len(choice) > _MOST_CHOICE_CHARS


def _hear_answer() -> None:
    answer = st.session_state["tab-question"].answer
    if has_tab_state() or not isinstance(answer, dict):
        return
    summary = answer.get("state")
    opened = _tab_for(summary if isinstance(summary, dict) else {}, is_copy=bool(answer.get("isCopy")))
    for draft in opened.drafts.values():
        draft.is_in_browser = False
    with suppress(*_MALFORMED):
        for given in answer["drafts"][:_MOST_BOXES]:
            _take_draft(opened, given)
    attach(opened)


def _tab_for(summary: dict[str, Any], is_copy: bool) -> TabState:
    if own := visitors.tab_with_secret(summary.get("secret")):
        return own.fork() if is_copy else own
    visitor = visitor_name()
    latest = visitors.latest_tab(visitor)
    opened = latest.fork() if latest else visitors.new_tab(visitor)
    if latest and not visitors.is_open(latest):  # nobody has seen them yet
        opened.notices = latest.notices
    with suppress(*_MALFORMED):
        _restore(opened, summary)
    return opened


def _restore(opened: TabState, summary: dict[str, Any]) -> None:
    def reference(given: list[Any]) -> Reference:
        name, digest, link_name = given
        return Reference(str(name), str(digest), None if link_name is None else str(link_name))

    compared = summary["compared"]
    opened.chosen, opened.choices = reference(summary["chosen"]), dict(summary["choices"])
    opened.compared = None if compared is None else list(map(reference, compared[: limits.COMPARED_TOKENIZERS]))
    if lost := [str(name) for name in summary["uploads"] if name not in opened.store.uploads]:
        opened.tell_of_loss("The server was restarted, or you were away for hours, so it no longer has", lost)
    fetch_missing(opened)


def _take_draft(opened: TabState, given: dict[str, Any]) -> None:
    text = given["text"] if isinstance(given["text"], str) and len(given["text"]) <= limits.TEXT_CHARS else None
    draft = opened.drafts.setdefault(str(given["box"]), Draft(text))
    draft.revision = str(given["revision"])
    draft.typed(text, Options.parse(given["options"]), draft.revision)
