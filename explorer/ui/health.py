"""The parts of the Health page: findings that lead to other pages, and the repaired copy."""

import streamlit as st

from explorer.analysis.health.finding import ALWAYS_REPAIRED
from explorer.analysis.health.result import Health, check
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.saving import zipped
from explorer.ui.components import show_view
from explorer.ui.controls import field, remembered
from explorer.ui.jobs import Job
from explorer.ui.memo import memo
from explorer.ui.navigation import go_to
from explorer.ui.saving import pressed, save_button
from explorer.ui.session import tab_state
from explorer.views.health import health_body
from explorer.views.markup import html
from explorer.views.options import Options

_CHANGE_STYLE = "font-size:0.85em;line-height:1.35;padding-left:1.5rem;overflow-wrap:anywhere"


@memo(32)
def health_of(tokenizer: Tokenizer) -> Health:
    return check(tokenizer)


def show_findings(health: Health) -> None:
    click = show_view(health_body(health, links=True), key="findings")
    if click is None:
        return
    if click.action == "token":
        tab_state().focus = {"vocabulary": click.value}
        go_to("vocabulary")
    for finding in health.findings[click.value : click.value + 1]:
        if click.action == "tokens":
            tab_state().focus = {"vocabulary": finding.token_ids}
            go_to("vocabulary")
        # With the visitor's options, the example might not show what the finding says.
        tab_state().draft.replace(finding.example or "", Options(chips=tab_state().draft.options.chips))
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
                st.html(html(t'<div style="{_CHANGE_STYLE}">{finding.fix.change}</div>'))
    shape = {"disabled": not codes, "width": "stretch"}
    is_folder = health.tokenizer.outline.facts is not None

    def make() -> bytes:
        repair = health.repair(codes)
        return zipped(repair.files) if is_folder else repair.data

    file_name = f"{health.tokenizer.name}-repaired.{'zip' if is_folder else 'json'}"
    save_button("Download", file_name, make, type="primary", **shape)
    if pressed("Add to my tokenizers", "add-repaired", help="To check it, or compare the two.", **shape):
        _add_repaired(health, codes)


def _add_repaired(health: Health, codes: list[str]) -> None:
    current = tab_state()

    def beside_the_original(name: str) -> None:
        current.compare([health.tokenizer.name, name])
        current.select(name)

    job = Job("Repairing", lambda _: current.store.add(health.repair(codes).tokenizer), beside_the_original)
    current.jobs.start(job)
    st.rerun()
