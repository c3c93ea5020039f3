"""Reading what a forecast needs, as of a day, in the same few queries for any number of properties."""

import datetime as dt
from collections import defaultdict
from collections.abc import Mapping
from decimal import Decimal

from django.db.models import Q

from ledger import bulk
from ledger.choices import BALANCE_ACCOUNTS, AccountKind
from ledger.models import Property
from ledger.money import ZERO
from reservations.choices import StayStatus
from reservations.forecast.history import YEARS_BACK, Booking, Flow, History, OpenPart
from reservations.forecast.nights import first_day, month_number
from reservations.models import Installment, Reservation
from reservations.receivables import Receivable, as_of, receivables
from reservations.rows import InstallmentRow
from reservations.schedule import by_stay, open_parts
from reservations.store import of_stays

_MONTH = "(date_part('year', date) * 12 + date_part('month', date) - 1)::int"
_FLOW = "sum(amount), coalesce(sum(amount) FILTER (WHERE date_part('day', date) > %(day_of_month)s), 0)"
_FLOWS = f"""
    SELECT property_id, account.kind, slug, month, total, later FROM (
        SELECT account_id, category_id, {_MONTH}, {_FLOW} FROM ledger_posting
        WHERE date BETWEEN %(since)s AND %(day)s AND account_id = ANY(ARRAY(
            SELECT id FROM ledger_account WHERE property_id = ANY(%(ids)s) AND kind IN ('income', 'expenses')
        ))
        GROUP BY 1, 2, 3
    ) flow (account_id, category_id, month, total, later)
    JOIN ledger_account account ON account.id = account_id JOIN ledger_category category ON category.id = category_id
    UNION ALL
    SELECT property_id, 'stays', '', {_MONTH}, {_FLOW}
    FROM reservations_staylink JOIN reservations_reservation stay ON stay.id = reservation_id
    JOIN ledger_property property ON property.id = property_id
    WHERE property_id = ANY(%(ids)s) AND date BETWEEN greatest(%(since)s, start_date) AND %(day)s
    GROUP BY 1, 4
"""
_BALANCES = """
    SELECT property_id, kind, sum(amount), max(date)
    FROM ledger_account account JOIN ledger_posting ON account_id = account.id
    WHERE property_id = ANY(%(ids)s) AND kind = ANY(%(kinds)s) AND date <= %(day)s GROUP BY 1, 2
"""
_CREDITS = """
    SELECT reservation_id, sum(amount), min(date) FILTER (WHERE amount > 0), max(date) FILTER (WHERE amount > 0)
    FROM reservations_staylink WHERE reservation_id = ANY(%(stays)s::bigint[]) AND date <= %(day)s GROUP BY 1
"""


def load_histories(properties: list[Property], day: dt.date, synced: Mapping[int, dt.date]) -> list[History]:
    """`synced` is the last day that each property's source has told of."""
    ids, since = [property.pk for property in properties], first_day(month_number(day) - 12 * YEARS_BACK)
    cash, partners = defaultdict[int, Decimal](Decimal), defaultdict[int, Decimal](Decimal)
    known = dict(synced)
    kinds = list(map(str, [*BALANCE_ACCOUNTS, AccountKind.PARTNER]))
    asked = {"ids": ids, "kinds": kinds, "since": since, "day": day, "day_of_month": day.day}
    for pk, kind, total, last in bulk.fetch(_BALANCES, asked):
        (partners if kind == AccountKind.PARTNER else cash)[pk] += total
        known[pk] = max(last, known.get(pk, last))

    expenses: dict[int, dict[str, dict[int, Flow]]] = defaultdict(lambda: defaultdict(dict))
    revenue, of_the_stays = (defaultdict[int, dict[int, Flow]](dict) for _ in range(2))
    for pk, kind, slug, month, total, later in bulk.fetch(_FLOWS, asked):
        if kind == AccountKind.EXPENSES:
            expenses[pk][slug][month] = Flow(total, later)
        elif kind == AccountKind.INCOME:
            so_far = revenue[pk].get(month, Flow(ZERO))
            revenue[pk][month] = Flow(so_far.total - total, so_far.later - later)
        else:
            of_the_stays[pk][month] = Flow(total, later)

    bookings, parts = _stays(properties, day, since)
    return [
        History(
            today=day,
            known_through=min(day, known.get(property.pk, day)),
            balance=cash[property.pk] + ZERO,
            bookings=bookings[property.pk],
            open_parts=parts[property.pk],
            expenses=expenses[property.pk],
            revenue=revenue[property.pk],
            revenue_of_stays=of_the_stays[property.pk],
            owed_to_partners=ZERO - partners[property.pk],
            reserve=property.reserve,
        )
        for property in properties
    ]


def _stays(
    properties: list[Property], day: dt.date, since: dt.date
) -> tuple[dict[int, list[Booking]], dict[int, list[OpenPart]]]:
    owing: dict[int, Receivable] = {stay.id: stay for stay in receivables(properties, day)}
    wanted = Reservation.objects.filter(Q(check_out__gte=since) | Q(pk__in=owing), property__among=properties)
    stays = list(
        as_of(wanted.filter(duplicate_of=None), day).values_list(
            *"pk property status_then listed cancelled_on missing_since booked_on check_in check_out net".split()
        )
    )
    stay_ids = [stay[0] for stay in stays]
    schedules = by_stay(bulk.load(Installment, InstallmentRow, *of_stays(stay_ids)))
    credits = {pk: rest for pk, *rest in bulk.fetch(_CREDITS, {"stays": bulk.id_array(stay_ids), "day": day})}

    bookings: dict[int, list[Booking]] = defaultdict(list)
    parts: dict[int, list[OpenPart]] = defaultdict(list)
    for pk, owner, status, listed, cancelled_on, missing_since, booked_on, check_in, check_out, net in stays:
        if pk in owing:
            rest = open_parts(schedules[pk], owing[pk].position)
            parts[owner] += (OpenPart(due, check_in, check_out, amount, held) for _number, due, amount, held in rest)
        gone = min((x for x in (cancelled_on, missing_since) if x and x <= day), default=None)
        if status == StayStatus.BLOCKED:
            if listed or check_out <= day:
                bookings[owner].append(Booking(booked_on, check_in, check_out, ZERO, blocked=True))
        elif check_out >= since:
            # A stay that was cancelled when first seen was never on the books, but its advance may still be here.
            gone = gone or (booked_on if status == StayStatus.CANCELLED else None)
            dues = [(row.due_date, row.amount) for row in schedules[pk]]
            bookings[owner].append(
                Booking(booked_on, check_in, check_out, net, gone, False, dues, *credits.get(pk, ()))
            )
    return bookings, parts
