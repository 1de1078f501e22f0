"""Health: what is wrong with the tokenizer, and a repaired copy."""

import streamlit as st

from explorer.ui.health import health_of, show_findings, show_repair
from explorer.ui.session import tab_state

with st.spinner("Checking…"):
    health = health_of(tab_state().tokenizer)

if any(finding.fix for finding in health.findings):
    findings, repair = st.columns([7, 3], gap="medium")
    with findings:
        show_findings(health)
    with repair, st.container(border=True):
        show_repair(health)
else:
    show_findings(health)
