"""Each partner's running account with a property."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Iterable
from decimal import Decimal
from typing import NamedTuple

from pydantic import BaseModel, Field

from ledger.models import Ownership, Property
from ledger.money import ZERO
from ledger.partner_accounts import Flow, FlowKind, load_flows
from ledger.scope import Scope
from ledger.shares import PLACES, Shares, load_shares
from rentalfin.closing.periods import Term, year_term
from rentalfin.reports.base import Money, Report, consistent
from rentalfin.reports.freshness import report_day

Visible = Collection[int] | None  # the partners whose accounts the reader may see; None for all


class AccountMovements(BaseModel):
    """Signed, so that the opening balance and all the movements sum to the closing balance."""

    opening: Money = ZERO
    brought_in: Money = Field(default=ZERO, description="Opening balances entered where the books start.")
    result: Money = Field(default=ZERO, description="Revenue less expenses.")
    contributions: Money = ZERO
    payouts: Money = ZERO
    paid_personally: Money = Field(default=ZERO, description="Paid from a partner's own pocket.")
    received_personally: Money = Field(default=ZERO, description="The property's income that a partner kept.")
    repayments: Money = Field(default=ZERO, description="Paid back for what was paid personally.")
    closing: Money = ZERO


class PartnerEntry(BaseModel):
    date: dt.date
    kind: FlowKind
    description: str
    transaction: int | None
    percent: Decimal | None = Field(description="For a part of the result, the share that gave it.")
    amount: Money
    balance: Money


class ShareHeld(BaseModel):
    since: dt.date
    percent: Decimal


class PartnerAccount(AccountMovements):
    partner: int
    name: str
    shares: list[ShareHeld] = Field(description="As the period began, and each change within it.")
    to_repay: Money = Field(description="The part of the closing balance that was paid personally and not repaid.")
    entries: list[PartnerEntry]

    def takes_part(self) -> bool:
        """False for one who had no share in the period, and nothing in the property."""
        return bool(self.entries or self.opening or any(share.percent for share in self.shares))


class PropertyAccounts(BaseModel):
    property: str
    currency: str
    total: AccountMovements = Field(description="All partners together. It closes at the accounting balance.")
    partners: list[PartnerAccount]


class PartnerAccounts(Report):
    period: str
    properties: list[PropertyAccounts]


class Owners(NamedTuple):
    """All that one property's partners' accounts are worked out from."""

    names: dict[int, str]
    shares: Shares
    flows: list[Flow]

    def total(self, first: dt.date, last: dt.date) -> AccountMovements:
        return _movements(((flow, flow.amount) for flow in self.flows), first, last)

    def accounts(self, first: dt.date, last: dt.date, visible: Visible = None) -> list[PartnerAccount]:
        return [self._account(pk, first, last) for pk in self.names if visible is None or pk in visible]

    def _percent(self, partner: int, day: dt.date) -> Decimal:
        return (self.shares.on(day).get(partner, ZERO) * 100).quantize(PLACES)

    def _account(self, partner: int, first: dt.date, last: dt.date) -> PartnerAccount:
        own = [(flow, part) for flow in self.flows if flow.date <= last and (part := flow.parts.get(partner))]
        movements, entries = _movements(own, first, last), []
        balance = movements.opening
        for flow, part in own:
            if flow.date >= first:
                balance += part
                entries.append(
                    PartnerEntry(
                        date=flow.date,
                        kind=flow.kind,
                        description=flow.description,
                        transaction=flow.transaction_id,
                        percent=self._percent(partner, flow.shares_of) if flow.shares_of else None,
                        amount=part,
                        balance=balance,
                    )
                )
        held: list[ShareHeld] = []
        for day in (first, *(day for day, _weights in self.shares.changes if first < day <= last)):
            percent = self._percent(partner, day)
            if not held or held[-1].percent != percent:
                held.append(ShareHeld(since=day, percent=percent))
        return PartnerAccount(
            partner=partner,
            name=self.names[partner],
            shares=held,
            to_repay=sum((part for flow, part in own if flow.is_personal), ZERO),
            entries=entries,
            **dict(movements),
        )


def _movements(flows: Iterable[tuple[Flow, Decimal]], first: dt.date, last: dt.date) -> AccountMovements:
    sums: dict[str, Decimal] = defaultdict(lambda: ZERO)
    for flow, amount in flows:
        if flow.date <= last:
            sums["opening" if flow.date < first else flow.kind.value] += amount
    return AccountMovements(closing=sum(sums.values(), ZERO), **sums)


def partner_names(properties: list[Property]) -> dict[int, dict[int, str]]:
    """By property, then by partner."""
    names: dict[int, dict[int, str]] = {property.pk: {} for property in properties}
    owners = Ownership.objects.filter(property__among=properties).order_by("partner")
    for property_id, partner, name in owners.values_list("property", "partner", "partner__name"):
        names[property_id][partner] = name
    return names


def load_owners(properties: list[Property], day: dt.date) -> dict[int, Owners]:
    names = partner_names(properties)
    shares = load_shares(names)
    flows = load_flows(shares, day)
    return {pk: Owners(names[pk], shares[pk], flows[pk]) for pk in names}


def visible_to(scope: Scope) -> Visible:
    """A partner sees the property's figures and their own account, and no other partner's."""
    if scope.partner_user is None:
        return None
    return set(scope.of(Ownership).filter(partner__user=scope.partner_user).values_list("partner", flat=True))


@consistent
def partner_accounts(
    properties: list[Property], as_of: dt.date | None = None, *, term: Term | None = None, visible: Visible = None
) -> PartnerAccounts:
    day, freshness = report_day(properties, as_of)
    term = term or year_term(day.year)
    owners = load_owners(properties, last := min(day, term.last))
    rows = [
        PropertyAccounts(
            property=property.slug,
            currency=property.currency,
            total=owners[property.pk].total(term.first, last),
            partners=owners[property.pk].accounts(term.first, last, visible),
        )
        for property in properties
    ]
    return PartnerAccounts(as_of=day, freshness=freshness, period=term.label, properties=rows)
