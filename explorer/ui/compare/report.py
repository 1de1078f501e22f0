"""The button that saves the whole comparison, as each of its sections shows it."""

from collections.abc import Callable
from copy import copy
from functools import partial
from typing import Any

from markupsafe import Markup

from explorer.analysis.comparison.result import compare
from explorer.analysis.corpus.languages import Premiums
from explorer.analysis.corpus.measurement import Measurement
from explorer.errors import ExplorerError
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.compare import corpus, languages, vocabulary
from explorer.ui.compare.files import uses_own_files
from explorer.ui.compare.measuring import Measuring
from explorer.ui.compare.verification import asked_for
from explorer.ui.compare.widgets import CORPUS, LANGUAGES, SAME_TEXT, VERIFY, VOCABULARY, section
from explorer.ui.controls import remembered
from explorer.ui.jobs import Job
from explorer.ui.saving import pressed, save
from explorer.ui.session import tab_state
from explorer.ui.visitor_store import Purpose
from explorer.views.compare.corpus import measurement_body
from explorer.views.compare.languages import premiums_body
from explorer.views.compare.overlap import overlaps_body
from explorer.views.compare.report import report_of
from explorer.views.compare.verification import verification_body
from explorer.views.markup import NOTHING, problem
from explorer.views.static import comparison_body

# A section with its choices taken from the tab state, to be drawn in a job.
Section = Callable[[Job[Any]], Markup]


def report_button(tokenizers: list[Tokenizer]) -> None:
    about = "The sections as one HTML file. Verify is among them while it is open."
    if not pressed("Report", "report", icon=":material/download:", help=about, disabled=not tokenizers):
        return
    sections: dict[str, Section] = {}
    if tab_state().draft.text != "":
        sections[SAME_TEXT] = _same_text(tokenizers)
    if len(tokenizers) > 1:
        sections[VOCABULARY] = _vocabulary(tokenizers)
    sections |= {CORPUS: _corpus(tokenizers), LANGUAGES: _languages(tokenizers)}
    if len(tokenizers) > 1 and section().value == VERIFY:
        sections[VERIFY] = _verification(tokenizers)

    def write(job: Job[Any]) -> bytes:
        return report_of(tokenizers, {title: partial(draw, job) for title, draw in sections.items()}).encode()

    save("tokenizer-comparison.html", write, can_wait=True)


def _same_text(tokenizers: list[Tokenizer]) -> Section:
    draft = copy(tab_state().draft)

    def draw(_: Job[Any]) -> Markup:
        comparison = compare(tokenizers, draft.usable_text(), plain_specials=draft.options.plain_specials)
        return comparison_body(comparison, draft.options.show_invisible)

    return draw


def _vocabulary(tokenizers: list[Tokenizer]) -> Section:
    pairing = vocabulary.pairing()

    def draw(_: Job[Any]) -> Markup:
        found = vocabulary.overlaps_of(tuple(tokenizers))
        return overlaps_body(found, pairing.versions_shown(found), pairing.names_among(found))

    return draw


def _corpus(tokenizers: list[Tokenizer]) -> Section:
    context, in_detail = corpus.context_size().value, remembered(corpus.IN_DETAIL, "").value
    draw = partial(measurement_body, context=context, chosen=in_detail)
    return _of_files("corpus", tokenizers, corpus.on_samples, lambda found, _: draw(found))


def _languages(tokenizers: list[Tokenizer]) -> Section:
    base = languages.chosen_base().value

    def draw(found: Measurement, is_own: bool) -> Markup:
        return premiums_body(Premiums(found, languages.base_among(found.corpora, base), model_translated=not is_own))

    return _of_files("parallel", tokenizers, languages.on_passage, draw)


def _verification(tokenizers: list[Tokenizer]) -> Section:
    asked = asked_for(tokenizers)
    return lambda job: NOTHING.join(map(problem, asked.left_out)) + verification_body(asked.run(job))


def _of_files(
    purpose: Purpose,
    tokenizers: list[Tokenizer],
    on_bundled: Callable[[tuple[Tokenizer, ...]], Measurement],
    draw: Callable[[Measurement, bool], Markup],
) -> Section:
    """Files that the screen has not measured with these tokenizers yet are measured first."""
    if not uses_own_files(purpose).value:
        return lambda _: draw(on_bundled(tuple(tokenizers)), False)
    measuring = Measuring.of(tab_state(), purpose, tokenizers)

    def draw_own(job: Job[Any]) -> Markup:
        found, problems = measuring.finished(job)
        try:
            return NOTHING.join(map(problem, problems)) + (draw(found, True) if found else "")
        except ExplorerError as error:
            return NOTHING.join(map(problem, [*problems, str(error)]))

    return draw_own
