"""Divide a skeleton's rendering into turns, and work out which part of each the model is to write.

Between two messages lie the ending of one and the header of the next. The ending is what the template also writes when
the conversation stops there. The model's part of a turn runs from where the generation prompt would have ended, to the
token that ends the turn.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from explorer.analysis.chat.records import ASSISTANT, Span, Turn
from explorer.analysis.chat.worker.skeleton import PLACEHOLDER, Original
from explorer.analysis.text import shared_prefix
from explorer.corpus.conversations import Message

# The rendering of these messages, with or without the generation prompt. Empty if the template refuses them.
type Draw = Callable[[list[Message], bool], str]

_QUESTION, _ANSWER, _FOLLOW_UP = "𠀀", "𠀁", "𠀂"
_PROBE = [
    {"role": "user", "content": _QUESTION},
    {"role": ASSISTANT, "content": _ANSWER},
    {"role": "user", "content": _FOLLOW_UP},
]


class _Words(NamedTuple):
    """From a message's first placeholder to its last."""

    message: int
    start: int
    end: int


@dataclass(frozen=True)
class Drawing:
    """A skeleton, and its rendering."""

    draw: Draw
    messages: list[Message]
    has_prompt: bool
    text: str

    def after(self, position: int, messages: int, with_prompt: bool) -> str | None:
        """What follows the placeholder at `position`, if the conversation has only so many messages."""
        _, found, rest = self.draw(self.messages[:messages], with_prompt).partition(self.text[position])
        return rest if found else None


class TurnFinder:
    """For one template with one set of variables. Each distinct gap between messages is worked out once."""

    def __init__(self, markers: re.Pattern[str], stop_tokens: tuple[str, ...], bos_token: str) -> None:
        self._markers, self._stop_tokens, self._bos_token = markers, stop_tokens, bos_token
        self._known: dict[tuple[object, ...], int] = {}
        self._headers: dict[str, str] = {}

    def turns(self, drawing: Drawing, originals: Mapping[str, Original]) -> tuple[list[Turn], list[Span]]:
        """The turns, and the spans to train on."""
        found, text = _words_in(drawing.text, originals), drawing.text
        turns, trained = [Turn(0, None, None)], []
        start = self._first_start(drawing, found[0]) if found else 0
        for index, words in enumerate(found):
            role, is_last = drawing.messages[words.message]["role"], index + 1 == len(found)
            gap = text[words.end : None if is_last else found[index + 1].start]
            ending = self._ending(drawing, words, gap, is_last)
            turns.append(Turn(start, words.message, role))
            if role == ASSISTANT:
                first = self._prompt_end(drawing, found[index - 1], start, words) if index else words.start
                trained.append((first, words.end + self._through_stop(gap, ending)))
            start = words.end + ending
        turns.append(Turn(start, None, ASSISTANT if drawing.has_prompt and found else None))
        return turns, trained

    def _ending(self, drawing: Drawing, words: _Words, gap: str, is_last: bool) -> int:
        """How much of the gap belongs to the message before it."""
        is_whole = words.message + 1 == len(drawing.messages)
        with_prompt = is_whole and not drawing.has_prompt  # or we would compare the text with itself
        key = ("ending", drawing.messages[words.message]["role"], _shape(gap), with_prompt)
        if key not in self._known:
            other = drawing.after(words.end - 1, words.message + 1, with_prompt) or ""
            shared, markers = self._shared(gap, other), list(self._markers.finditer(gap))
            # gpt-oss ends the last turn with one token, and the others with another.
            is_swapped = markers and markers[0].start() == shared and self._markers.match(other, shared)
            has_more = len(markers) > 1 or (is_last and with_prompt)
            ending = markers[0].end() if is_swapped and has_more else shared
            # Some templates write the generation prompt whether it is asked for or not.
            opener = self._opener(drawing.text)
            self._known[key] = min([ending, *(each.start() for each in markers[1:] if each[0] == opener)])
        return self._known[key]

    def _opener(self, text: str) -> str | None:
        """The marker with which the first turn begins."""
        first = self._markers.match(text.removeprefix(self._bos_token).lstrip())
        return first[0] if first else None

    def _through_stop(self, gap: str, ending: int) -> int:
        markers = list(self._markers.finditer(gap))
        own = [each for each in markers if each.end() <= ending]
        # With no ending of its own, a turn may be ended by the next one's first token, as in GLM.
        for marker in own or markers[:1]:
            if marker[0] in self._stop_tokens:
                return marker.end()
        return own[-1].end() if own else ending

    def _prompt_end(self, drawing: Drawing, before: _Words, start: int, words: _Words) -> int:
        gap = drawing.text[before.end : words.start]
        key = ("prompt", drawing.messages[before.message]["role"], _shape(gap))
        if key not in self._known:
            ending = start - before.end
            shared = self._shared(gap, drawing.after(before.end - 1, words.message, True) or "")
            if shared <= ending:  # it has no generation prompt
                shared = ending + self._shared(gap[ending:], self._header(drawing.draw, ASSISTANT))
            self._known[key] = shared
        return before.end + self._known[key]

    def _first_start(self, drawing: Drawing, words: _Words) -> int:
        """Before it may come a BOS, tools or a default system prompt."""
        preamble, role = drawing.text[: words.start], drawing.messages[words.message]["role"]
        header = self._header(drawing.draw, ASSISTANT if role == ASSISTANT else "user")
        if role in ("system", "developer"):  # SmolLM2's BOS is the token with which every turn begins
            has_own_bos = preamble.startswith(self._bos_token) and not header.startswith(self._bos_token)
            return len(self._bos_token) if has_own_bos else 0
        return preamble.rfind(header) if header in preamble else words.start

    def _header(self, draw: Draw, role: str) -> str:
        """What comes before the words of a plain message."""
        if not self._headers:
            probe = Drawing(draw, _PROBE, False, draw(_PROBE, False))
            self._headers = {ASSISTANT: "", "user": ""}
            for index, each in enumerate(self._headers):
                start, end = (probe.text.find(message["content"]) for message in _PROBE[index : index + 2])
                if 0 <= start < end:
                    gap = probe.text[start + 1 : end]
                    self._headers[each] = gap[self._ending(probe, _Words(index, start, start + 1), gap, False) :]
        return self._headers[role]

    def _shared(self, first: str, second: str) -> int:
        """The length of their common beginning, which never ends inside a marker."""
        shared = shared_prefix(first, second)
        spans = (marker.span() for each in (first, second) for marker in self._markers.finditer(each))
        return min((start for start, end in spans if start < shared < end), default=shared)


def _shape(gap: str) -> str:
    return PLACEHOLDER.sub(_QUESTION, gap)


def _words_in(text: str, originals: Mapping[str, Original]) -> list[_Words]:
    """A string that is written again, as a tool's name is beside its result, counts where it first stands."""
    firsts: dict[str, int] = {}
    for match in PLACEHOLDER.finditer(text):
        if match[0] in originals and originals[match[0]].part != "other":
            firsts.setdefault(match[0], match.start())
    groups = groupby(firsts, lambda placeholder: originals[placeholder].message)
    places = ((message, [firsts[each] for each in placeholders]) for message, placeholders in groups)
    return [_Words(message, positions[0], positions[-1] + 1) for message, positions in places]
