"""Entering, correcting and voiding transactions."""

import datetime as dt
from collections.abc import Collection, Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from ledger import bulk
from ledger.acts import Act
from ledger.choices import ENTRY_ACCOUNTS, CategoryKind, Confidence, TransactionStatus
from ledger.entries import Entry, typed_entry
from ledger.errors import refuse_unless
from ledger.models import Account, Category, Property, Transaction
from ledger.money import MAX_AMOUNT
from ledger.months import month_label, month_of
from ledger.setup import typed_source
from rentalfin.reports import formats
from rentalfin.reports.freshness import local_today
from rentalfin.sync.edits import Edit, editing

BY_A_PERSON: dict[str, Any] = {"rule_id": None, "confidence": Confidence.HIGH, "categorized_by_person": True}


class Movement(NamedTuple):
    """A transaction as a person gives it. Amounts are signed, and each split sums to the whole."""

    date: dt.date
    description: str
    amount: Decimal
    categories: Mapping[Category, Decimal]
    payers: Mapping[Account, Decimal]  # empty for a statement's line, whose account is the statement's
    partner_id: int | None = None  # whose new payout or contribution it is


def check_amount(amount: Decimal) -> None:
    refuse_unless(0 < amount < MAX_AMOUNT, _("The amount must be above zero, and under a billion."))


def check_not_future(property: Property, day: dt.date) -> None:
    refuse_unless(day <= local_today(property), _("The date is in the future."))


def check_day(property: Property, day: dt.date) -> None:
    check_not_future(property, day)
    if start := property.start_date:
        refuse_unless(day >= start, _("The books start on %(day)s.") % {"day": formats.date(start)})
    is_closed = property.closed_months.filter(month__gte=month_of(day)).exists()
    refuse_unless(not is_closed, _("The month %(month)s is closed.") % {"month": month_label(day)})


def _check_sum(parts: Mapping[Any, Decimal], amount: Decimal, message: str) -> None:
    total = sum(parts.values(), Decimal(0))
    refuse_unless(
        total == amount, message % {"parts": formats.number(abs(total)), "whole": formats.number(abs(amount))}
    )
    refuse_unless(all(part * amount > 0 for part in parts.values()), _("Each part must be above zero."))


def _check_split(parts: Mapping[Any, Decimal], amount: Decimal, message: str) -> dict[str, str] | None:
    _check_sum(parts, amount, message)
    return {str(record.pk): str(part) for record, part in parts.items()} if len(parts) > 1 else None


def _fields(property: Property, wanted: Movement) -> dict[str, Any]:
    """The columns that a movement sets, once it is checked."""
    amount, categories, payers = wanted.amount, wanted.categories, wanted.payers
    check_amount(abs(amount))
    refuse_unless(all(c.workspace_id == property.workspace_id for c in categories), _("Choose a category."))
    by_category = _check_split(
        categories, amount, _("The categories add up to %(parts)s, and the amount is %(whole)s.")
    )
    fields = {
        "date": wanted.date,
        "description": wanted.description,
        "amount": amount,
        "category_id": max(categories, key=lambda category: abs(categories[category])).pk,
        "by_category": by_category,
    }
    if payers:
        are_own = all(account.property_id == property.pk and account.kind in ENTRY_ACCOUNTS for account in payers)
        refuse_unless(are_own, _("Choose one of this property's accounts."))
        fields["by_payer"] = _check_split(payers, amount, _("What was paid adds up to %(parts)s, not %(whole)s."))
        fields["source_id"] = typed_source(max(payers, key=lambda account: abs(payers[account]))).pk
    if len(categories) > 1 or len(payers) > 1:
        # Rent, refunds and deposits are set against stays whole.
        are_expenses = all(category.kind == CategoryKind.EXPENSE for category in categories)
        refuse_unless(are_expenses, _("Only an expense can be split. Enter anything else as separate transactions."))
    return fields


def add_entry(edit: Edit, source_id: int, day: dt.date, amount: Decimal, text: str, category_id: int) -> int:
    (entry_id,) = bulk.reserve_ids(Transaction, 1)
    entry = typed_entry(entry_id, edit.books.chart, source_id, edit.batch.pk, day, amount, text, category_id)
    edit.entries = [*edit.entries, entry]
    return entry_id


@transaction.atomic
def enter(property: Property, wanted: Movement, act: Act, *, by_agent: bool = False) -> int:
    check_day(property, wanted.date)
    refuse_unless(wanted.payers, _("Choose one of this property's accounts."))
    fields = _fields(property, wanted)
    with editing(property, act) as edit:
        made = add_entry(
            edit, fields["source_id"], wanted.date, wanted.amount, wanted.description, fields["category_id"]
        )
        edit.revise([made], **fields, by_agent=by_agent)
        if wanted.partner_id:
            assign(edit, made, {wanted.partner_id: abs(wanted.amount)})
    return made


@transaction.atomic
def correct(record: Transaction, wanted: Movement, act: Act) -> None:
    if wanted.date != record.date:
        check_day(record.property, wanted.date)
    fields = _fields(record.property, wanted._replace(payers={}) if record.statement_month else wanted)
    with editing(record.property, act) as edit:
        entry = posted(edit, record.pk)
        is_adjusted = any(e.adjusts_id == entry.id and e.status == TransactionStatus.POSTED for e in edit.entries)
        refuse_unless(
            not is_adjusted or wanted.amount == entry.amount,
            _("An adjustment already corrects this amount. Void it first, or the two would add up."),
        )
        if fields["category_id"] != entry.category_id or fields["by_category"] or entry.confidence != Confidence.HIGH:
            fields |= BY_A_PERSON
        if entry.other_side_id:
            refuse_unless(fields["category_id"] == entry.category_id, _("Void the transfer to use another category."))
            if not edit.entry(entry.other_side_id).statement_month:
                days_apart = edit.entry(entry.other_side_id).date - entry.date
                edit.revise([entry.other_side_id], amount=-wanted.amount, date=wanted.date + days_apart)
        refuse_unless(entry._replace(**fields) != entry, _("Nothing was changed."))
        _revise(edit, entry, **fields)


def posted(edit: Edit, entry_id: int) -> Entry:
    entry = edit.entry(entry_id)
    refuse_unless(entry.status == TransactionStatus.POSTED, _("Transaction %(id)s is not posted.") % {"id": entry_id})
    return entry


def _revise(edit: Edit, entry: Entry, **changes: Any) -> None:
    """A line that is again what its statement says goes back to following it."""
    now = entry._replace(**changes)
    as_stated = (now.date, now.amount, now.description) == (now.source_date, now.source_amount, now.source_description)
    edited = not as_stated or now.status == TransactionStatus.VOID or bool(now.by_category or now.other_side_id)
    edit.revise([entry.id], **changes, edited=edited)


def _with_its_typed_side(edit: Edit, entry: Entry) -> list[Entry]:
    other = edit.entry(entry.other_side_id) if entry.other_side_id else None
    return [entry, other] if other and not other.statement_month else [entry]


def void_entry(edit: Edit, entry_id: int) -> None:
    sides = _with_its_typed_side(edit, entry := posted(edit, entry_id))
    for side in sides:
        _revise(edit, side, status=TransactionStatus.VOID)
        void_adjustments(edit, {side.id})
    line = edit.entry(entry.other_side_id) if entry.other_side_id and len(sides) == 1 else None
    if line and line.categorized_by_person and not entry.statement_month:
        # The line was a transfer only by the side that is now void. Left so, its money would stay in transit.
        filed = edit.books.categorizer.decide(line.description, is_credit=line.amount > 0)
        _revise(edit, line, **filed._asdict(), categorized_by_person=False, other_side_id=None)
        edit.revise([entry.id], edited=False)  # so it cannot be restored alone


def void_adjustments(edit: Edit, origin_ids: Collection[int]) -> None:
    """Of transactions voided after their month was reopened. Alone, they would correct what is not there."""
    edit.revise({entry.id for entry in edit.entries if entry.adjusts_id in origin_ids}, status=TransactionStatus.VOID)


def void(record: Transaction, act: Act) -> None:
    with editing(record.property, act) as edit:
        void_entry(edit, record.pk)


def restore(record: Transaction, act: Act) -> None:
    with editing(record.property, act) as edit:
        entry = edit.entry(record.pk)
        is_ours = entry.status == TransactionStatus.VOID and entry.edited
        refuse_unless(is_ours, _("Only a transaction that a person voided can be restored."))
        for side in _with_its_typed_side(edit, entry):
            _revise(edit, side, status=edit.books.chart.status_on(side.date))


def assign(edit: Edit, entry_id: int, parts: Mapping[int, Decimal]) -> None:
    """Say whose a payout or a contribution is, in unsigned amounts by partner id. With none, it goes by share."""
    entry = posted(edit, entry_id)
    is_owners = edit.books.chart.category_kind[entry.category_id] == CategoryKind.EQUITY
    refuse_unless(is_owners, _("Only a payout, a contribution or an opening balance belongs to a partner."))
    partners = set(edit.property.ownerships.values_list("partner", flat=True))
    refuse_unless(parts.keys() <= partners, _("Choose among this property's partners."))
    if parts:
        _check_sum(parts, abs(entry.amount), _("The partners' parts add up to %(parts)s, not %(whole)s."))
    edit.revise([entry_id], by_partner={str(partner): str(part) for partner, part in parts.items()} or None)


def _check_accounts(origin: Account, destination: Account) -> None:
    are_two = origin != destination and origin.property_id == destination.property_id
    refuse_unless(are_two, _("A transfer is between two different accounts of one property."))


def add_other_side(edit: Edit, entry: Entry, source_id: int) -> None:
    category_id = edit.books.chart.category_id["transfer"]
    other = add_entry(edit, source_id, entry.date, -entry.amount, entry.description, category_id)
    edit.revise([other], other_side_id=entry.id)
    _revise(edit, entry, other_side_id=other, category_id=category_id, by_category=None, **BY_A_PERSON)


@transaction.atomic
def transfer(origin: Account, destination: Account, day: dt.date, amount: Decimal, text: str, act: Act) -> int:
    """One transaction in each account. Repaying a partner is a transfer to their account."""
    _check_accounts(origin, destination)
    check_day(origin.property, day)
    check_amount(amount)
    out_of, into = typed_source(origin), typed_source(destination)
    with editing(origin.property, act) as edit:
        made = add_entry(edit, out_of.pk, day, -amount, text, edit.books.chart.category_id["transfer"])
        add_other_side(edit, edit.entry(made), into.pk)
    return made


@transaction.atomic
def mark_as_transfer(record: Transaction, other: Account, act: Act) -> None:
    """For a line that only moved money, such as the manager repaying a partner."""
    _check_accounts(record.source.account, other)
    source = typed_source(other)
    with editing(record.property, act) as edit:
        entry = posted(edit, record.pk)
        is_paired = entry.other_side_id and edit.entry(entry.other_side_id).status == TransactionStatus.POSTED
        refuse_unless(not (is_paired or entry.by_payer), _("It is a transfer already, or several people paid it."))
        add_other_side(edit, entry, source.pk)
