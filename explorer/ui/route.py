"""The typing route: each key press comes here, without a Streamlit rerun."""

import asyncio
import time
from contextlib import suppress
from typing import Any

import orjson
from starlette.concurrency import run_in_threadpool
from starlette.websockets import WebSocket, WebSocketDisconnect

from explorer import limits
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.state import Desk, desk_with_secret
from explorer.views.live import LiveView

# JSON can spend six characters on one of the text.
_MOST_MESSAGE_CHARS = 6 * (limits.TEXT_CHARS + limits.SECOND_TEXT_CHARS) + 10_000


class _Typist:
    """One text box. Every message must carry the secret of a desk, and reaches only that desk's tokenizers."""

    _desk: Desk
    _box: str  # names one of the desk's examples; empty for its shared text

    def __init__(self) -> None:
        self._view = LiveView(self._find, self._keep_text, links=True)

    def _find(self, name: str) -> Tokenizer:
        return self._desk.shelf.get(name)

    def _keep_text(self, text: str) -> None:
        if not self._box:
            self._desk.text = text
        elif self._box in self._desk.examples:
            self._desk.examples[self._box] = text
        self._desk.touch()

    def answer(self, received: str) -> str:
        return orjson.dumps(self._reply(received)).decode()

    def _reply(self, received: str) -> dict[str, Any]:
        if len(received) > _MOST_MESSAGE_CHARS:
            return {"error": f"This text is over the limit of {limits.TEXT_CHARS:,} characters."}
        try:
            message = orjson.loads(received)
            desk = desk_with_secret(message["desk"])
        except (ValueError, KeyError, TypeError):
            desk = None
        if desk is None:
            problem = "The server does not know this page any more. Your text is kept. Reconnecting…"
            return {"error": problem, "needsNewDesk": True}
        self._desk, self._box = desk, str(message.get("box", ""))
        return self._view.answer(message)


async def typing_route(socket: WebSocket) -> None:
    await socket.accept()
    typist = _Typist()
    with suppress(WebSocketDisconnect, RuntimeError):  # Starlette raises the second on a socket already closed
        while (received := (await socket.receive()).get("text")) is not None:
            next_turn = time.monotonic() + 1 / limits.TYPING_MESSAGES_PER_SECOND
            await socket.send_text(await run_in_threadpool(typist.answer, received))
            await asyncio.sleep(next_turn - time.monotonic())
