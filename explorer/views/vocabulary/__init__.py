"""A vocabulary as figures, charts, a table and a card for one token."""

from explorer.analysis.vocabulary import Query, Vocabulary
from explorer.analysis.vocabulary.records import TokenDetail
from explorer.errors import ExplorerError
from explorer.views.embed import chart_image, embed
from explorer.views.vocabulary.gallery import sections
from explorer.views.vocabulary.listing import SHEETS, card_html, figures_html, rows_html

_NOTEBOOK_ROWS = 20
_NOTEBOOK_WIDTH = 300


def token_html(token: TokenDetail) -> str:
    return embed(card_html(token, links=False), *SHEETS)


def vocabulary_html(vocabulary: Vocabulary) -> str:
    images = []
    for draw in (draw for section in sections(vocabulary).values() for draw in section):
        try:
            panel = draw(vocabulary)
        except ExplorerError:  # a tokenizer that cannot encode still has the other charts
            continue
        if panel:
            images.append(chart_image(panel.chart.properties(title=panel.title, width=_NOTEBOOK_WIDTH), panel.title))
    first = vocabulary.find(Query(), 0, _NOTEBOOK_ROWS)
    return embed(
        f'{figures_html(vocabulary)}<div class="gallery">{"".join(images)}</div>{rows_html(first.tokens, None, False)}'
        f'<p class="quiet">The first {len(first.tokens)} of {first.total:,} tokens.</p>',
        *SHEETS,
    )
