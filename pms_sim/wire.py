"""HTTP on loopback, with faults on request and a log. Every protocol that the simulator speaks is built on it."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import repeat
from random import Random
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

FAULTS = ("429", "500", "slow", "truncated")


def random_faults(rate: float, seed: int) -> Iterator[str | None]:
    rng = Random(seed)
    return (rng.choice(FAULTS) if rng.random() < rate else None for _ in repeat(None))


@dataclass
class Request:
    method: str
    target: str
    headers: dict[str, str]  # names in lower case
    body: bytes
    status: int = 0  # of its answer

    @property
    def path(self) -> str:
        return urlsplit(self.target).path

    @property
    def parts(self) -> list[str]:
        return [unquote(part) for part in self.path.strip("/").split("/")]


@dataclass
class Answer:
    """Bytes are sent as they are, and anything else as JSON."""

    content: Any
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)

    def body(self) -> bytes:
        if isinstance(self.content, bytes):
            return self.content
        return json.dumps(self.content, ensure_ascii=False).encode(errors="backslashreplace")


class Loopback(ThreadingHTTPServer):
    def __init__(self, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.faults: Iterator[str | None] = iter(())  # one for each request, while they last
        self.slow_seconds = 2.0
        self.log: list[Request] = []
        self._lock = threading.Lock()

    def receive(self, request: Request) -> str | None:
        """Logs the request, and gives the fault that it meets."""
        with self._lock:
            self.log.append(request)
            return next(self.faults, None)

    def respond(self, request: Request) -> Answer:
        raise NotImplementedError

    def failure(self, status: int) -> Answer:
        """This protocol's 429 or 500."""
        raise NotImplementedError


class _Handler(BaseHTTPRequestHandler):
    server: Loopback
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError):  # clients give up on slow answers
            super().handle()

    def do_GET(self) -> None:
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, self.path, headers, self.rfile.read(int(headers.get("content-length", 0))))
        fault = self.server.receive(request)
        answer = self.server.failure(int(fault)) if fault in ("429", "500") else self.server.respond(request)
        request.status, body = answer.status, answer.body()
        if fault == "slow":
            time.sleep(self.server.slow_seconds)
        self.send_response(answer.status)
        for name, value in {"Content-Type": "application/json", **answer.headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault == "truncated" else body)
        self.close_connection |= fault == "truncated"

    do_POST = do_PUT = do_PATCH = do_DELETE = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        pass


AnyServer = TypeVar("AnyServer", bound=Loopback)


@contextmanager
def serving(server: AnyServer) -> Iterator[AnyServer]:
    with server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
