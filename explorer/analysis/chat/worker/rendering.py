"""A conversation's text, and who wrote which part of it.

The text is that of transformers' renderer. The rest comes from rendering the conversation's skeleton too.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from explorer.analysis.chat.records import MARKER, Omission, Rendering, Span, TemplateSetup, Turn
from explorer.analysis.chat.worker.fitting import fit
from explorer.analysis.chat.worker.running import checked_outline, run_template
from explorer.analysis.chat.worker.skeleton import PLACEHOLDER, Skeleton, TooManyStringsError
from explorer.analysis.chat.worker.turns import Drawing, TurnFinder
from explorer.corpus.conversations import Conversation, Message
from explorer.errors import ExplorerError

type _Place = tuple[int, int]  # how many placeholders come before it, and how far it is past the last of them


class _Layout(NamedTuple):
    """All that conversations with the same skeleton have in common."""

    literals: list[str]
    placeholders: list[str]  # one between each two literals
    turns: list[tuple[_Place, int | None, str | None]]
    trained: list[tuple[_Place, _Place]]
    omits_any: bool


def any_of(strings: Iterable[str]) -> str:
    """A regex that prefers the longest."""
    return "|".join(map(re.escape, sorted(strings, key=len, reverse=True))) or "(?!)"


class Renderer:
    """It remembers skeletons, so it must not outlive a job: a template may write today's date."""

    def __init__(self, setup: TemplateSetup) -> None:
        self.setup = setup
        others = (token for token in (*setup.special_tokens, *setup.stop_tokens) if not re.fullmatch(MARKER, token))
        self.markers = re.compile(f"{MARKER}|{any_of(filter(str.strip, others))}")
        self._finders: dict[str, TurnFinder] = {}
        self._layouts: dict[tuple[str, str], _Layout | None] = {}
        self._keywords: dict[tuple[tuple[str, ...], bool], re.Pattern[str] | None] = {}

    def render(self, chat: Conversation) -> Rendering:
        source = self.setup.source_for(chat)
        outline = checked_outline(source)
        text, marked = run_template(source, chat, self.setup.variables, outline.has_markers)
        marked = [(min(start, len(text)), min(end, len(text))) for start, end in marked]
        for is_lenient, is_cautious in product((False, True), repeat=2):
            try:
                keywords = self._pattern(outline.keywords, is_cautious)
                skeleton = Skeleton(chat.messages, keywords, is_cautious, outline.shows_calls)
            except TooManyStringsError, RecursionError:
                break
            if layout := self._layout(chat, skeleton):
                values = [skeleton.originals[each].value for each in layout.placeholders]
                if (spans := fit(text, layout.literals, values, is_lenient)) is not None:
                    found = _placed(text, layout, skeleton, spans)
                    return found._replace(trained=marked, has_markers=True) if outline.has_markers else found
        return Rendering(text, None, [], marked if outline.has_markers else None, outline.has_markers, [])

    def _pattern(self, keywords: tuple[str, ...], is_cautious: bool) -> re.Pattern[str] | None:
        """A plain word, such as "content", is nearly always the name of a field."""
        if (key := (keywords, is_cautious)) not in self._keywords:
            kept = [each for each in keywords if is_cautious or not each.isidentifier()]
            self._keywords[key] = re.compile(f"({any_of(kept)})") if kept else None
        return self._keywords[key]

    def _layout(self, chat: Conversation, skeleton: Skeleton) -> _Layout | None:
        key = repr(skeleton.messages), repr(chat[1:])
        if key not in self._layouts:
            self._layouts[key] = self._new_layout(chat, skeleton)
        return self._layouts[key]

    def _new_layout(self, chat: Conversation, skeleton: Skeleton) -> _Layout | None:
        source = self.setup.source_for(chat)

        def draw(messages: list[Message], with_prompt: bool) -> str:
            variables = chat.variables
            if messages is not skeleton.messages or with_prompt != chat.add_generation_prompt:
                variables = {name: value for name, value in variables.items() if name != "continue_final_message"}
            try:
                drawn = Conversation(messages, chat.tools, variables, with_prompt)
                return skeleton.collapsed(run_template(source, drawn, self.setup.variables)[0])
            except ExplorerError:
                return ""

        if not (text := draw(skeleton.messages, chat.add_generation_prompt)):
            return None
        drawing = Drawing(draw, skeleton.messages, chat.add_generation_prompt, text)
        turns, trained = self._finder(chat).turns(drawing, skeleton.originals)
        edges = [-1, *(match.start() for match in PLACEHOLDER.finditer(text) if match[0] in skeleton.originals)]

        def place(position: int) -> _Place:
            before = bisect_left(edges, position) - 1
            return before, position - edges[before] - 1

        placeholders = [text[edge] for edge in edges[1:]]
        return _Layout(
            [text[start + 1 : end] for start, end in zip(edges, [*edges[1:], len(text)], strict=True)],
            placeholders,
            [(place(turn.start), turn.message, turn.role) for turn in turns],
            [(place(start), place(end)) for start, end in trained],
            len(set(placeholders)) < len(skeleton.originals),
        )

    def _finder(self, chat: Conversation) -> TurnFinder:
        if (key := repr((chat.variables, chat.tools is None))) not in self._finders:
            bos_token = str({**self.setup.variables, **chat.variables}.get("bos_token") or "")
            self._finders[key] = TurnFinder(self.markers, self.setup.stop_tokens, bos_token)
        return self._finders[key]


def _placed(text: str, layout: _Layout, skeleton: Skeleton, spans: list[Span]) -> Rendering:
    literal_starts = [0, *(end for _, end in spans)]
    turns = [Turn(literal_starts[index] + offset, message, role) for (index, offset), message, role in layout.turns]
    trained = [
        (literal_starts[first] + start, literal_starts[last] + end) for (first, start), (last, end) in layout.trained
    ]
    omissions: list[Omission] = []
    if layout.omits_any:
        omissions += dict.fromkeys(skeleton.omissions(set(layout.placeholders)))
    written = [span for span in spans if span[0] < span[1]]
    return Rendering(text, turns, written, [span for span in trained if span[0] < span[1]], False, omissions)
