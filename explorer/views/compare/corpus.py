"""A measurement as tables: the figures with their losses, the worst-split words, and telling documents."""

from markupsafe import Markup

from explorer.analysis.corpus.measurement import Measurement
from explorer.analysis.corpus.metrics import KEEPING, LOSSES, METRICS
from explorer.analysis.tables import DataFrame
from explorer.views.charts import Axis, Line, chart_html, gallery, lines
from explorer.views.chips import and_more, code
from explorer.views.compare import wording
from explorer.views.marks import label
from explorer.views.markup import NOTHING, facts, folded, html, paragraph, quiet, spaced
from explorer.views.tables import cell, grid, heading, link, number, row_heading
from explorer.wording import clipped

DEFAULT_CONTEXT = 512
COLUMNS = [name for name in METRICS if name not in LOSSES]
_MOST_WITH_DETAIL = 6
_DETAIL_ROWS = 10
_MOST_PIECES = 24
_EXCERPT_CHARS = 70


def summary_body(measurement: Measurement) -> Markup:
    """One table for all corpora, so that their columns line up."""
    table_rows: list[list[Markup]] = []
    across = len(COLUMNS) + 1
    for corpus, reading in measurement.read.items():
        rows = measurement.on(corpus).rows()
        title = html(t'<b>{corpus}</b> <span class="quiet">{wording.size_of(rows[0])}.</span> {wording.verdict(rows)}')
        table_rows.append([html(t'<th scope="rowgroup" class="group" colspan="{across}">{title}</th>')])
        if reading.is_worth_telling:
            table_rows.append([html(t'<td class="note" data-testid="read" colspan="{across}">{reading}</td>')])
        table_rows += [[row_heading(row["tokenizer"]), *_cells(row, len(rows) > 1)] for row in rows]
        table_rows += [[html(t'<td class="note quiet" colspan="{across}">{note}</td>')] for note in wording.notes(rows)]
    headings = [heading("Tokenizer"), *(heading(METRICS[name].title, METRICS[name].definition) for name in COLUMNS)]
    # A tooltip needs a mouse, so the definitions are also here to open.
    terms = facts({metric.title: metric.definition for metric in METRICS.values()})
    return grid("corpus-summary", headings, table_rows) + folded("What the figures mean", terms + paragraph(KEEPING))


def _cells(row: wording.Row, has_rivals: bool) -> list[Markup]:
    shown = {name: number(row[name], METRICS[name].form) for name in COLUMNS}
    look, tooltip = "", ""
    if not row["keeps_text"]:
        look, tooltip = "doubtful", "Not a fair figure: this tokenizer loses part of the text."
    elif row["best"] and has_rivals:
        look, shown["tokens"] = "best", f"★ {shown['tokens']}"
    cells = {name: cell(text) for name, text in shown.items()}
    cells |= {name: cell(shown[name], look, tooltip) for name in ("tokens", "bytes_per_token")}
    detail = html(t" <small>{wording.losses(row)}</small>") if row["loss"] else NOTHING
    cells["loss"] = cell(shown["loss"] + detail, "words" if row["keeps_text"] else "words loss")
    return list(cells.values())


def words_body(words: DataFrame, links: bool = False) -> Markup:
    """Rows of `Measurement.worst_words`."""
    if words.empty:
        return quiet("No word here takes more than one token. Only words of letters count.")
    rows = (
        [row_heading(link(_excerpt(word.strip()), index if links else None)), cell(f"{len(pieces):,}"), _pieces(pieces)]
        for index, (word, pieces) in enumerate(zip(words["word"], words["pieces"], strict=True))
    )
    return grid("worst-words", map(heading, ["Word", "Tokens", "Pieces"]), rows)


def _pieces(pieces: list[str]) -> Markup:
    return cell(spaced([*map(code, pieces[:_MOST_PIECES]), *and_more(len(pieces) - _MOST_PIECES)]), "words")


def _excerpt(text: str) -> Markup:
    words = (label(word, _EXCERPT_CHARS + 1) for word in clipped(text, _EXCERPT_CHARS).split(" "))
    return html(t"<bdi>{' '.join(words).strip() or label(text)}</bdi>")


def differences_body(documents: DataFrame, first: str, second: str, links: bool = False) -> Markup:
    """Rows of `Measurement.differences`."""
    if documents.empty:
        return quiet("These two give every document the same number of tokens.")
    rows = (
        [
            cell(link(_excerpt(row["text"]), index if links else None), "words"),
            *(cell(f"{row[name]:,}") for name in ("document", "first_tokens", "second_tokens")),
            cell(f"{row['difference']:+,}"),
        ]
        for index, row in enumerate(documents.to_dict("records"))
    )
    return grid("differences", map(heading, ["Document", "Number", first, second, "Difference"]), rows)


def fits_body(measurement: Measurement, context: int) -> Markup:
    """For one corpus."""
    loses = Markup(' <span class="loss">loses text</span>')
    shares = (
        html(t"{row['tokenizer']} <b>{number(share, 'share')}</b>{None if row['keeps_text'] else loses}")
        for row, share in zip(measurement.rows(), measurement.fits(context)["share_that_fits"], strict=True)
    )
    return html(t'<p data-testid="fits">Documents that fit in {context:,} tokens: {Markup(" · ").join(shares)}</p>')


def charts_body(measurement: Measurement, context: int, as_images: bool = False) -> Markup:
    """For one corpus. A tokenizer that loses text is named as such, since its line would otherwise flatter it."""

    def by_tokenizer(table: DataFrame, x: str, y: str) -> dict[str, Line]:
        return {
            name if row["keeps_text"] else f"{name} (loses text)": (points[x].to_numpy().clip(1), points[y].to_numpy())
            for name, row in zip(measurement.tokenizers, measurement.rows(), strict=True)
            for points in [table[table["tokenizer"] == name]]
        }

    lengths = by_tokenizer(measurement.lengths, "tokens", "share_that_fits")
    uses = by_tokenizer(measurement.frequencies, "rank", "uses")
    share = Axis("Share", is_share=True)
    charts = [
        lines("Documents that fit", lengths, Axis("Tokens in a document", is_log=True), share, rule=context),
        lines("How often each token is used", uses, Axis("Rank of the token", is_log=True), Axis("Uses", is_log=True)),
    ]
    return fits_body(measurement, context) + gallery(chart_html(each, as_images) for each in charts)


def _details(measurement: Measurement, context: int) -> Markup:
    """For one corpus."""
    (first, *others), words = measurement.tokenizers, measurement.worst_words
    body = charts_body(measurement, context, as_images=True)
    for name in measurement.tokenizers:
        table = words_body(words[words["tokenizer"] == name].head(_DETAIL_ROWS))
        body += html(t"<h4>Worst-split words: {name}</h4>{table}")
    for name in others:
        table = differences_body(measurement.differences(first, name).head(_DETAIL_ROWS), first, name)
        body += html(t"<h4>Where {first} and {name} differ most</h4>{table}")
    return body


def measurement_body(measurement: Measurement, context: int = DEFAULT_CONTEXT, chosen: str = "") -> Markup:
    """The details of the `chosen` corpus come first."""
    corpora = sorted(measurement.corpora, key=lambda corpus: corpus != chosen)
    details = NOTHING.join(
        folded(f"Charts, words and documents: {corpus}", _details(measurement.on(corpus), context))
        for corpus in corpora[:_MOST_WITH_DETAIL]
    )
    rest = quiet(f"Details are shown for {_MOST_WITH_DETAIL} of the corpora." if corpora[_MOST_WITH_DETAIL:] else None)
    return summary_body(measurement) + details + rest
