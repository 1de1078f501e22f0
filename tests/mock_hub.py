"""A stand-in for the Hugging Face Hub, on loopback."""

import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from explorer.tokenizer.files import CONFIG_FILES

TOKEN = "hf_not_a_real_token"
CONTENT = b"{}" + b" " * 600_000
OTHER_FILES = {*CONFIG_FILES, "tekken.json", "vocab.json"}
REFUSALS = {
    "gated": (401, "GatedRepo"),
    "missing": (401, "RepoNotFound"),
    "weights-only": (404, "EntryNotFound"),
    "forbidden": (403, ""),
    "busy": (503, ""),
}


class MockHub(BaseHTTPRequestHandler):
    """Serves /org/MODEL/resolve/...; the model's name says how. A slow one stops halfway until `may_finish`.

    A model has `server.content` as each JSON file that is no config, unless `server.models` lists its files.
    """

    def do_GET(self):
        self.server.requests.append((self.command, self.path, self.headers["Authorization"]))
        parts = self.path.removeprefix("/api/models").split("/")
        model, file = self.server.override or parts[2], "/".join(parts[5:])
        if model == "private" and self.headers["Authorization"] != f"Bearer {TOKEN}":
            model = "missing"
        content = self._content(model, file)
        if content is None and model not in REFUSALS:
            model = "weights-only"
        content = content or b""
        status, headers = 200, {"ETag": hashlib.sha256(content).hexdigest(), "Content-Length": len(content)}
        if model in REFUSALS:
            status, code = REFUSALS[model]
            headers, content = {"X-Error-Code": code}, b""
        elif model == "renamed":
            status, headers, content = 307, {"Location": self.path.replace("renamed", "open")}, b""
        elif model == "huge":
            status, headers = 302, {"Location": "/org/open", "X-Linked-Etag": "1", "X-Linked-Size": 10**10}
        elif model == "unsized":
            del headers["Content-Length"]
        elif model == "breaks":
            content = content[:1000]
        elif model == "portal":
            headers, content = {"ETag": "1", "Content-Type": "text/html"}, b"<html>"
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content[: len(content) // 2])
            if model.startswith("slow"):
                self.server.may_finish.wait()
            self.wfile.write(content[len(content) // 2 :])

    do_HEAD = do_GET

    def _content(self, model, file):
        files = self.server.models.get(model)
        if files is None:
            return (
                self.server.content if file.endswith(".json") and file.rpartition("/")[2] not in OTHER_FILES else None
            )
        if self.path.startswith("/api/") and not model.startswith("unlisted"):
            return json.dumps({"siblings": [{"rfilename": name} for name in files]}).encode()
        return files.get(file)

    def log_message(self, *args):
        pass


@contextmanager
def mock_hub(content=CONTENT):
    with ThreadingHTTPServer(("127.0.0.1", 0), MockHub) as server:
        server.requests, server.content, server.override, server.models = [], content, None, {}
        server.endpoint, server.may_finish = f"http://127.0.0.1:{server.server_port}", threading.Event()
        server.handle_error = lambda *args: None
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.may_finish.set()
            server.shutdown()
