"""A rendered conversation together with its tokens."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.analysis.chat.formats import ChatFormat
from explorer.analysis.chat.records import Rendering
from explorer.analysis.chat.token_marks import TokenMarks, spans_of, token_marks
from explorer.analysis.segmentation.result import Segmentation, segment
from explorer.arrays import Ints


@dataclass(frozen=True, eq=False)
class RenderedChat:
    rendering: Rendering
    segmentation: Segmentation
    template: str

    @cached_property
    def marks(self) -> TokenMarks:
        rendering, rules = self.rendering, self.segmentation.tokenizer.outline.offset_rules
        return token_marks(self.segmentation.alignment, spans_of([rendering]), rules, self.template)

    @cached_property
    def turn_of_token(self) -> Ints:
        """Places in `rendering.turns`."""
        starts = np.array([turn.start for turn in self.rendering.turns or []], np.int64)
        return starts.searchsorted(self.segmentation.alignment.starts, side="right") - 1

    def template_matches(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """In what the template itself wrote."""
        text, edges = self.rendering.text, [edge for span in self.rendering.from_messages for edge in span]
        for start, end in zip([0, *edges[1::2]], [*edges[::2], len(text)], strict=True):
            yield from pattern.finditer(text, start, end) if self.rendering.turns else ()


def tokenized(
    format: ChatFormat, rendering: Rendering, template: str | None = None, earlier: Segmentation | None = None
) -> RenderedChat:
    """From an `earlier` segmentation, only what changed is encoded."""
    if earlier is None or earlier.tokenizer != format.tokenizer:
        earlier = segment(format.tokenizer, "", add_special_tokens=False)
    return RenderedChat(rendering, earlier.edited(rendering.text), template or format.setup.source)
