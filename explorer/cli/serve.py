"""`tokenizer-explorer [SOURCE ...]`: the app."""

import os
import socket
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from ipaddress import ip_address

import click
import psutil

from explorer.cli.sources import Loader, source_options
from explorer.cli.terminal import verbose_option
from explorer.errors import ExplorerError
from explorer.paths import ROOT

_USUAL_PORTS = range(8501, 8601)
_EVERY_ADDRESS = ("0.0.0.0", "::")
_START_SECONDS = 60


@click.command("serve")
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@click.option("--port", type=click.IntRange(1, 65535), help="Default: the first free one from 8501.")
@click.option("--host", default="127.0.0.1", show_default=True, help="Use 0.0.0.0 to let a class connect.")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@source_options
@verbose_option
def command(load: Loader, sources: tuple[str, ...], port: int | None, host: str, no_browser: bool) -> None:
    """Open the app. Every visitor is offered the SOURCEs, and the first is selected."""
    from streamlit.web.cli import main as streamlit

    from explorer.tokenizer.loading import load_all
    from explorer.ui import server, visitor_store

    port = _free_port(host, port)
    visitor_store.offered += load_all(map(load, sources))
    options = {
        "server.address": host,
        "server.port": port,
        # Streamlit's own greeting asks an outside service for this machine's address.
        "logger.hideWelcomeMessage": True,
        "server.headless": True,  # opening the browser is our job
    }
    server.when_ready.append(lambda: _greet(host, port, server.app_path(""), not no_browser and _has_desktop()))
    streamlit(["run", str(ROOT / "app.py"), *(f"--{name}={value}" for name, value in options.items())])


def _free_port(host: str, wanted: int | None) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in [wanted] if wanted else _USUAL_PORTS:
        try:
            socket.create_server((host, port), family=family).close()
        except OSError as error:
            reason = error.strerror
        else:
            return port
    raise ExplorerError(f"Cannot listen on {host}, port {port}: {reason}.", "Try another --host or --port.")


def _greet(host: str, port: int, path: str, opens_browser: bool) -> None:
    def url(address: str) -> str:
        return f"http://{f'[{address}]' if ':' in address else address}:{port}{path}"

    here = "localhost" if host in _EVERY_ADDRESS else host
    click.echo(f"Tokenizer Explorer is at {url(here)}  (Ctrl+C stops it)")
    if host in _EVERY_ADDRESS:
        for address in _own_addresses() or [socket.gethostname()]:
            click.echo(f"Share with your class: {url(address)}")
    if opens_browser:
        threading.Thread(target=_open_when_listening, args=[here, port, url(here)], daemon=True).start()


def _has_desktop() -> bool:
    """Without one, Python would open a text browser over the user's terminal."""
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))


def _open_when_listening(host: str, port: int, url: str) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection((host, port), timeout=1):
            break
        time.sleep(0.05)
    webbrowser.open(url)


def _own_addresses() -> list[str]:
    addresses = [each for interface in psutil.net_if_addrs().values() for each in interface]
    found = [ip_address(each.address) for each in addresses if each.family == socket.AF_INET]
    return [str(address) for address in found if not (address.is_loopback or address.is_link_local)]
