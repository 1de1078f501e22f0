"""What the app adds to Streamlit's server."""

import asyncio
import gc
import logging
import sys
import threading
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from importlib import import_module
from pkgutil import walk_packages
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import RedirectResponse
from starlette.routing import BaseRoute, Route, WebSocketRoute
from streamlit import config

from explorer import limits, ui
from explorer.analysis.vocabulary.result import vocabulary
from explorer.errors import ExplorerError
from explorer.terminal import show_log
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.pools import FOREGROUND
from explorer.tokenizer.sources.bundled import DEFAULT_TOKENIZER
from explorer.ui import visitor_store
from explorer.ui.guard import Guard
from explorer.ui.memo import forget_old_results
from explorer.ui.route import saved_route, typing_route
from explorer.ui.visitors import forget_idle_visitors

_LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")
_SWEEP_SECONDS = 60
_WARMED = 4
_FIRST_PAGE_SECONDS = 3

# Called at start-up, once Streamlit has read its settings.
when_ready: list[Callable[[], None]] = []


def app_path(name: str) -> str:
    base = st.get_option("server.baseUrlPath").strip("/")
    return f"/{base}/{name}" if base else f"/{name}"


async def _to_first_page(request: Request) -> RedirectResponse:
    """Streamlit serves the first page only at the root. A proxy may have put that anywhere."""
    return RedirectResponse(f"./?{request.url.query}".removesuffix("?"))


def routes() -> list[BaseRoute]:
    return [
        WebSocketRoute(app_path("typing"), typing_route),
        Route(app_path("saved"), saved_route, methods=["POST"]),
        Route(app_path("segment"), _to_first_page),
    ]


def middleware() -> list[Middleware]:
    return [Middleware(Guard)]


def _warm_up() -> None:
    """Start typing workers while the browser is still opening."""
    offered = visitor_store.offered
    for tokenizer in offered[:_WARMED] or [visitor_store.bundled(DEFAULT_TOKENIZER)]:
        tokenizer.prepare_for_typing()
    # The worker that read them all holds a second copy of each. A class has better use for that memory.
    kept = offered[:_WARMED] if st.get_option("server.address") in _LOOPBACK_HOSTS else offered[:1]
    if len(kept) < len(offered):
        FOREGROUND.stop_idle()
        Tokenizer.from_files(offered[0].files, offered[0].name)
    for tokenizer in kept:
        with suppress(ExplorerError):  # its page will say so
            vocabulary(tokenizer)  # whose worker keeps the table of tokens
    # pandas takes a second to import: best after the first page is up, and before anyone wants a table.
    time.sleep(_FIRST_PAGE_SECONDS)
    for module in walk_packages(ui.__path__, "explorer.ui."):
        import_module(module.name)
    gc.freeze()  # or each full collection would visit every imported object while keys wait


async def _sweep() -> None:
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        forget_idle_visitors()
        forget_old_results()


@asynccontextmanager
async def lifespan(_app: Any) -> AsyncIterator[None]:
    show_log(logging.WARNING)
    if allowed := st.get_option("server.allowedHosts"):  # Streamlit would refuse its WebSocket on loopback
        config.set_option("server.allowedHosts", [*allowed, *_LOOPBACK_HOSTS])
    # A key press changes threads several times, and would wait 5 ms at each for a page that is being drawn.
    sys.setswitchinterval(0.001)
    # Starlette would pass any upload of over 1 MB through a file on disk.
    MultiPartParser.spool_max_size = 2 * limits.FILE_BYTES
    threading.Thread(target=_warm_up, daemon=True).start()
    for announce in when_ready:
        announce()
    sweeping = asyncio.create_task(_sweep())
    yield
    sweeping.cancel()
