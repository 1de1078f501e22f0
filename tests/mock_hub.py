"""A stand-in for the Hugging Face Hub, on loopback."""

import hashlib
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKEN = "hf_not_a_real_token"
CONTENT = b"{}" + b" " * 600_000
REFUSALS = {
    "gated": (401, "GatedRepo"),
    "missing": (401, "RepoNotFound"),
    "weights-only": (404, "EntryNotFound"),
    "forbidden": (403, ""),
    "busy": (503, ""),
}


class MockHub(BaseHTTPRequestHandler):
    """Serves /org/MODEL/resolve/...; the model's name says how. A slow one stops halfway until `may_finish`."""

    def do_GET(self):
        self.server.requests.append((self.command, self.path, self.headers["Authorization"]))
        model = self.server.override or self.path.split("/")[2]
        if model == "private" and self.headers["Authorization"] != f"Bearer {TOKEN}":
            model = "missing"
        content = self.server.content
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

    def log_message(self, *args):
        pass


@contextmanager
def mock_hub(content=CONTENT):
    with ThreadingHTTPServer(("127.0.0.1", 0), MockHub) as server:
        server.requests, server.content, server.override = [], content, None
        server.endpoint, server.may_finish = f"http://127.0.0.1:{server.server_port}", threading.Event()
        server.handle_error = lambda *args: None
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.may_finish.set()
            server.shutdown()
