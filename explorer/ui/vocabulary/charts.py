"""One section of charts at a time. What is selected in them narrows the table."""

from explorer.analysis.vocabulary.records import Query
from explorer.analysis.vocabulary.result import Vocabulary
from explorer.errors import ExplorerError
from explorer.ui.components import Click, show_view
from explorer.ui.controls import buttons, first_of
from explorer.ui.memo import memo
from explorer.ui.vocabulary.browsing import Browsing
from explorer.views.charts import chart_html, gallery
from explorer.views.markup import problem, quiet
from explorer.views.vocabulary.gallery import Draw, Panel, sections


@memo(128)
def _drawn(vocabulary: Vocabulary, draw: Draw) -> Panel | ExplorerError | None:
    try:
        return draw(vocabulary)
    except ExplorerError as error:
        return error


def show_charts(vocabulary: Vocabulary, state: Browsing) -> Query:
    def pick(click: Click) -> None:
        """A click selects one mark, or clears the selection. With Shift, it adds the mark or takes it away."""
        before = state.picked.get(click.action, frozenset())
        after = before ^ {click.value} if click.with_shift or before == {click.value} else frozenset([click.value])
        state.picked = {**state.picked, click.action: after}

    available, query, charts = sections(vocabulary), Query(ids=state.listed), []
    if not available:
        return query
    section = first_of("vocabulary-section", available)
    if len(available) > 1:
        buttons("Charts", list(available), section)
    for panel in filter(None, (_drawn(vocabulary, draw) for draw in available[section.value])):
        if isinstance(panel, ExplorerError):
            charts.append(problem(f"This chart needs to encode text, which failed. {panel}"))
            continue
        title = panel.chart.title
        picked = sorted(place for place in state.picked.get(title, ()) if place < len(panel.chart.marks))
        charts.append(chart_html(panel.chart, action=title, picked=picked))
        query = panel.narrow(query, picked) if picked else query
    body = gallery(charts) if charts else quiet("This tokenizer has nothing to chart here.")
    show_view(body, key="vocabulary-charts", on_click=pick)
    return query
