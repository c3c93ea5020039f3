"""The native PMS protocol over HTTP, on loopback, with faults on request."""

import datetime as dt
import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import repeat
from random import Random
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from pms_sim.world import World

FAULTS = ("429", "500", "slow", "truncated")


def random_faults(rate: float, seed: int) -> Iterator[str | None]:
    rng = Random(seed)
    return (rng.choice(FAULTS) if rng.random() < rate else None for _ in repeat(None))


class Server(ThreadingHTTPServer):
    def __init__(self, world: World, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.properties = {property.id: property for property in world}
        self.faults: Iterator[str | None] = iter(())  # one for each request, while they last
        self.slow_seconds = 2.0
        self.requests = 0
        self._lock = threading.Lock()

    def next_fault(self) -> str | None:
        with self._lock:
            self.requests += 1
            return next(self.faults, None)

    def answer(self, target: str) -> tuple[int, Any]:
        url = urlsplit(target)
        query = dict(parse_qsl(url.query))
        match [unquote(part) for part in url.path.strip("/").split("/")]:
            case ["properties"]:
                return 200, [{"id": name} for name in self.properties]
            case ["properties", name, "meta" | "reservations" | "statements" as what] if name in self.properties:
                property = self.properties[name]
            case _:
                return 404, {"error": "not found"}
        if what == "meta":
            return 200, property.meta()
        try:
            day = dt.date.fromisoformat(query.get("as_of") or property.meta()["as_of"])
        except ValueError:
            return 400, {"error": "as_of must be YYYY-MM-DD"}
        if what == "reservations":
            return 200, property.reservations(day)
        first, last = query.get("from", ""), query.get("to", "9999")
        return 200, {month: lines for month, lines in property.statements(day).items() if first <= month <= last}


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError):  # clients give up on slow answers
            super().handle()

    def do_GET(self) -> None:
        fault = self.server.next_fault()
        status, content = (
            (int(fault), {"error": "injected"}) if fault in ("429", "500") else self.server.answer(self.path)
        )
        body = json.dumps(content, ensure_ascii=False).encode(errors="backslashreplace")
        if fault == "slow":
            time.sleep(self.server.slow_seconds)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        if status == 429:
            self.send_header("Retry-After", "1")
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault == "truncated" else body)
        self.close_connection |= fault == "truncated"

    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextmanager
def running(world: World) -> Iterator[Server]:
    with Server(world) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
