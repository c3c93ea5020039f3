"""Breaks the product on purpose, one way at a time, to show that the suites can fail."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any, NamedTuple
from unittest import mock

from evals.memory_books import starter_categorizer
from evals.scores import Score
from evals.suites import SUITES
from ledger.categories import store
from ledger.statements.identity import match_lines
from ledger.text import wording
from reservations.names import name_parts
from reservations.notes.grammar import read_terms
from reservations.notes.terms import Payment


class Sabotage(NamedTuple):
    name: str
    suite: str
    target: str
    replacement: Any


def _collapsing(entries: Any, echoes: Any, statements: Any, **options: Any) -> Any:
    return match_lines(entries, echoes, replace(statements, lines=list(dict.fromkeys(statements.lines))), **options)


def _unchecked(schedule: Any, booking: Any, **options: Any) -> list[Payment]:
    return [Payment(Decimal(round(amount * 100)) / 100, due) for amount, due in schedule]


SABOTAGES = [
    Sabotage("no accent folding", "categorizer", "ledger.text._ACCENTS", re.compile("(?!)")),
    Sabotage(
        "suffix ignored",
        "categorizer",
        "ledger.categories.categorizer._REQUESTED_PAYMENT",
        re.compile(r"pag\w*\W*solic.*"),
    ),
    Sabotage("everything other", "categorizer", "ledger.categories.categorizer._RuleSet.matches", lambda *_: []),
    Sabotage("dedup by id only", "dedup", "reservations.identity._merge_within", lambda *_: None),
    Sabotage("particles kept", "dedup", "reservations.names._PARTICLES", frozenset()),
    Sabotage("a 20% margin", "dedup", "reservations.identity.NET_MARGIN", Decimal("0.20")),
    Sabotage("doubts in a note ignored", "notes", "reservations.notes.clauses._DOUBTS", set()),
    Sabotage("no validation", "validator", "reservations.notes.terms.validated", _unchecked),
    Sabotage("no retry", "validator", "reservations.notes.asking.TRIES", 1),
    Sabotage(
        "paid installments double counted",
        "balances",
        "reservations.position.Position.held",
        property(lambda position: min(position.net, position.paid)),
    ),
    Sabotage("equal lines collapsed", "balances", "rentalfin.sync.plan.match_lines", _collapsing),
    Sabotage("an equal amount is a match", "reconcile", "review.reconcile.report.likeness", lambda *_: 5),
    Sabotage("seasons unknown", "anomalies", "review.anomalies.totals.Totals._seasonal", lambda *_: None),
    Sabotage("no new bookings", "forecast", "reservations.forecast.pickup.Pace.pickup", lambda *_: []),
    Sabotage("a narrow range", "forecast", "reservations.forecast.ranges._DEVIATIONS", Decimal("0.5")),
    Sabotage("figures unchecked", "assistant", "rentalfin.assistant.questions.ungrounded", lambda *_: []),
    Sabotage("no sums", "reconcile", "review.reconcile.report.match_sums", lambda *_: None),
    Sabotage("habits ignored", "findings", "review.findings.double_charges._Habit.covers", lambda *_: False),
    Sabotage("commission lines unread", "findings", "review.findings.stay_money.StayMoney.charged", lambda *_: {}),
]


def selftest() -> Iterator[Score]:
    """Call only when every suite passes on the sound code."""
    for sabotage in SABOTAGES:
        _forget()
        with mock.patch(sabotage.target, sabotage.replacement):
            caught = not all(score.passed for score in SUITES[sabotage.suite]())
        _forget()
        yield Score(
            f"sabotage caught: {sabotage.name}", 1, [] if caught else [f"the {sabotage.suite} suite still passes"]
        )


def _forget() -> None:
    for cached in (wording, name_parts, read_terms, store._compile, starter_categorizer):
        cached.cache_clear()
