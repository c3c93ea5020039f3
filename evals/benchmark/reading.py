"""Reading the books through each interface."""

import time
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from typing import Any

import mcp
from anyio import fail_after
from anyio.from_thread import start_blocking_portal

from evals.benchmark.bench import MANAGE, Bench
from evals.benchmark.catalogue import Read, catalogue, refusal, variants
from evals.benchmark.processes import FailedError, NotTimedError
from evals.benchmark.results import ALL, ONE, sample
from evals.benchmark.web import ANSWER_SECONDS, API, served

REPEATS = 7
STARTS = 3
EXPORT_SECONDS = 90
FIRST_LIST = "start to first tools/list"
_CHIEF_REPORTS = ("balance", "monthly", "transactions")
_VARIED_BY = {
    **dict.fromkeys(("transactions/", "reservations/"), "q"),
    **dict.fromkeys(("reports/income/", "indicators/", "tax/"), "year"),
    **dict.fromkeys(("reports/trial-balance/", "reports/ledger/"), "since"),
}


def _refuse_if_incomplete(read: Read) -> None:
    if read.needs:
        raise NotTimedError(f"it needs {', '.join(read.needs)}")


def forecasts(bench: Bench) -> None:
    """With none kept. The parts after this one find them kept, as the worker leaves them after each sync."""
    for scope, selection in bench.scopes.items():
        bench.execute("DELETE FROM rentalfin_keptoutlook")
        arguments = ["report", "forecast", *(f"--{name}={value}" for name, value in selection.items()), "--json"]
        with bench.attempt("report forecast, afresh", scope) as figures:
            figures |= _whole_process(bench, arguments, runs=1, limit=EXPORT_SECONDS)


def api(bench: Bench) -> None:
    with served(bench) as web:
        for read in catalogue(bench).reads:
            with bench.attempt(read.label, read.scope) as figures:
                _refuse_if_incomplete(read)
                once = partial(web.seconds_to_get, API + read.path, read.arguments)
                figures |= sample(once, least=bench.runs, most=REPEATS)


def _pages(bench: Bench) -> Iterator[tuple[str, str, str, dict[str, str]]]:
    """The name, scope, path and parameters of each. The path is empty where there is no record to show."""
    latest = "SELECT max(id) FROM {} WHERE property_id = (SELECT min(id) FROM ledger_property)"
    records = {
        "transactions/<int:pk>/": bench.value(latest.format("ledger_transaction")),
        "reservations/<int:pk>/": bench.value(latest.format("reservations_reservation")),
        "properties/<int:pk>/": bench.value("SELECT min(id) FROM ledger_property"),
    }
    for route in catalogue(bench).routes:
        path = f"/admin/{route}"
        if route in records:
            yield path, ONE, path.replace("<int:pk>", str(records[route])), {}
        elif "<" in route:
            yield path, "", "", {}
        else:
            for scope, selection in bench.scopes.items():
                yield path, scope, path, selection
                for variant, more in variants(bench, "q", "since", "until"):
                    if _VARIED_BY.get(route) in more:
                        yield f"{path} {variant}", scope, path, selection | more
    yield "/partner/", ONE, "/partner/", bench.scopes[ONE]


def pages(bench: Bench) -> None:
    most, allowance = (20, 1.0) if bench.name == "1m" else (REPEATS, 0.4)  # its target is a 95th percentile
    found = list(_pages(bench))
    with served(bench) as web:
        for name, scope, path, parameters in found:
            if path:
                with bench.attempt(name, scope) as figures:
                    once = partial(web.seconds_to_get, path, parameters)
                    figures |= sample(once, least=bench.runs, most=most, allowance=allowance)
    left_out = " ".join(name.removeprefix("/admin/") for name, _scope, path, _parameters in found if not path)
    bench.record("pages that need arguments", status="not timed", note=left_out)


class _Agent:
    """The MCP server on stdio, through the official client."""

    def __init__(self, bench: Bench, stack: ExitStack) -> None:
        self._bench, self._limit = bench, ANSWER_SECONDS * bench.patience
        self._portal = stack.enter_context(start_blocking_portal())
        self._session = stack.enter_context(ExitStack())

    def seconds_to_start(self) -> float:
        self._session.close()
        self._bench.disconnect()
        server = mcp.StdioServerParameters(command=MANAGE[0], args=[*MANAGE[1:], "mcp"], env=self._bench.environment)
        started = time.perf_counter()
        self._client = self._session.enter_context(self._portal.wrap_async_context_manager(mcp.Client(server)))
        self._portal.call(self._client.list_tools)
        return time.perf_counter() - started

    def seconds_to_call(self, read: Read) -> float:
        try:
            return self._portal.call(self._call, read)
        except TimeoutError:
            self.seconds_to_start()
            raise TimeoutError(self._limit) from None

    async def _call(self, read: Read) -> float:
        started = time.perf_counter()
        with fail_after(self._limit):
            answer = await self._client.call_tool(read.tool, read.arguments)
        if answer.is_error:
            raise refusal(self._bench, read, str(getattr(answer.content[0], "text", "")))
        return time.perf_counter() - started


def tools(bench: Bench) -> None:
    reads = catalogue(bench).reads
    with ExitStack() as stack:
        agent = _Agent(bench, stack)
        bench.record(FIRST_LIST, **sample(agent.seconds_to_start, least=max(STARTS, bench.runs), most=STARTS))
        for read in reads:
            with bench.attempt(read.label, read.scope) as figures:
                _refuse_if_incomplete(read)
                figures |= sample(partial(agent.seconds_to_call, read), least=bench.runs, most=REPEATS)


def _whole_process(bench: Bench, arguments: list[str], *, runs: int, limit: float) -> dict[str, Any]:
    costs = sorted(bench.command(*arguments, limit=limit) for _ in range(runs))
    middle = costs[len(costs) // 2]
    status = "over" if middle.was_cut else "timed"
    return {"status": status, "seconds": middle.seconds, "megabytes": middle.megabytes, "samples": runs}


def commands(bench: Bench) -> None:
    """A command adds only its start to the API's work, so the larger sizes run only the chief reports."""
    for read in catalogue(bench).reads:
        if not read.variant and (bench.name == "small" or read.name in _CHIEF_REPORTS):
            with bench.attempt(f"report {read.name}", read.scope) as figures:
                _refuse_if_incomplete(read)
                options = [f"--{name}={value}" for name, value in read.arguments.items()]
                runs = max(bench.runs, STARTS if read.name == "balance" else 1)
                try:
                    arguments = ["report", read.name, *options, "--json"]
                    figures |= _whole_process(bench, arguments, runs=runs, limit=ANSWER_SECONDS)
                except FailedError as error:
                    raise refusal(bench, read, str(error)) from error


def exports(bench: Bench) -> None:
    for name, scope, options in [
        ("export beancount", ONE, ["--property", bench.slug]),
        ("export beancount", ALL, []),
        ("export csv", ALL, []),
        ("verify", ALL, []),
    ]:
        with bench.attempt(name, scope) as figures:
            figures |= _whole_process(bench, [*name.split(), *options], runs=bench.runs, limit=EXPORT_SECONDS)
    bench.output.unlink()
