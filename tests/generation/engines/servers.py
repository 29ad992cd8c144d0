"""Servers for tests: a real SGLang, and a scripted one on loopback for faults."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from generation.design.models import ModelSettings
from generation.engines.opening import open_engine
from generation.engines.sglang_server import ManagedServer

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
DROP = object()  # a script's way to close the connection without a reply


@contextmanager
def real_sglang(log_folder, model=SMALL_MODEL):
    server = ManagedServer(ModelSettings(engine="sglang", model=model, dtype="float32"), log_folder)
    try:
        yield server
    finally:
        server.stop()


def ask(settings, requests, log_folder=None):
    """Each request's outcome, in order, from an engine opened for the purpose."""
    engine = open_engine(settings, log_folder)
    try:
        return outcomes(engine, [requests])
    finally:
        engine.close()


def outcomes(engine, groups):
    delivered = []
    engine.run(groups, lambda request, outcome: delivered.append((request, outcome)))
    requests = [request for group in groups for request in group]
    assert len(delivered) == len(requests)
    return [dict(delivered)[request] for request in requests]


class ScriptedServer(ThreadingHTTPServer):
    """`pages` answers GETs and `script(body)` POSTs, with a payload, (status, payload[, headers]) or DROP."""

    request_queue_size = 128

    def __init__(self, pages, script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages, self.script, self.bodies, self.headers = pages, script, [], []
        self.paths = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A client that gave up on a hang breaks the pipe."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.reply(self.server.pages.get(self.path, (404, {"detail": "Not Found"})))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.bodies.append(body)
        self.server.paths.append(self.path)
        self.server.headers.append(self.headers)
        self.reply(self.server.script(body))

    def reply(self, result):
        if result is DROP:
            return
        status, payload, headers = (*result, {})[:3] if isinstance(result, tuple) else (200, result, {})
        content = json.dumps(payload).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass
