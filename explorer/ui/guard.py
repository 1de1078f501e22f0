"""Middleware that turns away other sites, and gives each visitor a cookie by which a new tab finds their uploads."""

from fnmatch import fnmatch
from ipaddress import ip_address
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from explorer.ui.session import VISITOR_COOKIE
from explorer.ui.tab_state import new_secret

_REFUSAL = (
    "This host or origin is not allowed. Behind a proxy, name the public host in STREAMLIT_SERVER_ALLOWED_HOSTS, "
    "and either pass the Host header on or name the public origin in STREAMLIT_SERVER_CORS_ALLOWED_ORIGINS."
)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _is_foreign(host: str, origin: str | None) -> bool:
    """A page elsewhere can reach a loopback server through the user's browser, by its own name or by ours."""
    try:
        name, source = urlsplit(f"//{host}").hostname or "", urlsplit(origin or "")
    except ValueError:
        return True
    is_ours = host in (source.netloc, source.hostname)  # a proxy may pass the host on without its port
    if origin is not None and not is_ours and origin not in st.get_option("server.corsAllowedOrigins"):
        return True
    if is_loopback(name):
        return False
    if allowed := st.get_option("server.allowedHosts"):
        return not any(fnmatch(name, pattern) for pattern in allowed)
    return is_loopback(st.get_option("server.address") or "")


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        request = HTTPConnection(scope)
        if _is_foreign(request.headers.get("host", ""), request.headers.get("origin")):
            refusal = PlainTextResponse(_REFUSAL, 403)
            return await (refusal if scope["type"] == "http" else WebSocketClose(1008))(scope, receive, send)

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("content-type", "").startswith("text/html"):
                    secure = "; Secure" if request.url.is_secure else ""
                    # With no path, it belongs to the folder in which the browser sees the app.
                    headers.append("set-cookie", f"{VISITOR_COOKIE}={new_secret()}; HttpOnly; SameSite=Lax{secure}")
            await send(message)

        await self._app(scope, receive, send if VISITOR_COOKIE in request.cookies else send_with_cookie)
