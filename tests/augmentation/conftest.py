"""A chat server on the loopback interface, which gives the answers that a test lines up."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from types import SimpleNamespace

import pytest

from cnercoref_core.augmentation import chat


class ChatServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.answers, self.requests, self.waits, self.closing = [], [], [], Event()

    def reply(self, content, finish_reason="stop", **message):
        self.answer(200, {"choices": [{"message": {"content": content, **message}, "finish_reason": finish_reason}]})

    def answer(self, status, body, headers=None):
        self.answers.append((status, body, headers or {}))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(SimpleNamespace(path=self.path, headers=self.headers, body=body))
        status, answer, headers = self.server.answers.pop(0)
        if status == "silence":
            self.server.closing.wait()
        if status in ("silence", "hang up"):
            return
        content = (answer if isinstance(answer, str) else json.dumps(answer)).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    """The client's waits are recorded in `server.waits`, and not slept."""
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.delenv(chat.KEY_VARIABLE, raising=False)
    with ChatServer() as running:
        monkeypatch.setattr(chat, "time", SimpleNamespace(sleep=running.waits.append))
        Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.closing.set()
        running.shutdown()
