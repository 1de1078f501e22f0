"""Start the app, and use it as a visitor would. The benchmarks use this too."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

import psutil
from playwright.sync_api import expect

CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
COMMAND = [sys.executable, "-m", "explorer.cli"]


class Server(NamedTuple):
    url: str
    port: int
    process: psutil.Popen


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(command, port, env=None, **popen_options):
    process = psutil.Popen(
        command, env={**os.environ, **(env or {})}, **{"stdout": subprocess.DEVNULL, **popen_options}
    )
    try:
        deadline = time.monotonic() + 90
        while True:
            assert process.poll() is None and time.monotonic() < deadline, "the app did not start"
            with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
                break
            time.sleep(0.05)
        yield Server(f"http://127.0.0.1:{port}", port, process)
    finally:
        with suppress(psutil.NoSuchProcess):
            for each in [*process.children(recursive=True), process]:
                with suppress(psutil.NoSuchProcess):
                    each.kill()
        process.wait()


def running_app(*arguments, command=COMMAND, port=None, **options):
    port = port or free_port()
    return running([*command, *map(str, arguments), "--port", str(port), "--no-browser"], port, **options)


class Visit:
    def __init__(self, page, url):
        self.page, self.url, self._faults = page, url, []
        page.set_default_timeout(30_000)
        page.on("pageerror", lambda error: self._faults.append(f"script error: {error}"))
        page.on("request", self._note_request)
        self.input = page.get_by_test_id("text-input")
        self.views = page.get_by_test_id("token-view")
        self.view = self.views.first
        self.sidebar = page.get_by_test_id("stSidebar")
        self.main = page.get_by_test_id("stMain")
        self.jobs = page.locator("[class*=st-key-job-]")
        self.messages = page.get_by_test_id("message")

    def _note_request(self, request):
        if request.url.startswith("http") and urlsplit(request.url).netloc != urlsplit(self.url).netloc:
            self._faults.append(f"outside request: {request.url}")

    def faults(self):
        crashed = not self.page.is_closed() and self.page.get_by_test_id("stException").count()
        return self._faults + ["the page shows an exception"] * bool(crashed)

    def open(self, page_name="", **query):
        """A cold deep link. `tokenizer` (a name or a list) and `text` are the usual parameters."""
        self.page.goto(f"{self.url}/{page_name}" + (f"?{urlencode(query, doseq=True)}" if query else ""))
        self.page.get_by_text("Presentation size").wait_for(state="attached")
        return self.settle()

    def settle(self):
        """Wait until Streamlit has finished running the page, and no job is under way."""
        self.page.wait_for_timeout(150)
        expect(self.page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        expect(self.jobs).to_have_count(0)
        return self

    def switch_to(self, title):
        self.page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click()
        return self.settle()

    def choose(self, name):
        self.sidebar.get_by_role("combobox").first.click()
        self.page.get_by_role("option", name=name, exact=True).click()
        return self.settle()

    def upload(self, *files):
        """Add tokenizers, each a path or a (name, bytes) pair."""
        pairs = [file if isinstance(file, tuple) else (file.name, file.read_bytes()) for file in files]
        payloads = [{"name": name, "mimeType": "application/json", "buffer": data} for name, data in pairs]
        picker = self.sidebar.locator("input[type=file]").element_handle()
        picker.set_input_files(payloads)
        # The uploader is replaced by an empty one once its files are taken.
        self.page.wait_for_function("picker => !picker.isConnected", arg=picker)
        return self.settle()

    def write(self, text):
        """Replace the text, and wait for its tokens."""
        self.input.fill(text)
        expect(self.view).to_have_attribute("data-chars", str(len(text)))
        return self

    @property
    def selected(self):
        return self.sidebar.get_by_role("combobox").first
