"""The parts of the Health page: findings that lead to other pages, and the repaired copy."""

from html import escape

import streamlit as st

from explorer.analysis.health import Health, check
from explorer.analysis.health.compatibility import ALWAYS_REPAIRED
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.actions import show_actions
from explorer.ui.controls import field, remembered
from explorer.ui.jobs import Job
from explorer.ui.memo import memo
from explorer.ui.navigation import go_to
from explorer.ui.saving import pressed, save_button
from explorer.ui.state import desk
from explorer.views.health import SHEETS, health_body
from explorer.views.options import Options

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
        # With the visitor's options, the example might not show what the finding says.
        desk().draft.replace(finding.example or "", Options(chips=desk().draft.options.chips))
        go_to("segment")


def show_repair(health: Health) -> None:
    """The copy is made only when it is asked for."""
    st.subheader("Repaired copy")
    st.caption("Every existing token keeps its id.")
    codes = []
    for finding in health.findings:
        if finding.fix:
            wanted = remembered(f"repair-{health.tokenizer.key[:12]}-{finding.code}", True)
            with st.container(gap=None):
                if field(st.checkbox, finding.title, wanted, disabled=finding.code in ALWAYS_REPAIRED):
                    codes.append(finding.code)
                st.html(f'<div style="{_CHANGE_STYLE}">{escape(finding.fix.change)}</div>')
    shape = {"disabled": not codes, "width": "stretch"}
    file_name = f"{health.tokenizer.name}-repaired.json"
    save_button("Download", file_name, lambda: health.repair(codes).data, type="primary", **shape)
    if pressed("Add to my tokenizers", "add-repaired", help="To check it, or compare the two.", **shape):
        _add_repaired(health, codes)


def _add_repaired(health: Health, codes: list[str]) -> None:
    current = desk()

    def beside_the_original(name: str) -> None:
        current.compare([health.tokenizer.name, name])
        current.select(name)

    current.jobs.start(
        Job("Repairing", lambda _: current.shelf.add(health.repair(codes).tokenizer), beside_the_original)
    )
    st.rerun()
