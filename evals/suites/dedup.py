import datetime as dt
import itertools
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from evals.scores import Score, compare
from evals.suites.balances import replayed
from reservations.follow import Visit, follow_listing
from reservations.identity import mark_duplicates
from reservations.names import compatible
from reservations.rows import Listing, Record, StayBook

_PAIRS = [
    ("Inês de Góis Araújo", "INES GOIS ARAUJO", True),
    ("Rui da Cunha Melo", "Rui de Cunha", True),
    ("Rui Tadeu Melo", "Melo, Rui", True),
    ("Rui Melo", "Rui M.", True),
    ("Rui Melo", "Rui Cunha", False),
    ("Rui Melo", "Inês Melo", False),
    ("Ana Melo", "Anabela Melo", False),
    ("Rui de Melo", "de", False),
    ("Guest Name", "Guest Name", False),
]
_STORED = Record("a", "K100", "Inês de Góis", "booked", dt.date(2026, 5, 10), dt.date(2026, 5, 15), Decimal(1000))
_NEXT_DAY = dt.date(2026, 5, 11)
_CASCADE: list[tuple[dict[str, Any], str]] = [
    ({"external_id": "a", "guest_name": "Somebody Else"}, "same"),
    ({"code": "K100", "guest_name": "Somebody Else"}, "same"),
    ({"guest_name": "INES GOIS"}, "same"),
    ({"check_in": _NEXT_DAY, "net": Decimal(1100)}, "same"),
    ({"check_in": _NEXT_DAY, "net": Decimal(1150)}, "possible duplicate"),
    ({"guest_name": "Guest Name"}, "same"),
    ({"guest_name": "Rui Melo"}, "possible duplicate"),
    ({"status": "cancelled"}, "new"),
    ({"check_in": dt.date(2026, 5, 15), "check_out": dt.date(2026, 5, 20)}, "new"),
]


def score_pairs(name: str, pairs: Iterable[tuple[str, str, bool]]) -> Score:
    return compare(name, ((f"{one} / {other}", same, compatible(one, other)) for one, other, same in pairs))


def outcome(stored: list[Record], incoming: Record, today: dt.date) -> str:
    """What becomes of a record that is listed beside stays already stored."""
    ids = itertools.count(1)
    visit = Visit(1, 1, today, today, lambda count: list(itertools.islice(ids, count)))
    book, _ = follow_listing(StayBook(), Listing(stored), visit)
    others = [record for record in stored if record.external_id != incoming.external_id]
    stays = mark_duplicates(follow_listing(book, Listing([*others, incoming]), visit)[0].stays, today)
    if len(stays) == len(stored):
        return "same"
    return "possible duplicate" if stays[-1].duplicate_of_id else "new"


def dedup() -> Iterator[Score]:
    yield score_pairs("dedup: name pairs", _PAIRS)
    renamed, today = _STORED._replace(external_id="b", code="K200"), dt.date(2026, 6, 1)
    yield compare(
        "dedup: cascade",
        ((changes, wanted, outcome([_STORED], renamed._replace(**changes), today)) for changes, wanted in _CASCADE),
    )
    with replayed(seed=101) as (books, key):
        stays, items = books.rows("reservations", "reservations"), books.rows("review", "items")
    changes = sorted(int(Decimal(item["amount"]) * 100) for item in items if item["kind"] == "value_changed")
    yield compare(
        "dedup: full replay", [("stays", key.stays, len(stays)), ("changed values", key.value_changes, changes)]
    )
