import datetime as dt
from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal
from typing import Any

from evals.cases import SETS, load_cases
from evals.scores import Score
from ledger.text import without_contacts
from reservations.notes.grammar import read_terms
from reservations.notes.terms import Booking, InvalidScheduleError, Payment, Terms, schedule_from

EXACT_MARK = 0.90


def booking_of(case: dict[str, Any]) -> Booking:
    booked_on, check_in = (dt.date.fromisoformat(case[name]) for name in ("booked_on", "check_in"))
    return Booking(booked_on, check_in, Decimal(case["gross"]), Decimal(case["net"]))


def score_notes(name: str, cases: list[dict[str, Any]], read: Callable[[str], Terms | None]) -> list[Score]:
    """Exact among the notes that have a schedule, and not misread among them all."""
    not_exact, misread = [], []
    for case in cases:
        schedule = None
        with suppress(InvalidScheduleError):
            schedule = schedule_from(terms, booking_of(case)) if (terms := read(case["note"])) else None
        if schedule is None and case["schedule"] is None:
            continue
        if schedule and case["schedule"] and _agree(schedule, case["schedule"]):
            continue
        miss = f"{case['note']}: expected {case['schedule']}, got {schedule}"
        if case["schedule"]:
            not_exact.append(miss)
        if schedule:
            misread.append(miss)
    return [
        Score(f"{name}: exact", sum(bool(case["schedule"]) for case in cases), not_exact, EXACT_MARK),
        Score(f"{name}: not misread", len(cases), misread),
    ]


def _agree(schedule: list[Payment], labelled: list[list[Any]]) -> bool:
    """The labels put every odd cent on the last part, and the product spreads them."""
    slack = Decimal("0.01") * max(1, len(labelled) // 2)
    return len(schedule) == len(labelled) and all(
        abs(payment.amount - Decimal(amount)) <= slack and due == (payment.due and payment.due.isoformat())
        for payment, (amount, due) in zip(schedule, labelled, strict=True)
    )


def notes() -> Iterator[Score]:
    for which in SETS:
        yield from score_notes(
            f"notes, {which}", load_cases("notes", which), lambda note: read_terms(without_contacts(note))
        )
