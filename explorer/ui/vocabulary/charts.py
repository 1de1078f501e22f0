"""One section of charts at a time. What is selected in them narrows the table."""

from typing import Any

import streamlit as st

from explorer.analysis.vocabulary import Query, Vocabulary
from explorer.errors import ExplorerError
from explorer.ui.controls import buttons, first_of
from explorer.ui.memo import memo
from explorer.ui.messages import say
from explorer.ui.session import tab_state
from explorer.ui.vocabulary.browsing import Browsing
from explorer.views.vocabulary.charts import PICK, with_selection
from explorer.views.vocabulary.gallery import Draw, Panel, sections


@memo(128)
def _drawn(vocabulary: Vocabulary, draw: Draw) -> tuple[Panel, dict[str, Any]] | str | None:
    """A panel and its spec, which takes Altair longer to write than the analysis takes to count. Or why it failed."""
    try:
        panel = draw(vocabulary)
    except ExplorerError as error:
        return str(error)
    return panel and (panel, panel.chart.to_dict(validate=False))


def show_charts(vocabulary: Vocabulary, state: Browsing) -> Query:
    available, query = sections(vocabulary), Query(ids=state.listed)
    if not available:
        return query
    section = first_of("vocabulary-section", available)
    if len(available) > 1:
        buttons("Charts", list(available), section)
    drawn = [each for draw in available[section.value] if (each := _drawn(vocabulary, draw))]
    if not drawn:
        st.caption("This tokenizer has nothing to chart here.")
    for column, each in zip(st.columns(len(drawn) or 1, gap="medium"), drawn, strict=False):
        with column:
            if isinstance(each, str):
                say("warning", f"This chart needs to encode text, which failed. {each}")
            else:
                query = _show_panel(*each, state, query)
    return query


def _show_panel(panel: Panel, spec: dict[str, Any], state: Browsing, query: Query) -> Query:
    st.markdown(f"**{panel.title}**")
    key = f"vocabulary-{panel.field}-{state.generation}"

    def keep_selection() -> None:
        points = st.session_state[key]["selection"].get(PICK, ())
        state.picked = {**state.picked, panel.field: [point[panel.field] for point in points]}

    picked = state.picked.get(panel.field, [])
    # A chart whose spec changed would be drawn afresh, so it is given a selection only as it comes into view.
    if key not in st.session_state:
        st.session_state[f"{key}-first"] = picked
    spec = with_selection(spec, panel.field, st.session_state[f"{key}-first"])
    on_select = tab_state().callbacks.keep(key, keep_selection)
    st.vega_lite_chart(spec=spec, width="stretch", on_select=on_select, key=key, alt=panel.title)
    return panel.narrow(query, picked) if picked else query
