"""The system's own Firefox and WebKitGTK, which Playwright cannot drive. Each has `open`, `run` and `perform`."""

import json
import os
import shutil
from contextlib import contextmanager
from http.client import HTTPConnection
from itertools import count
from tempfile import TemporaryDirectory

import pytest
from websockets.sync.client import connect

from tests.browser.app import free_port, running

WIDTH, HEIGHT = 1280, 900


def program(name):
    return shutil.which(name, path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin") or pytest.skip(
        f"{name} is not installed"
    )


class Firefox:
    """Over WebDriver BiDi."""

    def __init__(self, socket):
        self._socket, self._ids = socket, count()
        self._ask("session.new", capabilities={})
        self._tab = self._ask("browsingContext.create", type="tab")["context"]
        self._ask("browsingContext.setViewport", context=self._tab, viewport={"width": WIDTH, "height": HEIGHT})

    def _ask(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        reply = json.loads(self._socket.recv(timeout=60))
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, url):
        self._ask("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def run(self, expression):
        script = f"JSON.stringify(({expression}) ?? null)"
        reply = self._ask("script.evaluate", expression=script, target={"context": self._tab}, awaitPromise=False)
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def perform(self, actions):
        self._ask("input.performActions", context=self._tab, actions=[actions])


class WebKit:
    """Over classic WebDriver."""

    def __init__(self, port):
        self._port, self._session = port, "/session"
        self._session += "/" + self._ask("", capabilities={})["sessionId"]
        self._ask("/window/rect", width=WIDTH, height=HEIGHT)

    def _ask(self, command, **body):
        connection = HTTPConnection("127.0.0.1", self._port, timeout=60)
        connection.request("POST", self._session + command, json.dumps(body))
        with connection.getresponse() as response:
            reply = json.load(response)
        assert response.status == 200, reply
        return reply["value"]

    def open(self, url):
        self._ask("/url", url=url)

    def run(self, expression):
        return self._ask("/execute/sync", script=f"return ({expression})", args=[])

    def perform(self, actions):
        self._ask("/actions", actions=[actions])


@contextmanager
def firefox():
    port = free_port()
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [program("firefox-esr"), "--headless", "--profile", profile, "--remote-debugging-port", str(port)]
        with running(command, port), connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as socket:
            yield Firefox(socket)


@contextmanager
def webkit():
    port = free_port()
    screen = [program("xvfb-run"), "--auto-servernum", f"--server-args=-screen 0 {WIDTH}x{HEIGHT}x24"]
    with running([*screen, program("WebKitWebDriver"), f"--port={port}"], port):
        yield WebKit(port)
