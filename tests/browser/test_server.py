"""What the server lets in, and what it keeps to itself."""

import json
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from explorer import limits
from explorer.paths import ROOT
from tests.browser.app import free_port, running, running_app

pytestmark = pytest.mark.browser


def status(app_url, **headers):
    connection = HTTPConnection(urlsplit(app_url).netloc)
    connection.request("GET", "/", headers=headers)
    return connection.getresponse().status


def typing_socket(app_url, path="typing", **options):
    return connect(f"{app_url.replace('http', 'ws')}/{path}", proxy=None, **options)


def first_message(visit):
    """Open the app, and return what its text box sent first."""
    sent = []
    visit.page.on(
        "websocket", lambda socket: "typing" in socket.url and socket.on("framesent", lambda m: sent.append(m))
    )
    expect(visit.open().view).to_have_attribute("data-chars", str(len(visit.input.input_value())))
    return json.loads(sent[0])


def test_foreign_hosts_and_origins_are_refused(app_url):
    assert status(app_url) == status(app_url, Host="localhost:1", Origin="http://localhost:1") == 200
    assert status(app_url, Host="localhost", Origin="http://localhost:8080") == 200
    assert status(app_url, Host="localhost:1", Origin="http://localhost:8080") == 403
    assert status(app_url, Host="rebound.example") == status(app_url, Origin="http://other.example") == 403
    for path in ("typing", "_stcore/stream"):
        with pytest.raises(InvalidStatus, match="403"), typing_socket(app_url, path, origin="http://other.example"):
            pass


def test_the_route_reaches_only_the_senders_own_tokenizers(new_visit, app_url):
    new_visit().open().upload(("private.json", (ROOT / "fixtures/tokenizers/protein.json").read_bytes()))
    message = first_message(new_visit())
    with typing_socket(app_url) as socket:

        def ask(**changes):
            socket.send(json.dumps(message | changes))
            return json.loads(socket.recv())

        assert "no longer loaded" in ask(tokenizers=["private"])["error"]
        assert "does not know this page" in ask(tab="guess")["error"]
        assert "limit" in ask(edit=[0, None, "a" * (limits.TEXT_CHARS + 1)])["error"]
        socket.send("not JSON")
        assert "error" in json.loads(socket.recv())
        assert ask(edit=[0, None, "Hi"])["chars"] == 2


def test_streamlit_run_listens_on_loopback_only(new_visit, tmp_path):
    port = free_port()
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        ROOT / "app.py",
        f"--server.port={port}",
        "--server.headless=true",
    ]
    with running(command, port, cwd=tmp_path) as server:
        new_visit(server.url).open().write("It runs")
        listening = [each.laddr.ip for each in server.process.net_connections() if each.status == psutil.CONN_LISTEN]
        assert listening == ["127.0.0.1"]


def test_a_shared_server_prints_its_address_and_takes_any_host():
    with running_app("--host", "0.0.0.0", stdout=subprocess.PIPE, text=True) as server:
        assert status(server.url, Host="teacher.example") == 200
        assert status(server.url, Host="teacher.example", Origin="http://other.example") == 403
        server.process.stdout.readline()
        assert server.process.stdout.readline().startswith("Share with your class: http://")
