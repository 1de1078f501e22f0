"""The parts of the Health page: findings that lead to other pages, and the repaired copy."""

from html import escape

import streamlit as st

from explorer.analysis.health import Health, check
from explorer.analysis.health.compatibility import ALWAYS_REPAIRED
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.actions import show_actions
from explorer.ui.memo import memo
from explorer.ui.messages import errors_shown
from explorer.ui.navigation import go_to
from explorer.ui.state import desk
from explorer.views.health import SHEETS, health_body

_CHANGE_STYLE = "font-size:0.85em;line-height:1.35;padding-left:1.5rem;overflow-wrap:anywhere"


@memo(32)
def health_of(tokenizer: Tokenizer) -> Health:
    return check(tokenizer)


def show_findings(health: Health) -> None:
    action = show_actions(health_body(health, links=True), *SHEETS, key="findings")
    if action is None:
        return
    if action.name == "token":
        desk().focus = {"vocabulary": action.value}
        go_to("vocabulary")
    for finding in health.findings[action.value : action.value + 1]:
        if action.name == "tokens":
            desk().focus = {"vocabulary": finding.token_ids}
            go_to("vocabulary")
        desk().set_text(finding.example or "")
        go_to("segment")


def show_repair(health: Health) -> None:
    """The copy is made only when it is asked for."""
    st.subheader("Repaired copy")
    st.caption("Every existing token keeps its id.")
    codes = []
    for finding in health.findings:
        if finding.fix:
            key, is_forced = f"repair-{health.tokenizer.key}-{finding.code}", finding.code in ALWAYS_REPAIRED
            with st.container(gap=None):
                codes += [finding.code] * st.checkbox(finding.title, value=True, disabled=is_forced, key=key)
                st.html(f'<div style="{_CHANGE_STYLE}">{escape(finding.fix.change)}</div>')
    file_name = f"{health.tokenizer.name}-repaired.json"
    st.download_button(
        "Download",
        lambda: health.repair(codes).data,
        file_name,
        "application/json",
        type="primary",
        on_click="ignore",
        disabled=not codes,
        width="stretch",
    )
    if st.button("Add to my tokenizers", disabled=not codes, width="stretch", help="To check it, or compare the two."):
        with errors_shown(), st.spinner("Repairing…"):
            current = desk()
            name = current.shelf.add(health.repair(codes).tokenizer)
            current.compared = [current.selected, name]
            current.select(name)
            st.rerun()
