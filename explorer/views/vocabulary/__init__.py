"""A vocabulary as figures, charts, a table and a card for one token."""

from markupsafe import Markup

from explorer.analysis.vocabulary.records import Query
from explorer.analysis.vocabulary.result import Vocabulary
from explorer.errors import ExplorerError
from explorer.views import charts
from explorer.views.tables import first_of_rows
from explorer.views.vocabulary.gallery import sections
from explorer.views.vocabulary.listing import figures_html, rows_html

_NOTEBOOK_ROWS = 20


def vocabulary_html(vocabulary: Vocabulary) -> Markup:
    images = []
    for draw in (draw for section in sections(vocabulary).values() for draw in section):
        try:
            panel = draw(vocabulary)
        except ExplorerError:  # a tokenizer that cannot encode still has the other charts
            continue
        if panel:
            images.append(charts.chart_html(panel.chart, as_image=True))
    first = vocabulary.find(Query(), 0, _NOTEBOOK_ROWS)
    rows = rows_html(first.tokens, None, False) + first_of_rows(_NOTEBOOK_ROWS, first.total)
    return figures_html(vocabulary) + charts.gallery(images) + rows
