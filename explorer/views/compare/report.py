"""The whole comparison as one HTML file, which needs no server or network."""

from collections.abc import Callable, Mapping, Sequence
from itertools import starmap
from pathlib import Path
from typing import Any

from markupsafe import Markup

from explorer.analysis.comparison.result import compare
from explorer.analysis.corpus import premiums
from explorer.analysis.corpus.languages import Premiums
from explorer.analysis.corpus.measurement import Measurement
from explorer.analysis.corpus.measuring import measure
from explorer.analysis.overlap import overlaps
from explorer.corpus.folders import sample_files
from explorer.errors import ExplorerError
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.loading import load_all
from explorer.views.compare.corpus import measurement_body
from explorer.views.compare.languages import premiums_body
from explorer.views.compare.overlap import overlaps_body
from explorer.views.embed import embed
from explorer.views.markup import html, problem
from explorer.views.static import comparison_body
from explorer.views.summary import summary_body

Section = Callable[[], Markup]  # draws its body

_OPENING = '<!doctype html><html lang="en"><head><meta charset="utf-8"><title>'
_TITLE = "Tokenizers compared: "
# Even if some text were to get past the escaping, the page could fetch nothing.
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline' data:"


def is_report(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(200).startswith((_OPENING + _TITLE).encode())


def report_html(
    tokenizers: Sequence[Any],
    text: str | None = None,
    *,
    corpus: Measurement | None = None,
    languages: Premiums | None = None,
) -> str:
    """The bundled samples and passage stand in for a missing `corpus` or `languages`."""
    loaded = load_all(tokenizers)
    sections: dict[str, Section] = {}
    if text:
        sections["Same text"] = lambda: comparison_body(compare(loaded, text))
    if len(loaded) > 1:
        sections["Vocabulary"] = lambda: overlaps_body(overlaps(loaded))
    sections["Corpus"] = lambda: measurement_body(corpus or measure(loaded, sample_files()))
    sections["Languages"] = lambda: premiums_body(languages or premiums(loaded))
    return report_of(loaded, sections)


def report_of(tokenizers: Sequence[Tokenizer], sections: Mapping[str, Section]) -> str:
    """A section that cannot be worked out says why, and the others still appear."""
    title = _TITLE + ", ".join(tokenizer.name for tokenizer in tokenizers)
    cards = (html(t"<div><h3>{each.name}</h3>{summary_body(each)}</div>") for each in tokenizers)
    body = html(t'<h1>{title}</h1><div class="cards">{cards}</div>{starmap(_section, sections.items())}')
    page = html(
        t'{Markup(_OPENING)}{title}</title><meta http-equiv="Content-Security-Policy" content="{Markup(_POLICY)}">'
        t'<meta name="viewport" content="width=device-width, initial-scale=1">'
        t'<meta name="color-scheme" content="light dark"></head>'
        t'<body><main class="report">{Markup(embed(body, module="hover.js"))}</main></body></html>'
    )
    return str(page)


def _section(title: str, draw: Section) -> Markup:
    try:
        body = draw()
    except ExplorerError as error:
        body = problem(str(error))
    return html(t"<section><h2>{title}</h2>{body}</section>")
