"""Money that is late: from the manager, and from guests."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from ledger.doubts import Doubt, evidence
from ledger.money import CENT, ZERO, split
from reservations.choices import ScheduleSource
from reservations.identity import NET_MARGIN
from reservations.notes.grammar import read_terms
from reservations.position import Position
from reservations.rows import InstallmentRow, PaymentRow, Stay
from reservations.schedule import READ_FROM_A_NOTE, by_stay, is_unread, open_parts
from review.findings.balance_due import balance_due, postponed
from review.findings.stay_money import StayMoney
from review.findings.terms import ROUNDING, Contract

CLEARING = dt.timedelta(days=3)  # a payment made on its due date can take this long to show


def overdue_payouts(money: StayMoney, contract: Contract, today: dt.date) -> Iterator[Doubt]:
    dated: dict[int, list[PaymentRow]] = defaultdict(list)
    for payment in money.book.payments:
        if not payment.estimated:
            dated[payment.reservation_id].append(payment)

    for stay in money.counted:
        # A stay booked before the first line may have been passed on unseen, and review asks about it.
        if stay.check_out >= today or stay.booked_on < money.lines_from:
            continue
        if (position := money.position(stay)).held < ROUNDING:
            continue
        days = contract.on(stay.booked_on).payout_days
        if (today - stay.check_out).days <= days:
            continue
        # What a guest pays after checkout has its own days to be passed on.
        recent = sum(one.amount for one in dated[stay.id] if one.amount > 0 and (today - one.date).days <= days)
        paid = min(stay.net, position.paid - recent)
        if (late := paid - position.passed_on) >= ROUNDING:
            due = stay.check_out + dt.timedelta(days=days)
            yield money.finding(
                "payout_overdue",
                stay,
                late,
                due_date=due,
                paid_amount=paid,
                passed_amount=position.passed_on,
                late_amount=late,
            )


def overdue_installments(money: StayMoney, today: dt.date) -> Iterator[Doubt]:
    unpaid = [
        stay
        for stay in money.counted
        if money.paid[stay.id] < stay.net and stay.payments_reported and stay.listed and stay.booked_on < today
    ]
    if not unpaid:
        return
    schedules, cutoff = by_stay(money.book.installments), today - CLEARING
    for stay in unpaid:
        received = money.received(stay, money.position(stay).passed_on)
        owed = stay.net if stay.later_net is None else min(stay.net, stay.later_net)
        # A small rest after checkout is more often a value that the source revised.
        is_revised = stay.check_out < today and owed - received <= owed * NET_MARGIN
        if is_unread(stay, schedules[stay.id]) and (late := owed - received) >= ROUNDING and not is_revised:
            if (due := balance_due(stay, late)) and (due := postponed(stay, due)) < cutoff:
                facts = evidence(variant="balance_overdue", due_date=due, settled_amount=received, late_amount=late)
                facts |= evidence(owed_amount=owed, received_amount=received)
                yield money.finding("installment_overdue", stay, late, "balance", **facts)
            continue
        rows = [row for row in schedules[stay.id] if row.source != ScheduleSource.FALLBACK]
        schedule = {row.number: row for row in _before_any_extension(stay, rows, received)}
        for number, due, amount, _held in open_parts(list(schedule.values()), Position(owed, received, received)):
            if due and due < cutoff and number == max(schedule):
                due = postponed(stay, due)
            if number is not None and due and max(due, stay.booked_on) < cutoff and amount >= ROUNDING:
                whole = schedule[number].amount
                if is_revised and amount < whole:
                    continue
                yield money.finding(
                    "installment_overdue",
                    stay,
                    amount,
                    number,
                    number=number,
                    due_date=max(due, stay.booked_on),
                    installment_amount=whole,
                    settled_amount=whole - amount,
                    late_amount=amount,
                    received_amount=received,
                )


def _before_any_extension(stay: Stay, rows: list[InstallmentRow], received: Decimal) -> list[InstallmentRow]:
    """For a stay extended before its first sync: shares paid to the cent for fewer nights are settled."""
    if not received or not rows or rows[0].source not in READ_FROM_A_NOTE:
        return rows
    rows, nights, asked = sorted(rows, key=lambda row: row.number), (stay.check_out - stay.check_in).days, ZERO
    for count, row in enumerate(rows[:-1], 1):
        asked += row.amount
        booked = round(nights * received / asked)
        if nights / 2 < booked < nights and abs(asked * booked / nights - received) <= CENT * count:
            terms = read_terms(stay.note)
            if terms and any(part.amount.kind == "sum" for part in terms.parts):
                break
            amounts = split(received, [int(one.amount / CENT) for one in rows[:count]])
            amounts += [one.amount for one in rows[count:]]
            amounts[-1] += asked - received
            return [one._replace(amount=amount) for one, amount in zip(rows, amounts, strict=True)]
    return rows
