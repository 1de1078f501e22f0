"""Many conversations at once, for a dataset. One that cannot be rendered does not stop the others."""

from typing import NamedTuple

import numpy as np

from explorer.analysis.chat.problems import problems_before_tokens
from explorer.analysis.chat.records import Rendering, TemplateError, TemplateSetup
from explorer.analysis.chat.token_marks import ChatSpans, spans_of
from explorer.analysis.chat.worker.rendering import Renderer
from explorer.analysis.chat.worker.running import checked_outline
from explorer.arrays import Bools, Ints
from explorer.corpus.batches import BATCH_BYTES
from explorer.corpus.conversations import Schemas, read_conversation
from explorer.errors import ExplorerError

_REJECTED = Rendering("", None, [], None, False, [])


class Flagged(NamedTuple):
    """The documents that have one problem."""

    indices: list[int]
    first: str  # a sentence on the first of them


class RenderedBatch(NamedTuple):
    text: str  # of all, end to end
    lengths: Ints  # 0 for one that was rejected
    spans: ChatSpans
    is_traced: Bools
    has_mask: Bools
    problems: dict[str, Flagged]  # by code
    rejections: dict[int, str]


def render_batch(
    setup: TemplateSetup, documents: list[str], tools: Schemas | None, variables: dict[str, object]
) -> RenderedBatch:
    """Only the first few, if their texts fill a batch. A row's own tools and variables go before those given here."""
    renderer, renderings, size = Renderer(setup), [], 0
    problems: dict[str, Flagged] = {}
    rejections: dict[int, str] = {}
    for index, document in enumerate(documents):
        try:
            chat = read_conversation(document)
            if tools is not None or variables:
                chat = chat._replace(
                    tools=tools if chat.tools is None else chat.tools, variables=variables | chat.variables
                )
            rendering = renderer.render(chat)
            found = list(problems_before_tokens(chat, rendering, checked_outline(setup.source_for(chat))))
        except ExplorerError as error:
            if isinstance(error, TemplateError) and error.is_syntax_error:
                raise
            rendering, found, rejections[index] = _REJECTED, [("row-rejected", str(error))], error.cause
        for code, sentence in found:
            problems.setdefault(code, Flagged([], sentence)).indices.append(index)
        renderings.append(rendering)
        if (size := size + len(rendering.text)) > BATCH_BYTES:
            break
    return RenderedBatch(
        "".join(each.text for each in renderings),
        np.array([len(each.text) for each in renderings], np.int64),
        spans_of(renderings),
        np.array([each.turns is not None for each in renderings], bool),
        np.array([each.trained is not None for each in renderings], bool),
        problems,
        rejections,
    )
