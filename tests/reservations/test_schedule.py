import datetime as dt
from decimal import Decimal

from reservations.rows import Stay
from reservations.schedule import NoteContext, plan_schedules

DATES = dt.date(2026, 4, 10), dt.date(2026, 4, 15)
NOTE = "30% na reserva, resto no check-in"
STAY = Stay(1, 1, 1, "a", "CA1", "Rui", "booked", *DATES, None, None, Decimal(1000), "", NOTE, dt.date(2026, 2, 1), [])


def amounts_after(*changes):
    before, rows = [], []
    for change in ({}, *changes):
        stays = [STAY._replace(**change)]
        before, rows = stays, plan_schedules(stays, before, rows, NoteContext())
    return [row.amount for row in rows]


def test_a_stay_that_becomes_free_has_no_installments():
    assert amounts_after({"net": Decimal(0)}) == []


def test_a_stay_that_changed_while_cancelled_is_scheduled_as_it_returns():
    assert amounts_after({"net": Decimal(800), "status": "cancelled"}, {"net": Decimal(800)}) == [240, 560]
