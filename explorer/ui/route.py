"""The routes that need no Streamlit rerun. A request carries a tab's secret, and reaches only that tab state."""

import asyncio
import time
from contextlib import suppress
from typing import Any
from weakref import WeakValueDictionary

import orjson
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.websockets import WebSocket, WebSocketDisconnect

from explorer import limits
from explorer.analysis.chat.formats import TemplateText
from explorer.analysis.text import too_long
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.chat.state import TEMPLATE_BOX, chosen_template
from explorer.ui.drafts import Draft
from explorer.ui.tab_state import TabState
from explorer.ui.visitors import tab_with_secret, touch
from explorer.views.chat.live import ChatUpdate, LiveChat
from explorer.views.live import LiveView, Reply
from explorer.views.options import Options
from explorer.workers.callers import Caller, on_behalf_of

# JSON can spend six characters on one of the text.
_MOST_MESSAGE_CHARS = 6 * (limits.TEXT_CHARS + 2 * limits.SECOND_TEXT_CHARS + 2 * limits.CHAT_TEMPLATE_CHARS) + 10_000
_THREADS_PER_VISITOR = 4
_UNKNOWN_PAGE = "The server does not know this page any more. Your text is kept. Reconnecting…"

# A message that waits for a worker holds one of the server's threads.
_threads: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()


class _Typist:
    """One text box, or one chat editor."""

    _tab: TabState
    _draft: Draft | None
    _revision: str
    _template_revision: str

    def __init__(self) -> None:
        self._view = LiveView(self._find, self._keep, links=True)
        self._chat = LiveChat(self._find, self._keep_chat)

    def _find(self, name: str) -> Tokenizer:
        return self._tab.store.get(name)

    def _keep(self, text: str | None, options: Options) -> None:
        if self._draft:
            self._draft.typed(text, options, self._revision)
        touch(self._tab)

    def _keep_chat(self, update: ChatUpdate) -> TemplateText | None:
        self._keep(update.conversation, update.options)
        if update.template is None or not update.tokenizers:
            return None
        if draft := self._tab.drafts.get(TEMPLATE_BOX):
            draft.typed(update.template, Options(), self._template_revision)
        return chosen_template(self._tab, self._find(update.tokenizers[0]))

    async def answer(self, received: str) -> Reply:
        if len(received) > _MOST_MESSAGE_CHARS:
            return {"error": str(too_long())}
        try:
            message = orjson.loads(received)
            tab = tab_with_secret(message["tab"])
        except ValueError, KeyError, TypeError:
            tab = None
        if tab is None:
            return {"error": _UNKNOWN_PAGE, "needsNewTab": True}
        async with _threads.setdefault(tab.store.visitor, asyncio.Semaphore(_THREADS_PER_VISITOR)):
            return await run_in_threadpool(self._reply, tab, message)

    def _reply(self, tab: TabState, message: dict[str, Any]) -> Reply:
        self._tab, self._revision = tab, str(message.get("revision"))
        self._draft = tab.drafts.get(str(message.get("box", "")))
        self._template_revision = str(message.get("templateRevision"))
        with on_behalf_of(Caller(tab.store.visitor)):
            reply = (self._chat if message.get("view") == "chat" else self._view).answer(message)
        return reply | {"changesPage": bool(self._draft and self._draft.differs_from_page)}


async def typing_route(socket: WebSocket) -> None:
    await socket.accept()
    typist = _Typist()
    with suppress(WebSocketDisconnect, RuntimeError):  # Starlette raises the second on a socket already closed
        while (received := (await socket.receive()).get("text")) is not None:
            next_turn = time.monotonic() + 1 / limits.TYPING_MESSAGES_PER_SECOND
            await socket.send_text(orjson.dumps(await typist.answer(received)).decode())
            await asyncio.sleep(next_turn - time.monotonic())


async def saved_route(request: Request) -> Response:
    """Hands over a file that a save button has made, once."""
    tab = tab_with_secret(request.headers.get("x-tab"))
    file = tab and tab.saved.get(file_id := request.query_params.get("id", ""))
    if not tab or not file:
        return Response(status_code=404)
    tab.saved = {other: each for other, each in tab.saved.items() if other != file_id}
    return Response(file.data, media_type="application/octet-stream")
