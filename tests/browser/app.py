"""Start the app, and use it as a visitor would. The benchmarks use this too."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

import psutil
from playwright.sync_api import expect

from explorer import limits
from explorer.ui.navigation import GROUPS

expect.set_options(timeout=20_000)

COMMAND = [sys.executable, "-m", "explorer.cli"]
CLIPBOARD = ["clipboard-read", "clipboard-write"]
# In long lines, since Chromium takes 4 s to lay out each 100,000 lines of any textarea.
OVERLONG_TEXT = ("a b " * 49 + "a b\n") * (limits.TEXT_CHARS // 200) + "c"

_PASTE = """(input, text) => {
  input.value = text;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}"""


# What an expander holds moves while it unfolds, and a click can then miss.
_EXPANDERS_ARE_STILL = "![...document.querySelectorAll('details')].some((each) => each.getAnimations().length)"


class Server(NamedTuple):
    url: str
    port: int
    process: psutil.Popen


def chromium_options():
    """For the system's browser, if it has one, or else Playwright's own."""
    return {
        "executable_path": shutil.which("chromium") or shutil.which("google-chrome"),
        "args": ["--disable-background-networking", "--disable-component-update", "--disable-quic"],
    }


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


def menu_link(page, title):
    """A page's link, after opening its group. `page` may be a frame."""
    if group := next(name for name, pages in GROUPS.items() if title.lower() in pages):
        page.get_by_test_id("stTopNavSection").filter(has_text=group, visible=True).click()
    links = page.get_by_test_id("stTopNavDropdownLink" if group else "stTopNavLink")
    return links.filter(has_text=title, visible=True).first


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
        self.chips = self.main.locator(".chips .t")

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
        self.page.wait_for_function(_EXPANDERS_ARE_STILL, polling=50)
        return self

    def reload(self):
        self.page.reload()
        self.page.get_by_text("Presentation size").wait_for(state="attached")
        return self.settle()

    def switch_to(self, title):
        menu_link(self.page, title).click()
        return self.settle()

    def _open_picker(self):
        self.selected.scroll_into_view_if_needed()
        self.page.evaluate("new Promise(requestAnimationFrame)")  # a scroll that is reported later would close it
        self.selected.click()

    def choose(self, name):
        self._open_picker()
        self.page.get_by_role("option", name=name, exact=True).click()
        return self.settle()

    def press(self, name, role="button"):
        self.main.get_by_role(role, name=name, exact=role != "button").first.click()
        return self.settle()

    def pick(self, menu, option):
        self.main.get_by_role("combobox", name=menu).click()
        self.page.get_by_role("option", name=option).first.click()
        self.page.keyboard.press("Escape")
        return self.settle()

    def download(self, button):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=button).first.click()
        return started.value

    def upload(self, *files):
        """Add tokenizers, each a path or a (name, bytes) pair."""
        return self._drop(self.sidebar, files).settle()

    def add_files(self, *files):
        """Give files to the page's own uploader, without waiting for the work that they start."""
        return self._drop(self.main, files)

    def _drop(self, place, files):
        pairs = [file if isinstance(file, tuple) else (file.name, file.read_bytes()) for file in files]
        picker = place.get_by_test_id("stFileUploaderDropzoneInput").element_handle()
        picker.set_input_files([{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in pairs])
        # The uploader is replaced by an empty one once its files are taken.
        picker.owner_frame().wait_for_function("picker => !picker.isConnected", arg=picker)
        return self

    def ask_hub_for(self, name):
        self.sidebar.get_by_label("Add from Hugging Face").fill(name)
        self.page.keyboard.press("Enter")
        return self

    def write(self, text):
        """Replace the text, and wait for its tokens."""
        self.input.fill(text)
        expect(self.view).to_have_attribute("data-chars", str(len(text)))
        return self

    def paste(self, text):
        """For a text of thousands of lines, which `fill` takes minutes over."""
        self.input.evaluate(_PASTE, text)
        return self

    def open_text_file(self, data):
        self.page.get_by_test_id("text-file").set_input_files({"name": "a.txt", "mimeType": "", "buffer": data})
        return self

    def tick(self, option):
        self.page.get_by_text("Options", exact=True).click()
        self.page.get_by_label(option).click()
        self.page.keyboard.press("Escape")
        return self

    def open_save_menu(self):
        self.page.get_by_text("Open and save").click()
        return self

    def copy(self, what):
        """Press a copy button of the text box's menu. The visitor needs the `CLIPBOARD` permissions."""
        self.page.evaluate("navigator.clipboard.writeText('')")
        self.open_save_menu().page.get_by_role("button", name=f"Copy {what}").click()
        return self.page.wait_for_function("navigator.clipboard.readText()").json_value()

    def click_bar(self, name, **options):
        self.main.locator(f'[data-tip^="{name}:"]').first.click(**options)
        return self.settle()

    def tokenizer_names(self):
        self._open_picker()
        expect(self.page.get_by_role("option").first).to_be_visible()
        names = self.page.get_by_role("option").all_text_contents()
        self.page.keyboard.press("Escape")
        return names

    @property
    def selected(self):
        return self.sidebar.get_by_role("combobox").first
