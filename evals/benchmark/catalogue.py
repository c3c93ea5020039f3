"""What there is to read, asked of the product itself, so that a new feature is timed with no change here."""

import json
from functools import cache
from typing import Any, NamedTuple

from evals.benchmark.bench import Bench
from evals.benchmark.processes import FailedError, NotTimedError

_CONTENTS = """
import json
from rentalfin.api.local import schema
from rentalfin.desk.screens import site
print(json.dumps([schema()["paths"], [str(page.pattern) for page in site.pages]]))
"""
_STATUS = """
from ledger.scope import operator_scope
from rentalfin.api.access import Caller
from rentalfin.api.local import call
print(call("GET", {path!r}, {arguments!r}, Caller(operator_scope()))[0])
"""
SEARCH = "agua"
_YEAR_SO_FAR = ("trial_balance", "account_ledger")


class Read(NamedTuple):
    name: str
    path: str
    tool: str
    scope: str
    arguments: dict[str, str]
    needs: list[str]
    variant: str = ""

    @property
    def label(self) -> str:
        return f"{self.name} {self.variant}".strip()


class Catalogue(NamedTuple):
    reads: list[Read]
    routes: list[str]  # of the admin


@cache
def _ask(bench: Bench, code: str) -> Any:
    return json.loads(bench.printed("shell", "--no-imports", "-c", code))


def variants(bench: Bench, search: str, since: str, until: str) -> list[tuple[str, dict[str, str]]]:
    """With these names for their parameters. What shows the year so far would look quick in January."""
    year = bench.today.year - 1
    return [
        ("(search)", {search: SEARCH}),
        ("(last year)", {"year": str(year)}),
        ("(last year)", {since: f"{year}-01-01", until: f"{year}-12-31"}),
    ]


def catalogue(bench: Bench) -> Catalogue:
    paths, routes = _ask(bench, _CONTENTS)
    reads = []
    for path, get in ((path, methods["get"]) for path, methods in paths.items() if "get" in methods):
        required = {parameter["name"]: parameter["required"] for parameter in get.get("parameters", [])}
        for scope, selection in bench.scopes.items() if "property" in required else [("", {})]:
            needs = [name for name in required if required[name] and name not in selection]
            reads.append(plain := Read(get["operationId"], path, get["x-tool"], scope, selection, needs))
            for variant, more in variants(bench, "search", "from", "to"):
                if more.keys() <= required.keys() and ("from" not in more or plain.name in _YEAR_SO_FAR):
                    reads.append(plain._replace(arguments=selection | more, variant=variant))
    return Catalogue(reads, routes)


def refusal(bench: Bench, read: Read, message: str) -> Exception:
    """A tool or a command has no status that tells a refusal from a fault, so the API is asked for one."""
    status = _ask(bench, _STATUS.format(path=read.path, arguments=read.arguments))
    return (NotTimedError if 400 <= status < 500 else FailedError)(message[:200])
