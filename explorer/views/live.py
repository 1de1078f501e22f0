"""The Python side of live typing: a message from the browser in, HTML to paint out.

The app's route and the notebook's playground each carry these messages in their own way.
"""

import traceback
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from markupsafe import Markup

from explorer import limits
from explorer.analysis.comparison.result import Comparison
from explorer.analysis.decoding.result import round_trip
from explorer.analysis.segmentation.result import Segmentation, segment
from explorer.analysis.text import check_text, too_long
from explorer.analysis.verification.cross_check import has_other_libraries
from explorer.arrays import Ints
from explorer.errors import ExplorerError, InternalError
from explorer.faults import bug
from explorer.tokenizer.handle import Tokenizer
from explorer.views.captions import figures_html, legend_html, notes_html, standing_html
from explorer.views.exports import export
from explorer.views.live_caveats import LiveCaveats, Shown
from explorer.views.live_messages import Question, Update, converted, not_understood
from explorer.views.markup import html, problem
from explorer.views.options import Options
from explorer.views.round_trip import round_trip_html
from explorer.views.token_detail import detail_html
from explorer.views.tokens import Painting, paint
from explorer.views.window import window
from explorer.wording import counted

Reply = dict[str, Any]


Keep = Callable[[str | None, Options], None]  # hears of the text, which is None while it is too long, and the options


def browser_setup() -> dict[str, Any]:
    """What every text box must know. It applies the limits itself, to save sending what would be refused."""
    return {
        "mostChars": limits.TEXT_CHARS,
        "mostSecondChars": limits.SECOND_TEXT_CHARS,
        "defaultOptions": asdict(Options()),
    }


def answered(answer: Callable[[], Reply]) -> Reply:
    try:
        return answer()
    except (ExplorerError, InternalError) as error:
        return {"error": str(error)}
    except Exception as error:  # the box must go on working, and keep its text
        return {"error": str(bug(type(error).__name__, traceback.format_exc()))}


class LiveView:
    """One text box, and its segmentation by each tokenizer on show. Messages must arrive one at a time."""

    def __init__(self, find: Callable[[str], Tokenizer], keep: Keep, links: bool) -> None:
        self._find, self._keep, self._links = find, keep, links
        self._text, self._options = "", Options()
        self._latest: dict[str, Segmentation] = {}  # the last that worked, to edit from
        self._shown: Shown = []
        self._caveats = LiveCaveats(links)

    def answer(self, message: Any) -> Reply:
        return answered(lambda: self._answer(converted(message, Update, Question)))

    def _answer(self, message: Update | Question) -> Reply:
        if isinstance(message, Update):
            try:
                return self._update(message)
            except ExplorerError as error:
                self._shown = [error]  # or what is copied next would be the previous text's
                raise
        if message.ask == "caveats":
            return {"caveats": self._caveats.of(self._shown)}
        if not 0 <= message.panel < len(self._shown):
            raise not_understood()
        segmentation = self._shown[message.panel]
        if isinstance(segmentation, ExplorerError):
            raise segmentation
        if message.ask == "detail":
            return {"html": detail_html(segmentation, message.key, message.count, self._links)}
        if message.ask == "roundTrip":
            return {"html": round_trip_html(round_trip(segmentation), is_open=False)}
        return {"content": export(segmentation, message.ask, self._options.model_input)}

    def _take_in(self, update: Update) -> None:
        if update.edit:
            start, end, inserted = update.edit
            text = self._text[:start] + inserted + ("" if end is None else self._text[end:])
            check_text(text)
            self._text = text
        self._keep(None if update.too_long else self._text, update.options)
        self._options = options = update.options.bare if update.bare else update.options
        if update.too_long:
            raise too_long()
        if options.paired and len(options.second) > limits.SECOND_TEXT_CHARS:
            raise limits.over_limit("The second text", limits.SECOND_TEXT_CHARS, "characters", "Shorten it.")

    def _update(self, update: Update) -> Reply:
        self._take_in(update)
        style = self._options.style
        tokenizers = [self._find(name) for name in update.tokenizers]
        self._latest = {each.key: self._latest[each.key] for each in tokenizers if each.key in self._latest}
        self._shown = [self._segment(tokenizer, self._options) for tokenizer in tokenizers]
        working = [each for each in self._shown if isinstance(each, Segmentation)]

        reply: Reply = {"chars": len(self._text), "position": update.position}
        reply["mayHaveCaveats"] = any(map(has_other_libraries, tokenizers))
        headings, marked = [figures_html(each) for each in working], None
        if len(tokenizers) > 1 and working:
            comparison = Comparison(tuple(working))
            headings = [standing_html(each, index == 0) for index, each in enumerate(comparison.standings())]
            marked = comparison.disagreement_edges
            reply |= _disagreement(marked, update.position, update.step)
        start, end = window(self._text, reply["position"], update.rows, update.columns)

        panels, looks = [], set() if marked is None or not len(marked) else {"disputed"}
        for tokenizer, shown in zip(tokenizers, self._shown, strict=True):
            if isinstance(shown, ExplorerError):
                name = html(t'<b class="name">{tokenizer.name}</b>')
                panels.append(panel_reply(name, problem(str(shown)), None, Painting()))
                continue
            painting = paint(shown, start, end, style, marked)
            looks |= painting.looks
            notes = notes_html(shown, style.as_model_input, has_standing=marked is not None)
            panels.append(panel_reply(headings.pop(0), notes, shown.count, painting))
        return reply | {"start": start, "end": end, "panels": panels, "legend": legend_html(looks)}

    def _segment(self, tokenizer: Tokenizer, options: Options) -> Segmentation | ExplorerError:
        latest = self._latest.get(tokenizer.key)
        try:
            empty = segment(tokenizer, "", False, plain_specials=options.plain_specials)
            if latest is None or latest.plain_specials != options.plain_specials:
                latest = empty
            self._latest[tokenizer.key] = latest = latest.edited(self._text)
            pair = empty.edited(options.second) if options.paired else None
            return replace(latest, tokenizer=tokenizer, add_special_tokens=options.template, pair=pair)
        except ExplorerError as error:
            return error


def panel_reply(heading: Markup, notes: Markup, count: int | None, painting: Painting) -> Reply:
    painted = {"cells": painting.cells, "starts": painting.starts, "chips": painting.chips}
    return {"heading": heading, "notes": notes, "count": count} | painted


def _disagreement(spans: Ints, position: int, step: int) -> Reply:
    """How many disagreements there are and, after a step, which one to show. Steps wrap around."""
    if not len(spans):
        return {"status": "They split this text alike."}
    if not step:
        return {"status": counted(len(spans), "disagreement")}
    following = spans[:, 0].searchsorted(position)
    index = int(following - 1 if step < 0 else following) % len(spans)
    start, end = spans[index].tolist()
    return {"status": f"Disagreement {index + 1:,} of {len(spans):,}", "position": start, "spotlight": [start, end]}
