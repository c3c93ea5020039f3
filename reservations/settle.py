"""Everything about stays that follows from the books as they stand, with no word from a source."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from ledger.choices import Confidence, TransactionStatus
from ledger.doubts import Doubt, evidence
from ledger.entries import Chart, Entry
from ledger.months import month_of
from reservations.choices import AliasKind, LinkMethod, StayStatus
from reservations.deposits import settle_deposits
from reservations.identity import mark_duplicates
from reservations.linking import Linker
from reservations.mentions import Mentions
from reservations.offsets import taking_back_income
from reservations.position import Position
from reservations.rows import AliasRow, LinkRow, Stay, StayBook, stay_facts
from reservations.schedule import by_stay, schedule_doubts


class Settlement(NamedTuple):
    book: StayBook
    entries: list[Entry]
    doubts: list[Doubt]


def settle(book: StayBook, entries: list[Entry], chart: Chart, today: dt.date) -> Settlement:
    lines_from = first_day_with_lines(entries, chart)
    start = max(lines_from, chart.start_date or lines_from)
    stays = [_mark_settled(stay, lines_from, start) for stay in mark_duplicates(book.stays, today)]

    mentions = Mentions(stays, book.aliases)
    entries, doubts = settle_deposits(entries, chart, mentions)
    linker = Linker(stays, book.payments, mentions, today, book.installments)
    linker.link(entries, chart, book.links, _stated_stays(entries, stays, book.aliases))
    links = list(linker.links.values())

    doubts += linker.doubts
    doubts += _income_taken_back(entries, chart)
    schedules = by_stay(book.installments)
    by_id = {stay.id: stay for stay in stays}
    merged = {pk for stay in stays if stay.merged_into_id for pk in (stay.id, stay.merged_into_id)}
    for stay in stays:
        if stay.check_out >= start and not (stay.duplicate_of_id and stay.id in merged):
            doubts += _doubts_about(stay, position := linker.position(stay), by_id, lines_from)
            if stay.is_live:
                doubts += schedule_doubts(stay, schedules[stay.id], position.paid)
    book = replace(book, stays=stays, links=links)
    return Settlement(book, _trust_named_revenue(entries, links, chart), doubts)


def _stated_stays(entries: list[Entry], stays: list[Stay], aliases: list[AliasRow]) -> dict[int, Stay]:
    if not (marked := [entry for entry in entries if entry.source_stay]):
        return {}
    by_id = {stay.id: stay for stay in stays}
    known = {alias.value: by_id[alias.reservation_id] for alias in aliases if alias.kind == AliasKind.ID}
    known |= {stay.external_id: stay for stay in stays}
    found = ((entry.id, known.get(entry.source_stay)) for entry in marked)
    return {entry_id: by_id[stay.duplicate_of_id or stay.id] for entry_id, stay in found if stay}


def first_day_with_lines(entries: list[Entry], chart: Chart) -> dt.date:
    """Payouts before this day cannot be known."""
    covered_from = month_of(chart.history_start) if chart.history_start else dt.date.min
    if chart.start_date and not any(e.status == TransactionStatus.BEFORE_START and e.statement_month for e in entries):
        return max(covered_from, chart.start_date)
    return covered_from


def _mark_settled(stay: Stay, lines_from: dt.date, start: dt.date) -> Stay:
    settled = stay.booked_on < lines_from and stay.check_out < start
    return stay if stay.settled_before_start == settled else stay._replace(settled_before_start=settled)


def _trust_named_revenue(entries: list[Entry], links: list[LinkRow], chart: Chart) -> list[Entry]:
    """A credit that no rule knows is surely rent when it gives a stay's code."""
    named = {link.transaction_id for link in links if link.method == LinkMethod.CODE}
    revenue = chart.category_id["revenue"]
    return [
        entry._replace(confidence=Confidence.HIGH)
        if entry.rule_id is None
        and entry.id in named
        and entry.category_id == revenue
        and not chart.is_closed(entry.date)
        else entry
        for entry in entries
    ]


def _income_taken_back(entries: list[Entry], chart: Chart) -> Iterator[Doubt]:
    payouts = taking_back_income(entries, chart)
    by_id = {entry.id: entry for entry in entries} if payouts else {}
    for payout in payouts:
        deposit = by_id[payout.other_side_id or 0]
        facts = evidence(date=deposit.date, description=deposit.description, other=payout.description)
        yield Doubt("deposit_was_a_payout", f"{payout.id}:{deposit.id}", -payout.amount, facts, payout.id)


def _doubts_about(stay: Stay, position: Position, by_id: dict[int, Stay], lines_from: dt.date) -> Iterator[Doubt]:
    def doubt(kind: str, amount: Decimal, *key: object, **facts: object) -> Doubt:
        stable_key = ":".join(map(str, (stay.id, *key)))
        return Doubt(kind, stable_key, amount, stay_facts(stay) | evidence(**facts), None, stay.id)

    if stay.missing_since:
        yield doubt("stay_missing", position.outstanding, stay.missing_since)
    elif stay.duplicate_of_id:
        other = stay_facts(by_id[stay.duplicate_of_id])["stay"]
        yield doubt("possible_duplicate", stay.net, stay.duplicate_of_id, other_stay=other)
    elif stay.status == StayStatus.CANCELLED:
        if stay.retained is None and (gap := abs(position.paid - position.passed_on)):
            yield doubt("cancelled_with_money", gap, gap, paid_amount=position.paid, passed_amount=position.passed_on)
    elif stay.is_live and stay.booked_on < lines_from and position.outstanding:
        yield doubt("booked_before_start", position.outstanding, start_date=lines_from)
    elif stay.is_live and not stay.listed and (unpaid := position.outstanding - position.held):
        yield doubt("stay_dropped", unpaid)

    if stay.later_net is not None:
        yield doubt(
            "value_changed" if stay.later_net != stay.net else "dates_changed",
            abs(stay.later_net - stay.net),
            stay.later_net,
            stay.later_check_in,
            stay.later_check_out,
            was_amount=stay.net,
            now_amount=stay.later_net,
            now_check_in=stay.later_check_in,
            now_check_out=stay.later_check_out,
        )
