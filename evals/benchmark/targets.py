"""The targets, judged from the results.

A figure is a range: a point when it was timed, a floor when it was cut short, and anything when it is missing.
A target is met or missed only if that holds across the whole range.
"""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from evals.benchmark.live import BUSY, ENTRY
from evals.benchmark.reading import FIRST_LIST
from evals.benchmark.results import ALL, ONE, Result, duration

MET, MISSED, NOT_MEASURED = "met", "missed", "not measured"
TIMES_FAVA = 100
_LARGE = ("100k", "1m")
_PEERS = ("fava", "hordak", "hledger")
_UNITS = {"megabytes": "{:.0f} MB".format, "errors": "{:.0f}".format}


class Figure(NamedTuple):
    low: float = 0
    high: float = math.inf
    at: str = ""  # when it was measured


class Check(NamedTuple):
    verdict: str
    text: str
    share: float  # of what is allowed
    at: str  # of its oldest figure


class Target(NamedTuple):
    name: str
    checks: list[Check]

    @property
    def verdict(self) -> str:
        verdicts = {check.verdict for check in self.checks}
        return MISSED if MISSED in verdicts else MET if verdicts == {MET} else NOT_MEASURED


def _at_most(label: str, ours: Figure, limit: Figure | float, times: float = 1, unit: str = "") -> Check:
    def written(figure: Figure) -> str:
        show = _UNITS.get(unit, duration)
        if figure.low == figure.high:
            return show(figure.low)
        return f"over {show(figure.low)}" if figure.low else f"at most {show(figure.high)}" if figure.at else "unknown"

    other = limit if isinstance(limit, Figure) else Figure(limit, limit)
    verdict = MET if ours.high <= times * other.low else MISSED if ours.low > times * other.high else NOT_MEASURED
    text, known = f"{label}: {written(ours)}", other.high if other.high < math.inf else other.low
    if isinstance(limit, Figure):
        text += f" against {written(other)}" + (f" ({ours.low / known:.3g} times)" if ours.low and known else "")
    oldest = min(filter(None, (ours.at, other.at)), default="")
    return Check(verdict, text, ours.low / (times * known) if known else ours.low, oldest)


class _Figures:
    def __init__(self, results: Iterable[Result]) -> None:
        self._by_key = {result.key: result for result in results}

    def of(self, size: str, part: str, name: str, scope: str = "", what: str = "seconds") -> Figure:
        result = self._by_key.get((size, part, name, scope))
        if not result or (value := getattr(result, what)) is None:
            return Figure()
        return Figure(value, math.inf if result.status == "over" else value, result.at)

    def per_line(self, size: str, part: str, name: str) -> Figure:
        return self.of(size, part, name, what="cpu_per_line")

    def fastest_peer(self, name: str) -> Figure:
        peers = [self.of("1m", peer, name, ALL) for peer in _PEERS]
        best = min(peers, key=lambda figure: figure.high)
        return Figure(min(figure.low for figure in peers), best.high, best.at if best.high < math.inf else "")

    def tried(self, size: str, part: str) -> list[Result]:
        """All that the part timed or failed to time. If it never ran, a result with no figure stands for it."""
        found = [each for each in self._by_key.values() if each.key[:2] == (size, part) and each.status != "not timed"]
        return found or [Result(size, part, "everything", status="not timed")]

    def under(self, limit: float, results: Iterable[Result], what: str = "seconds") -> list[Check]:
        return [_at_most(f"{each.size} {each.label}", self.of(*each.key, what), limit, unit=what) for each in results]


def _writing(figures: _Figures) -> Iterator[Target]:
    def against(part: str, name: str, other: tuple[str, str], times: float) -> list[Check]:
        return [
            _at_most(size, figures.per_line(size, part, name), figures.per_line(size, *other), times) for size in _LARGE
        ]

    for part, name in (("load", "first sync"), ("files", "import_file")):
        yield Target(f"{name}: CPU a line at most 3 times COPY's", against(part, name, (part, "COPY"), 3))
        yield Target(f"{name}: 10 times django-hordak's rate", against(part, name, ("hordak", "create"), 0.1))
    yield Target("unchanged sync: at most a third of COPY", against("resync", "unchanged", ("load", "COPY"), 1 / 3))
    smaller, larger = (figures.per_line(size, "load", "first sync") for size in _LARGE)
    growth = _at_most("1m", larger, smaller, 1.25)
    yield Target("first sync: a line at 1M costs at most 1.25 times one at 100k", [growth])
    reconciled = [Result(size, "files", "reconcile") for size in _LARGE]
    yield Target("reconcile 10,000 lines against 10,000: under 3 s", figures.under(3, reconciled))
    exports = [Result("1m", "exports", name, ALL) for name in ("export beancount", "export csv")]
    heavy = [Result("1m", "load", "first sync"), Result("1m", "files", "import_file"), *exports]
    yield Target("memory for sync, import and export, 1M: under 500 MB", figures.under(500, heavy, "megabytes"))
    entry = _at_most("1m", figures.of("1m", "live", ENTRY, ALL), figures.of("1m", "fava", ENTRY, ALL), 1 / TIMES_FAVA)
    yield Target(f"an entry until it shows, 1M: {TIMES_FAVA} times faster than Fava", [entry])
    yield Target(f"{BUSY}: no errors", figures.under(0, [Result(size, "live", BUSY) for size in _LARGE], "errors"))


def _reading(figures: _Figures) -> Iterator[Target]:
    for ours, theirs in (("balance", "balances"), ("monthly", "monthly")):
        check = _at_most("1m", figures.of("1m", "api", ours, ALL), figures.fastest_peer(theirs), 0.1)
        yield Target(f"portfolio {ours}, 1M: 10 times faster than the fastest peer", [check])
    flat = [
        _at_most(f"{part} {each.name}", figures.of(*each.key), figures.of("100k", *each.key[1:]), 1.5)
        for part in ("api", "mcp", "pages", "commands", "exports", "live")
        for each in figures.tried("1m", part)
        if each.scope == ONE or (each.seconds is None and not each.scope and each.name != BUSY)
    ]
    yield Target("any one-property operation: among 500, at most 1.5 times among 50", flat)
    for size in _LARGE:
        checks = figures.under(0.3, figures.tried(size, "pages"), "p95")
        yield Target(f"any admin page, {size}: 300 ms at the 95th percentile", checks)
    starts = [Result("small", "commands", "report balance", ONE)]
    starts += [Result(size, "commands", "report balance", scope) for size in _LARGE for scope in (ONE, ALL)]
    yield Target("`report balance`, whole process: under 1 s", figures.under(1, starts))
    lists = [Result(size, "mcp", FIRST_LIST) for size in ("small", *_LARGE)]
    yield Target(f"MCP, {FIRST_LIST}: under 2 s", figures.under(2, lists))
    calls = [each for size in ("small", *_LARGE) for each in figures.tried(size, "mcp") if each.name != FIRST_LIST]
    for label, is_all in ((ONE, False), ("all properties", True)):
        chosen = [each for each in calls if (each.scope == ALL) == is_all or each.status == "not timed"]
        yield Target(f"an MCP tool call, {label}: under 50 ms", figures.under(0.05, chosen))


def judge(results: Iterable[Result]) -> list[Target]:
    figures = _Figures(results)
    return [*_writing(figures), *_reading(figures)]


def summary(targets: list[Target], started: str, most: int = 8) -> Iterator[str]:
    """Each target with its worst checks. The JSON has them all."""
    for target in targets:
        counts = f" ({sum(check.verdict == MET for check in target.checks)} of {len(target.checks)} met)"
        yield f"{target.verdict.upper():13}{target.name}{counts if len(target.checks) > 1 else ''}"
        worst = sorted(
            target.checks, key=lambda check: ([MISSED, NOT_MEASURED, MET].index(check.verdict), -check.share)
        )
        for check in worst[:most]:
            if check.at:
                yield f"{'':15}{check.verdict}: {check.text}{' (with an earlier run)' if check.at < started else ''}"
