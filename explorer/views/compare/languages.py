"""Premiums as a heat map of languages by tokenizers."""

import math
from itertools import groupby

from markupsafe import Markup

from explorer.analysis.corpus.languages import MOST_LOSS, PREMIUM, Premiums
from explorer.views.compare import wording
from explorer.views.markup import NOTHING, html, quiet
from explorer.views.tables import cell, grid, heading, link, number, row_heading
from explorer.wording import counted

_HOTTEST_PREMIUM = 12


def premiums_body(premiums: Premiums, links: bool = False) -> Markup:
    by_language = groupby(premiums.rows(), key=lambda row: row["language"])
    rows = [
        [row_heading(link(language, index if links else None)), *map(_cell, cells)]
        for index, (language, cells) in enumerate(by_language)
    ]
    headings = [heading("Language"), *(heading(name, PREMIUM) for name in premiums.measurement.tokenizers)]
    about = (
        f"Premium: tokens for the same content, as a multiple of those for {premiums.base}. It is blank where over "
        f"{MOST_LOSS:.0%} of either text is lost. " + (wording.MODEL_TRANSLATED if premiums.model_translated else "")
    )
    read = map(quiet, wording.accounts(premiums.measurement))
    return html(t'{quiet(about)}<div class="heat-map premiums">{grid("premiums", headings, rows)}</div>{read}')


def _cell(row: wording.Row) -> Markup:
    premium, share = row["premium"], number(row["loss"], "share")
    loss = NOTHING if row["keeps_text"] else html(t' <small class="loss">{share} loss</small>')
    if math.isnan(premium):
        return cell("–" + loss, "blank", "Too much of this text, or of the base language's, is lost.")
    heat = min(math.log(max(premium, 1), _HOTTEST_PREMIUM), 1)
    content = html(t"<b>{premium:.2f}×</b> <small>{counted(row['tokens'], 'token')}</small>{loss}")
    return cell(content, tooltip=f"Loss: {share}", heat=heat)
