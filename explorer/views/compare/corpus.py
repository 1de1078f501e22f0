"""A measurement as tables: the figures with their losses, the worst-split words, and telling documents."""

from html import escape

from explorer.analysis.corpus.measurement import Measurement
from explorer.analysis.corpus.metrics import KEEPING, LOSSES, METRICS
from explorer.analysis.tables import DataFrame
from explorer.views.compare import wording
from explorer.views.compare.grid import SHEET, cell, folded, grid, heading, link, number, quiet, row_heading
from explorer.views.embed import chart_image, embed
from explorer.views.marks import label

DEFAULT_CONTEXT = 512
COLUMNS = [name for name in METRICS if name not in LOSSES]
_MOST_WITH_DETAIL = 6
_DETAIL_ROWS = 10
_MOST_PIECES = 24
_EXCERPT_CHARS = 70


def summary_body(measurement: Measurement) -> str:
    """One table for all corpora, so that their columns line up."""
    lines: list[list[str]] = []
    across = f'colspan="{len(COLUMNS) + 1}"'
    for corpus, reading in measurement.read.items():
        rows = measurement.on(corpus).rows()
        lines.append(
            [
                f'<th scope="rowgroup" class="group" {across}><b>{escape(corpus)}</b> '
                f'<span class="quiet">{wording.size_of(rows[0])}.</span> {escape(wording.verdict(rows))}</th>'
            ]
        )
        if reading.is_worth_telling:
            lines.append([f'<td class="note" data-testid="read" {across}>{escape(str(reading))}</td>'])
        lines += [[row_heading(escape(row["tokenizer"])), *_cells(row, len(rows) > 1)] for row in rows]
        lines += [[f'<td class="note quiet" {across}>{escape(note)}</td>'] for note in wording.notes(rows)]
    headings = [heading("Tokenizer"), *(heading(METRICS[name].title, METRICS[name].definition) for name in COLUMNS)]
    # A tooltip needs a mouse, so the definitions are also here to open.
    terms = "".join(f"<dt>{metric.title}</dt><dd>{metric.definition}</dd>" for metric in METRICS.values())
    glossary = folded("What the figures mean", f'<dl class="facts">{terms}</dl><p>{KEEPING}</p>')
    return grid("corpus-summary", headings, lines) + glossary


def _cells(row: wording.Row, has_rivals: bool) -> list[str]:
    cells = {name: cell(escape(number(row[name], METRICS[name].form))) for name in COLUMNS}
    look = "doubtful" if not row["keeps_text"] else "best" if row["best"] and has_rivals else ""
    for name in ("tokens", "bytes_per_token"):
        star = "★ " * (look == "best" and name == "tokens")
        tooltip = "Not a fair figure: this tokenizer loses part of the text." * (look == "doubtful")
        cells[name] = cell(star + number(row[name], METRICS[name].form), look, tooltip)
    detail = f" <small>{wording.losses(row)}</small>" if row["loss"] else ""
    cells["loss"] = cell(escape(number(row["loss"], "share")) + detail, "words" + " loss" * (look == "doubtful"))
    return list(cells.values())


def words_body(words: DataFrame, links: bool = False) -> str:
    """Rows of `Measurement.worst_words`."""
    if words.empty:
        return quiet("No word here takes more than one token. Only words of letters count.")
    rows = (
        [row_heading(link(_excerpt(word.strip()), index if links else None)), cell(f"{len(pieces):,}"), _pieces(pieces)]
        for index, (word, pieces) in enumerate(zip(words["word"], words["pieces"], strict=True))
    )
    return grid("worst-words", map(heading, ["Word", "Tokens", "Pieces"]), rows)


def _pieces(pieces: list[str]) -> str:
    shown = " ".join(f"<code>{escape(label(piece))}</code>" for piece in pieces[:_MOST_PIECES])
    return cell(shown + " …" * (len(pieces) > _MOST_PIECES), "words")


def _excerpt(text: str) -> str:
    words = (label(word, _EXCERPT_CHARS) for word in text[:_EXCERPT_CHARS].split(" "))
    shown = " ".join(words).strip() or label(text)
    return f"<bdi>{escape(shown)}</bdi>" + "…" * (len(text) > _EXCERPT_CHARS)


def differences_body(documents: DataFrame, first: str, second: str, links: bool = False) -> str:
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


def fits_body(measurement: Measurement, context: int) -> str:
    """For one corpus."""
    shares = zip(measurement.rows(), measurement.fits(context)["share_that_fits"], strict=True)
    figures = " · ".join(
        f"{escape(row['tokenizer'])} <b>{escape(number(share, 'share'))}</b>"
        + ("" if row["keeps_text"] else ' <span class="loss">loses text</span>')
        for row, share in shares
    )
    return f'<p data-testid="fits">Documents that fit in {context:,} tokens: {figures}</p>'


def _details(measurement: Measurement, context: int) -> str:
    """For one corpus."""
    from explorer.views.compare import charts  # Altair is slow to import, and a terminal does without it

    names, words = measurement.tokenizers, measurement.worst_words
    parts = [
        chart_image(charts.rank_chart(measurement), "Token frequency against rank"),
        chart_image(charts.length_chart(measurement, context), "Share of documents up to each length"),
        fits_body(measurement, context),
    ]
    for name in names:
        parts += [
            f"<h4>Worst-split words: {escape(name)}</h4>",
            words_body(words[words["tokenizer"] == name].head(_DETAIL_ROWS)),
        ]
    for name in names[1:]:
        parts += [
            f"<h4>Where {escape(names[0])} and {escape(name)} differ most</h4>",
            differences_body(measurement.differences(names[0], name).head(_DETAIL_ROWS), names[0], name),
        ]
    return "".join(parts)


def measurement_body(measurement: Measurement, context: int = DEFAULT_CONTEXT, chosen: str = "") -> str:
    """The details of the `chosen` corpus come first."""
    corpora = sorted(measurement.corpora, key=lambda corpus: corpus != chosen)
    details = "".join(
        folded(f"Charts, words and documents: {corpus}", _details(measurement.on(corpus), context))
        for corpus in corpora[:_MOST_WITH_DETAIL]
    )
    rest = quiet(f"Details are shown for {_MOST_WITH_DETAIL} of the corpora.")
    return summary_body(measurement) + details + rest * (len(measurement.corpora) > _MOST_WITH_DETAIL)


def measurement_html(measurement: Measurement) -> str:
    return embed(measurement_body(measurement), SHEET)
