"""Premiums as a heat map of languages by tokenizers."""

import math
from html import escape
from itertools import groupby

from explorer.analysis.corpus.languages import MOST_LOSS, PREMIUM, Premiums
from explorer.views.compare import wording
from explorer.views.compare.grid import SHEET, cell, grid, heading, link, number, quiet, row_heading
from explorer.views.embed import embed
from explorer.wording import counted

_HOTTEST_PREMIUM = 12


def premiums_body(premiums: Premiums, links: bool = False) -> str:
    by_language = groupby(premiums.rows(), key=lambda row: row["language"])
    rows = [
        [row_heading(link(escape(language), index if links else None)), *map(_cell, cells)]
        for index, (language, cells) in enumerate(by_language)
    ]
    headings = [heading("Language"), *(heading(name, PREMIUM) for name in premiums.measurement.tokenizers)]
    about = (
        f"Premium: tokens for the same content, as a multiple of those for {premiums.base}. It is blank where over "
        f"{MOST_LOSS:.0%} of either text is lost. " + wording.MODEL_TRANSLATED * premiums.model_translated
    )
    read = "".join(map(quiet, wording.accounts(premiums.measurement)))
    return f'{quiet(about)}<div class="heat-map premiums">{grid("premiums", headings, rows)}</div>{read}'


def _cell(row: wording.Row) -> str:
    premium, share = row["premium"], escape(number(row["loss"], "share"))
    loss = "" if row["keeps_text"] else f' <small class="loss">{share} loss</small>'
    if math.isnan(premium):
        return cell(f"–{loss}", "blank", "Too much of this text, or of the base language's, is lost.")
    heat = min(math.log(max(premium, 1), _HOTTEST_PREMIUM), 1)
    tokens = f"<small>{counted(row['tokens'], 'token')}</small>"
    return cell(f"<b>{premium:.2f}×</b> {tokens}{loss}", tooltip=f"Loss: {number(row['loss'], 'share')}", heat=heat)


def premiums_html(premiums: Premiums) -> str:
    return embed(premiums_body(premiums), SHEET)
