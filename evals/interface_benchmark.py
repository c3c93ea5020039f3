"""Times reading the books through each interface, on a small workspace and a large one.

    uv run python -m evals.interface_benchmark

Figures are wall-clock medians. The exit status is 1 when a target is missed.
"""

import asyncio
import datetime as dt
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import httpx2
import mcp
from rich.console import Console
from rich.table import Table

from evals.sync_benchmark import MANAGE, STANDARD, TODAY, Bench, Shape
from rentalfin.ops.cluster import DATABASE, Cluster

SMALL = Shape(1, 2)
REPEATS = 7
MAX_FIRST_LIST_MS = 2000
MAX_TOOL_CALL_MS = 50

_LAST_MONTH = str(TODAY - dt.timedelta(days=30))[:7]
_TOOLS: dict[str, dict[str, Any]] = {
    "get_real_balance": {},
    "get_transactions": {"search": "agua"},
    "get_monthly_breakdown": {},
    "explain_change": {"period": _LAST_MONTH},
    "get_reservations": {"limit": 50},
    "get_receivables": {},
    "get_review_queue": {},
}
_PAGES = ("/api/v1/balance", "/admin/", "/admin/ledger/transaction/?q=agua", "/partner/")
Timings = Iterator[tuple[str, float]]


def _median_ms(action: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return statistics.median(times) * 1000


def _output(bench: Bench, *arguments: str) -> str:
    return subprocess.check_output([*MANAGE, *arguments], env=bench.environment, text=True)


async def _mcp_timings(bench: Bench, slug: str) -> list[tuple[str, float]]:
    server = mcp.StdioServerParameters(command=MANAGE[0], args=[*MANAGE[1:], "mcp"], env=bench.environment)
    started = time.perf_counter()
    async with mcp.Client(server) as client:
        await client.list_tools()
        timings = [("MCP, start to first tools/list", (time.perf_counter() - started) * 1000)]
        for scope, selection in (("one property", {"property": slug}), ("all", {})):
            for tool, arguments in _TOOLS.items():
                times = []
                for _ in range(REPEATS):
                    started = time.perf_counter()
                    if (await client.call_tool(tool, arguments | selection)).is_error:
                        raise SystemExit(f"{tool} failed")
                    times.append(time.perf_counter() - started)
                timings.append((f"MCP {tool}, {scope}", statistics.median(times) * 1000))
    return timings


def _web_timings(bench: Bench) -> Timings:
    password = _output(bench, "login", "bench").split()[-1]
    with subprocess.Popen(
        [*MANAGE, "serve", "--port=0"], env=bench.environment, stdout=subprocess.PIPE, text=True
    ) as web:
        assert web.stdout
        try:
            with httpx2.Client(
                base_url=web.stdout.readline().split()[-1].removesuffix("/admin/"), timeout=60
            ) as client:
                client.get("/admin/login/")
                csrf = client.cookies["csrftoken"]
                client.post(
                    "/admin/login/", data={"username": "bench", "password": password, "csrfmiddlewaretoken": csrf}
                )
                for page in _PAGES:
                    yield f"GET {page}", _median_ms(lambda: client.get(page).raise_for_status())  # noqa: B023
        finally:
            web.terminate()


def measure(bench: Bench, shape: Shape) -> Timings:
    bench.reset(DATABASE)
    with bench.simulator(shape) as url:
        bench.sync(url, TODAY)
        slug = httpx2.get(f"{url}/properties").json()[0]["id"]
    with bench.connect(DATABASE) as database:
        database.execute("VACUUM ANALYZE")
    yield "`report balance --json`, whole process", _median_ms(lambda: _output(bench, "report", "balance", "--json"))
    yield from asyncio.run(_mcp_timings(bench, slug))
    yield from _web_timings(bench)


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        try:
            bench = Bench(Path(home))
            small, large = (dict(measure(bench, shape)) for shape in (SMALL, STANDARD))
        finally:
            Cluster(Path(home)).stop()
    table = Table("milliseconds", "1 property, 500 lines", "50 properties, 100,000 lines")
    for name in small:
        table.add_row(name, f"{small[name]:.0f}", f"{large[name]:.0f}")
    Console(width=120).print(table)
    limits = {"tools/list": MAX_FIRST_LIST_MS, "one property": MAX_TOOL_CALL_MS, "all": MAX_TOOL_CALL_MS}
    missed = [
        name
        for name in small
        for end, limit in limits.items()
        if name.endswith(end) and max(small[name], large[name]) > limit
    ]
    sys.exit("\n".join(f"Missed: {name}" for name in missed) or None)


if __name__ == "__main__":
    main()
