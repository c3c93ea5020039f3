"""A stay's installments: where they come from, and which of them the money has reached."""

import datetime as dt
import hashlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from ledger.doubts import Doubt, evidence
from ledger.money import CENT, ZERO, split
from ledger.rows import NEW
from reservations.choices import ScheduleSource, StayStatus
from reservations.notes.grammar import read_terms
from reservations.notes.terms import (
    MAX_INSTALLMENTS,
    Booking,
    InvalidScheduleError,
    Payment,
    Terms,
    schedule_from,
    validated,
)
from reservations.payments import paid_by_stay
from reservations.position import Position
from reservations.rows import InstallmentRow, PaymentRow, Stay, stay_facts

READ_FROM_A_NOTE = (ScheduleSource.GRAMMAR, ScheduleSource.LLM)


@dataclass(frozen=True)
class NoteContext:
    month_first: bool = False
    # The terms that a model has given for these notes. Plans never call one.
    recall: Callable[[Collection[str]], Mapping[str, Terms]] = lambda notes: {}


def booking_of(stay: Stay, context: NoteContext) -> Booking:
    gross = stay.gross or (stay.net + stay.commission if stay.commission is not None else None)
    return Booking(stay.booked_on, stay.check_in, gross, stay.net, context.month_first)


def plan_schedules(
    stays: list[Stay],
    before: list[Stay],
    stored: list[InstallmentRow],
    context: NoteContext,
    payments: Sequence[PaymentRow] = (),
) -> list[InstallmentRow]:
    """The PMS's schedule, else the grammar's, else a model's, else the fallback. A person's is left alone."""
    schedules = by_stay(stored)
    bases = {stay.id: _basis(stay) for stay in before}
    notes_before = {stay.id: stay.note for stay in before}
    unread, recomputed = [], []
    for stay in stays:
        source = next((row.source for row in schedules[stay.id]), None)
        is_current = source and bases.get(stay.id) == _basis(stay) and not is_unread(stay, schedules[stay.id])
        if stay.status != StayStatus.BOOKED or source == ScheduleSource.HUMAN or is_current:
            continue
        if source in READ_FROM_A_NOTE and notes_before.get(stay.id) == stay.note:
            recomputed.append((stay, schedules[stay.id]))
        booking = booking_of(stay, context)
        schedules[stay.id] = _from_the_pms(stay, booking) or _from_terms(
            stay, booking, read_terms(stay.note), ScheduleSource.GRAMMAR
        )
        if not schedules[stay.id]:
            unread.append((stay, booking))

    recalled = context.recall(notes) if (notes := {stay.note for stay, _ in unread if stay.note.strip()}) else {}
    for stay, booking in unread:
        schedules[stay.id] = _from_terms(stay, booking, recalled.get(stay.note), ScheduleSource.LLM) or _fallback(stay)
    paid = paid_by_stay(stays, payments) if recomputed else {}
    for stay, earlier in recomputed:
        schedules[stay.id] = _keeping_what_is_paid(stay, earlier, schedules[stay.id], paid[stay.id])
    return [installment for schedule in schedules.values() for installment in schedule]


def _keeping_what_is_paid(
    stay: Stay, earlier: list[InstallmentRow], rows: list[InstallmentRow], paid: Decimal
) -> list[InstallmentRow]:
    """A rise in value reopens no paid installment. The others share it, and with none left it is due at checkout."""
    settled = covered(earlier, paid)
    if not rows or rows[0].source not in READ_FROM_A_NOTE or settled <= covered(rows, paid):
        return rows
    amounts = {row.number: row.amount for row in earlier if row.number in settled}
    dues = {row.number: row.due_date for row in (*earlier, *rows)}
    weights = {row.number: int(row.amount / CENT) for row in rows if row.number not in settled}
    if (rest := stay.net - sum(amounts.values())) < 0:
        return rows
    if not weights and rest:
        number = min(len(amounts) + 1, MAX_INSTALLMENTS)
        weights, dues[number] = {number: 1}, stay.check_out
    for number, part in zip(weights, split(rest, list(weights.values())) if weights else (), strict=True):
        amounts[number] = amounts.get(number, ZERO) + part
    kept = [Payment(amount, dues[number]) for number, amount in sorted(amounts.items()) if amount]
    return _rows(stay, kept, ScheduleSource(rows[0].source))


def by_stay(installments: list[InstallmentRow]) -> dict[int, list[InstallmentRow]]:
    schedules: dict[int, list[InstallmentRow]] = defaultdict(list)
    for installment in installments:
        schedules[installment.reservation_id].append(installment)
    return schedules


def is_unread(stay: Stay, schedule: list[InstallmentRow]) -> bool:
    return bool(schedule) and schedule[0].source == ScheduleSource.FALLBACK and bool(stay.note.strip())


def _basis(stay: Stay) -> tuple[object, ...]:
    money = stay.net, stay.gross, stay.commission
    return stay.status, stay.note, stay.stated_schedule, money, stay.booked_on, stay.check_in


def _from_the_pms(stay: Stay, booking: Booking) -> list[InstallmentRow]:
    if stay.stated_schedule:
        stated = [
            (Fraction(amount or 0), dt.date.fromisoformat(due) if due else None) for amount, due in stay.stated_schedule
        ]
        with suppress(InvalidScheduleError):
            return _rows(stay, validated(stated, booking, any_dates=True), ScheduleSource.PMS)
    return []


def _from_terms(stay: Stay, booking: Booking, terms: Terms | None, source: ScheduleSource) -> list[InstallmentRow]:
    with suppress(InvalidScheduleError):
        return _rows(stay, schedule_from(terms, booking), source) if terms else []
    return []


def _fallback(stay: Stay) -> list[InstallmentRow]:
    """Half at booking, and half with no due date."""
    halves = map(Payment, split(stay.net, [1, 1]), [stay.booked_on, None])
    return _rows(stay, [half for half in halves if half.amount], ScheduleSource.FALLBACK)


def _rows(stay: Stay, payments: list[Payment], source: ScheduleSource) -> list[InstallmentRow]:
    return [InstallmentRow(NEW, stay.id, number, *payment, source) for number, payment in enumerate(payments, 1)]


def schedule_doubts(stay: Stay, schedule: list[InstallmentRow], paid: Decimal) -> Iterator[Doubt]:
    if is_unread(stay, schedule):
        facts = stay_facts(stay) | evidence(note=stay.note, like=(digest := note_digest(stay.note)))
        yield Doubt("unread_note", f"{stay.id}:{digest}", max(ZERO, stay.net - paid), facts, None, stay.id)
    elif schedule and (total := sum(installment.amount for installment in schedule)) != stay.net:
        facts = stay_facts(stay) | evidence(was_amount=total, now_amount=stay.net)
        yield Doubt("schedule_outdated", f"{stay.id}:{stay.net}", abs(stay.net - total), facts, None, stay.id)


def note_digest(note: str) -> str:
    return hashlib.sha256(note.encode()).hexdigest()[:32]


def covered(installments: Sequence[InstallmentRow], money: Decimal) -> set[int]:
    """The numbers of the installments that `money` pays in full, earliest due first."""
    numbers = set()
    for installment in _earliest_first(installments):
        # The manager may have put the odd cent on another installment.
        if money <= ZERO or money < installment.amount - CENT:
            break
        numbers.add(installment.number)
        money -= installment.amount
    return numbers


def open_parts(
    installments: Sequence[InstallmentRow], position: Position
) -> Iterator[tuple[int | None, dt.date | None, Decimal, Decimal]]:
    """The outstanding amount by installment: number, due date, amount, and how much of it is held."""
    passed_on, outstanding, held = position.passed_on, position.outstanding, position.held
    for installment in _earliest_first(installments):
        amount = min(outstanding, max(ZERO, installment.amount - passed_on))
        passed_on = max(ZERO, passed_on - installment.amount)
        # An odd cent that the manager put on another installment is not a debt that is due.
        if amount > CENT or (amount and amount == outstanding):
            yield installment.number, installment.due_date, amount, min(held, amount)
            outstanding, held = outstanding - amount, max(ZERO, held - amount)
    if outstanding:
        yield None, None, outstanding, held


def _earliest_first(installments: Sequence[InstallmentRow]) -> list[InstallmentRow]:
    return sorted(installments, key=lambda row: (row.due_date or dt.date.max, row.number))
