"""What callers ask of a template's worker."""

from collections.abc import Sequence
from typing import NamedTuple

from explorer.analysis.chat.records import Rendering, TemplateOutline, TemplateSetup
from explorer.analysis.chat.worker.rendering import Renderer
from explorer.analysis.chat.worker.running import checked_outline
from explorer.corpus.conversations import Conversation
from explorer.errors import ExplorerError


class Probes(NamedTuple):
    outline: TemplateOutline
    renderings: Sequence[Rendering | ExplorerError]


def render(setup: TemplateSetup, chat: Conversation) -> Rendering:
    return Renderer(setup).render(chat)


def probe(setup: TemplateSetup, chats: Sequence[Conversation]) -> Probes:
    """Only a template that cannot be compiled raises."""
    renderer = Renderer(setup)

    def attempt(chat: Conversation) -> Rendering | ExplorerError:
        try:
            return renderer.render(chat)
        except ExplorerError as error:
            return error

    return Probes(checked_outline(setup.source), list(map(attempt, chats)))
