"""The reference data set, which is kept outside the project. See docs/measurements.md."""

from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from evals.books import ScratchBooks, scratch_books
from evals.scores import Score, compare
from pms_sim.folder import FolderProperty

_TEXT = ("unsure_category",)  # review items about wording, which other suites score
_AFTER_REPLAY = {
    "accounting": "44308.09",
    "confirmed": "50921.09",
    "projected": "99106.72",
    "transactions": 494,
    "credits": Decimal("555739.37"),
    "debits": Decimal("511431.28"),
    "stays": {"booked": 69, "cancelled": 1, "blocked": 1},
    "stays with an alias": 3,
    "changed after checkout": [("CE058", "9766.50", "10157.16")],
    "flags": [("value_changed", "390.66")],
    "changes at a second sync": {},
}
_AFTER_ONE_SYNC = _AFTER_REPLAY | {
    "projected": "99497.38",
    "stays with an alias": 0,
    "changed after checkout": [],
    "flags": [],
}


def reference_books(folder: Path) -> Iterator[Score]:
    for name, step_days, expected in (("replayed", 15, _AFTER_REPLAY), ("one sync", None, _AFTER_ONE_SYNC)):
        with scratch_books(FolderProperty(folder)) as books:
            books.sync(step_days=step_days)
            found = _figures(books)
        yield compare(f"reference: books, {name}", ((what, expected[what], found[what]) for what in expected))


def _figures(books: ScratchBooks) -> dict[str, object]:
    lines, stays = books.rows("transactions", "transactions"), books.rows("reservations", "reservations")
    return {
        **books.report("balance"),
        "transactions": len(lines),
        "credits": sum(Decimal(line["amount"]) for line in lines if line["type"] == "credit"),
        "debits": sum(Decimal(line["amount"]) for line in lines if line["type"] == "debit"),
        "stays": dict(Counter(stay["status"] for stay in stays)),
        "stays with an alias": sum(bool(stay["aliases"]) for stay in stays),
        "changed after checkout": [
            (stay["code"], stay["net_value"], later) for stay in stays if (later := stay["net_value_stated_later"])
        ],
        "flags": [
            (item["kind"], item["amount"]) for item in books.rows("review", "items") if item["kind"] not in _TEXT
        ],
        "changes at a second sync": books.sync(),
    }
