"""The rent that some properties received in a period, read from their stays and their books."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, Subquery, Sum
from django.db.models.functions import Coalesce
from django.db.models.lookups import GreaterThan

from ledger.choices import AccountKind, CategoryKind, TransactionStatus
from ledger.models import Category, Posting, Property, Transaction
from ledger.money import ZERO, split, to_cents
from rentalfin.models.tax import Payer
from rentalfin.tax.grossing import DatedBy, Flow, StayMoney, cut, rent_of, total
from rentalfin.tax.lines import RENT
from rentalfin.tax.stays import guess_payer
from reservations.choices import LinkMethod, StayStatus
from reservations.models import GuestPayment, Reservation, StayLink
from review.models import ReviewItem, ReviewStatus


class Received(NamedTuple):
    date: dt.date
    property_id: int
    reservation: int | None
    transaction: int | None  # where it belongs to no stay
    description: str
    payer: str
    dated_by: DatedBy
    gross_known: bool
    gross: Decimal
    withheld: Decimal


class Fee(NamedTuple):
    """A part of a transaction that was charged on a stay."""

    property_id: int
    date: dt.date
    category_id: int
    amount: Decimal


def _commission_within(links: Any) -> dict[tuple[int, int], Decimal]:
    """By stay and transaction: the rest of a gross credit that named no stay, and was linked only at its net."""
    guessed = links.filter(method__in=(LinkMethod.AMOUNT, LinkMethod.PROVISIONAL), amount__gt=0)
    unexplained = ReviewItem.objects.filter(transaction=OuterRef("transaction"), kind="unmatched_payout")
    rows = StayLink.objects.filter(
        ~Exists(unexplained.exclude(status=ReviewStatus.GONE)), transaction__in=guessed.values("transaction")
    )
    parts: dict[tuple[int, Decimal], dict[int, Decimal]] = defaultdict(dict)
    columns = ("transaction", "transaction__amount", "reservation", "amount")
    for pk, whole, stay, amount in rows.order_by("reservation").values_list(*columns):
        parts[pk, whole][stay] = amount
    return {
        (stay, pk): part
        for (pk, whole), own in parts.items()
        if (rest := whole - sum(own.values())) > 0
        for stay, part in zip(own, split(rest, [int(amount * 100) for amount in own.values()]), strict=True)
    }


class _Links:
    """The stays' links, told apart into rent and fees."""

    def __init__(self, lines: dict[Category, str], links: Any) -> None:
        self.rent: dict[int, list[Flow]] = defaultdict(list)  # by stay
        self.fees: dict[int, list[tuple[dt.date, int, Decimal, bool]]] = defaultdict(list)
        self.linked: dict[int, Decimal] = defaultdict(lambda: ZERO)  # rent, by transaction
        charged = {each.pk for each in lines if each.kind == CategoryKind.DEDUCTION}
        rent = {each.pk for each, line in lines.items() if line == RENT and each.kind != CategoryKind.OTHER_INCOME}
        of_entry = [f"transaction__{name}" for name in ("amount", "category", "by_category", "status")]
        self.within: dict[int, Decimal] = defaultdict(lambda: ZERO)  # commission that came inside credits, by stay
        within = _commission_within(links)
        rows = links.filter(transaction__deposit_released=None)
        for stay, pk, day, amount, whole, main, by_category, status in rows.values_list(
            "reservation", "transaction", "date", "amount", *of_entry
        ):
            if commission := within.get((stay, pk)):
                amount += commission
                self.within[stay] += commission
            parts = {int(key): to_cents(Decimal(part) * amount / whole) for key, part in (by_category or {}).items()}
            for category, part in (parts or {main: amount}).items():
                if category in rent:
                    self.rent[stay].append(Flow(day, part, "statement"))
                    self.linked[pk] += part
                elif category in charged:
                    self.fees[stay].append((day, category, -part, status == TransactionStatus.POSTED))


def _moved(properties: list[Property], first: dt.date, last: dt.date) -> set[int]:
    """The stays that may have rent in the period."""
    in_period = {"reservation__property__among": properties, "date__range": (first, last)}
    payments, doubtful = GuestPayment.objects.filter(**in_period), Q(estimated=True, amount__gt=0)

    def so_far(rows: Any) -> Coalesce:
        own = rows.filter(reservation=OuterRef("reservation")).values("reservation")
        return Coalesce(Subquery(own.annotate(total=Sum("amount")).values("total")), ZERO)

    # A first sync sees every old stay paid on that one day. Those that were credited earlier need no look.
    whole = Q(amount__lt=0) | Q(transaction__by_category__isnull=True)
    uncredited: Any = GreaterThan(
        so_far(GuestPayment.objects.filter(amount__gt=0)), so_far(StayLink.objects.filter(whole, date__lt=first))
    )
    cancelled = Reservation.objects.filter(property__among=properties, cancelled_on__range=(first, last))
    return {
        *payments.filter(~doubtful | Q(uncredited)).values_list("reservation", flat=True),
        *StayLink.objects.filter(**in_period).values_list("reservation", flat=True),
        *cancelled.values_list("pk", flat=True),
    }


def load_rent(
    properties: list[Property], lines: dict[Category, str], first: dt.date, last: dt.date, today: dt.date
) -> tuple[list[Received], list[Fee]]:
    """From `first` to `last`, as it is known today. Also the fees then charged on the stays that companies paid for."""
    own = Reservation.objects.filter(property__among=properties)
    moved = _moved(properties, first, last)
    copies: dict[Any, list[int]] = defaultdict(list)
    for pk, original in own.exclude(duplicate_of=None).values_list("pk", "duplicate_of"):
        copies[original].append(pk)
    for original, others in copies.items():
        if moved & {original, *others}:
            moved |= {original, *others}

    links = _Links(lines, StayLink.objects.filter(reservation__among=moved, date__lte=today))
    payments: dict[int, list[Flow]] = defaultdict(list)
    paid = GuestPayment.objects.filter(reservation__among=moved, date__lte=today)
    for pk, day, amount, estimated in paid.values_list("reservation", "date", "amount", "estimated"):
        payments[pk].append(Flow(day, amount, "sync" if estimated else "payment"))

    received, company_fees = list(_of_no_stay(properties, lines, first, last, links.linked)), []
    names = "pk property code guest_name status gross commission net cancelled_on retained missing_since"
    columns = (*names.split(), "settled_before_start", "payments_reported", "tax_facts__payer")
    for stay in own.filter(pk__among=moved, duplicate_of=None).values_list(*columns, named=True):
        records = [stay.pk, *copies.get(stay.pk, ())]
        fees = [fee for pk in records for fee in links.fees[pk]]
        commission = stay.commission if stay.gross is None else stay.gross - stay.net
        gross_known = commission is not None and commission >= 0
        money = StayMoney(
            net=stay.net,
            commission=commission if gross_known else ZERO,
            payments=max((payments[pk] for pk in records), key=total),
            lines=[flow for pk in records for flow in links.rent[pk]],
            fees=sum((fee[2] for fee in fees), sum((links.within[pk] for pk in records), ZERO)),
            cancelled=stay.status == StayStatus.CANCELLED and (stay.cancelled_on or today) <= today,
            payments_reported=stay.payments_reported,
        )
        payer = stay.tax_facts__payer or guess_payer(stay.guest_name)
        name = f"{stay.code} {stay.guest_name}".strip()
        received += [
            Received(day, stay.property, stay.pk, None, name, payer, dated_by, gross_known, gross, withheld)
            for day, gross, withheld, dated_by in rent_of(money._replace(payments=_counted(stay, money, today)))
            if first <= day <= last
        ]
        if payer == Payer.COMPANY:
            company_fees += [Fee(stay.property, *fee[:3]) for fee in fees if fee[3] and first <= fee[0] <= last]
    return received, company_fees


def _counted(stay: Any, money: StayMoney, today: dt.date) -> list[Flow]:
    """The guest's payments, less those that the stay's standing rules out."""
    payments = sorted(money.payments)
    if stay.settled_before_start:
        return [payment for payment in payments if payment.dated_by == "payment"]
    if stay.missing_since and stay.missing_since <= today:
        credited = total(flow for flow in money.lines if flow.amount > 0) - money.fees
        return cut([payment for payment in payments if payment.amount > 0], credited)[0]
    if money.cancelled and stay.retained is not None and (returned := total(payments) - stay.retained) > 0:
        return [*payments, Flow(stay.cancelled_on or payments[-1].date, -returned, "sync")]
    return payments


def _of_no_stay(
    properties: list[Property], lines: dict[Category, str], first: dt.date, last: dt.date, linked: dict[int, Decimal]
) -> Iterator[Received]:
    postings = Posting.objects.filter(
        account__property__among=properties,
        account__kind=AccountKind.INCOME,
        date__range=(first, last),
        category__in=[category for category, line in lines.items() if line == RENT],
    )
    rest = {
        pk: amount
        for pk, posted in postings.values_list("transaction").annotate(Sum("amount"))
        if posted and (amount := -posted - linked.get(pk, ZERO))
    }
    rows = Transaction.objects.filter(pk__among=rest).values_list(
        "pk", "date", "property", "description", "category__kind"
    )
    for pk, day, property_id, text, kind in rows:
        is_gross = kind != CategoryKind.RENT or rest[pk] < 0
        yield Received(day, property_id, None, pk, text, Payer.INDIVIDUAL, "statement", is_gross, rest[pk], ZERO)
