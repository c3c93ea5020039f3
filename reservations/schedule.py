"""A stay's installments, and which of them the money has reached."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from ledger.doubts import Doubt, evidence
from ledger.money import CENT, ZERO, split
from ledger.rows import NEW
from reservations.choices import ScheduleSource, StayStatus
from reservations.rows import InstallmentRow, Stay, stay_facts


def fallback_schedule(stay: Stay) -> list[InstallmentRow]:
    """Half at booking, and half with no due date."""
    halves = zip(split(stay.net, [1, 1]), [stay.booked_on, None], strict=True)
    return [
        InstallmentRow(NEW, stay.id, number, amount, due, ScheduleSource.FALLBACK)
        for number, (amount, due) in enumerate(halves, 1)
        if amount
    ]


def plan_schedules(stays: list[Stay], stored: list[InstallmentRow]) -> tuple[list[InstallmentRow], list[Doubt]]:
    schedules: dict[int, list[InstallmentRow]] = defaultdict(list)
    for installment in stored:
        schedules[installment.reservation_id].append(installment)
    doubts = []
    for stay in stays:
        if stay.status != StayStatus.BOOKED:
            continue
        current = schedules[stay.id]
        if not any(installment.source == ScheduleSource.HUMAN for installment in current):
            schedules[stay.id] = fallback_schedule(stay)
        elif (total := sum(installment.amount for installment in current)) != stay.net:
            facts = stay_facts(stay) | evidence(was_amount=total, now_amount=stay.net)
            doubts.append(
                Doubt("schedule_outdated", f"{stay.id}:{stay.net}", abs(stay.net - total), facts, None, stay.id)
            )
    return [installment for schedule in schedules.values() for installment in schedule], doubts


def covered(installments: Sequence[InstallmentRow], money: Decimal) -> set[int]:
    """The numbers of the installments that `money` pays in full, earliest due first."""
    numbers = set()
    for installment in sorted(installments, key=lambda row: (row.due_date or dt.date.max, row.number)):
        # The manager may have put the odd cent on another installment.
        if money <= ZERO or money < installment.amount - CENT:
            break
        numbers.add(installment.number)
        money -= installment.amount
    return numbers
