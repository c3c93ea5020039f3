"""Closing months, and reopening them."""

import datetime as dt
from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from ledger import bulk
from ledger.acts import Act, save
from ledger.documents import keep
from ledger.errors import EntryRefusedError, refuse_unless
from ledger.locks import Lock, lock_until_commit
from ledger.models import ClosedMonth, Property
from ledger.months import FIRST_DAY, month_end
from ledger.people import may_reopen, set_shares
from ledger.rows import NEW, Changes
from ledger.scope import ForbiddenError
from ledger.shares import as_percents
from rentalfin.assistant.alerts import statements_issued
from rentalfin.closing.accounts import load_owners
from rentalfin.closing.checklist import Check, Checklist, checklists, checks_text
from rentalfin.closing.periods import month_term, year_term
from rentalfin.closing.statement import build_statement
from rentalfin.desk.bookkeeping import assign
from rentalfin.models import IssuedStatement
from rentalfin.reports.freshness import local_today
from rentalfin.sync.edits import editing

MAX_MONTHS = 240  # closed in one action, for one property


class _ClosedRow(NamedTuple):
    id: int
    property_id: int
    month: dt.date
    divided: bool


@transaction.atomic
def close(
    properties: list[Property],
    month: dt.date,
    *,
    user: User | None = None,
    stated: Mapping[int, Decimal] | None = None,
    received: Mapping[int, int | None] | None = None,
    reason: str = "",
    seen: Mapping[int, str] | None = None,
) -> list[IssuedStatement]:
    """Close all of them through `month`, or none, and return the statements issued.

    `stated` has balances by account id. `received` says who got a payout, by its id: a partner, or None for by share.
    `seen` has the fingerprint of each checklist that the person was shown.
    """
    refuse_unless(properties, _("Choose a property to close."))
    stated, reason, term = stated or {}, reason.strip(), month_term(month)
    for property_id in (ids := sorted(property.pk for property in properties)):
        lock_until_commit(Lock.BOOKS, property_id)
    lists = checklists(list(Property.objects.filter(pk__in=ids).order_by("slug")), month)
    for own in lists:
        facts = {"property": own.property, "month": term, "limit": MAX_MONTHS}
        refuse_unless(term.last < local_today(own.property), _("%(month)s is not over at %(property)s.") % facts)
        refuse_unless(own.months, _("%(property)s has nothing to close through %(month)s.") % facts)
        refuse_unless(
            len(own.months) <= MAX_MONTHS, _("%(property)s has over %(limit)s months to close. Close fewer.") % facts
        )
        refuse_unless(
            seen is None or seen.get(own.property.pk) == own.fingerprint(),
            _("%(property)s changed after you opened the page, so nothing was closed. Check it again.") % facts,
        )
    failed = {own.property.pk: own.failed(stated) for own in lists}
    if not reason and (unready := [own for own in lists if failed[own.property.pk]]):
        named = (f"{own.property} ({checks_text(failed[own.property.pk])})" for own in unready[:5])
        message = _("Checks not passed: %(checks)s. To close regardless, give a reason.")
        raise EntryRefusedError(message % {"checks": "; ".join(named) + ("; …" if len(unready) > 5 else "")})
    act = Act(" · ".join(filter(None, (_("Closed through %(month)s") % {"month": term}, reason))), user)
    issued = []
    for own in lists:
        _assign_payouts(own, received or {}, act)
        _freeze(own, act)
        issued += _issue(own, stated, failed[own.property.pk], reason, act)
    statements_issued([record for record in issued if not record.in_passing])
    return issued


def _assign_payouts(own: Checklist, received: Mapping[int, int | None], act: Act) -> None:
    answers = [(payout, received[payout.pk]) for payout in own.payouts if payout.pk in received]
    changed = [(payout, to) for payout, to in answers if list(payout.by_partner or ()) != ([str(to)] if to else [])]
    if changed:
        with editing(own.property, act) as edit:
            for payout, partner in changed:
                assign(edit, payout.pk, {partner: abs(payout.amount)} if partner else {})


def _freeze(own: Checklist, act: Act) -> None:
    property = own.property
    # Shares that were equal only for want of any are written down, or a new partner would redivide the past.
    if own.partners and not property.shares.filter(starts_on=FIRST_DAY).exists():
        set_shares(property, FIRST_DAY, as_percents(dict.fromkeys(own.partners, 1)), act)
    rows = [_ClosedRow(NEW, property.pk, month, bool(own.partners)) for month in own.months]
    bulk.write(ClosedMonth, Changes(added=rows), act.batch(property.workspace_id, property.pk))


def _issue(
    own: Checklist, stated: Mapping[int, Decimal], failed: list[Check], reason: str, act: Act
) -> list[IssuedStatement]:
    property, last_day = own.property, month_end(own.months[-1])
    owners = load_owners([property], last_day)[property.pk]
    versions = dict(property.statements.values_list("period").annotate(Max("version")))
    years = [year_term(month.year) for month in own.months if month.month == 12]
    issued = []
    for term in (*map(month_term, own.months), *years):
        content = build_statement(property, term, term.last, owners, stated if term.last == last_day else {})
        record = IssuedStatement(
            property=property,
            period=term.label,
            last_day=term.last,
            version=versions.get(term.label, 0) + 1,
            document=keep(property, content.model_dump_json().encode()),
            partner_ids=[each.partner for each in content.partners if each.takes_part()],
            user=act.user,
            in_passing=term.last != last_day,
            checks_failed=failed,
            reason=reason if failed else "",
        )
        save(record, act)
        issued.append(record)
    return issued


@transaction.atomic
def reopen(property: Property, month: dt.date, *, user: User | None, reason: str) -> None:
    """With every later month, since each opens where the one before it closed. Their statements are withdrawn."""
    if not may_reopen(user, property.workspace_id):
        raise ForbiddenError(_("You may not reopen a month. The operator can allow it, with the may_reopen command."))
    refuse_unless(reason := reason.strip(), _("Give a reason for reopening."))
    lock_until_commit(Lock.BOOKS, property.pk)
    rows = bulk.load(ClosedMonth, _ClosedRow, "property_id = %s AND month >= %s", property.pk, month)
    term = month_term(month)
    refuse_unless(any(row.month == month for row in rows), _("%(month)s is not closed.") % {"month": term})
    act = Act(_("Reopened from %(month)s") % {"month": term} + f" · {reason}", user)
    bulk.write(ClosedMonth, Changes(removed=rows), act.batch(property.workspace_id, property.pk))
    for record in property.statements.filter(last_day__gte=month, withdrawn_at=None):
        record.withdrawn_at = timezone.now()
        save(record, act)
