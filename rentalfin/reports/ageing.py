"""What stays have yet to bring, by who owes it and for how long."""

import datetime as dt
from bisect import bisect_left
from collections import defaultdict
from decimal import Decimal
from typing import Any, Literal

from pydantic import BaseModel, Field

from ledger.models import Property
from ledger.money import ZERO
from rentalfin.reports.base import Money, Report, consistent
from rentalfin.reports.freshness import report_day
from rentalfin.reports.paging import Paged, Window, page_of_list
from rentalfin.reports.receivables import due_parts
from reservations.receivables import receivables as open_stays

Debtor = Literal["guest", "manager", "unknown"]
AGES = ("not_due", "days_1_to_30", "days_31_to_60", "days_61_to_90", "days_over_90")
_OLDEST = (0, 30, 60, 90)


class Aged(BaseModel):
    currency: str
    owed_by: Debtor | None = Field(description="Unknown where the source reports no guest payments. Null for all.")
    not_due: Money
    days_1_to_30: Money
    days_31_to_60: Money
    days_61_to_90: Money
    days_over_90: Money
    total: Money


class AgedStay(Aged):
    reservation: int
    property: str
    code: str
    guest_name: str
    since: dt.date = Field(description="The day from which its oldest part is counted.")


class Ageing(Paged, Report):
    totals: list[Aged] = Field(description="The one for all is the projected balance less the accounting balance.")
    stays: list[AgedStay] = Field(description="Oldest first.")


def _by_age(parts: list[tuple[dt.date, Decimal]], day: dt.date) -> dict[str, Any]:
    amounts = dict.fromkeys(AGES, ZERO)
    for since, amount in parts:
        amounts[AGES[bisect_left(_OLDEST, (day - since).days)]] += amount
    return amounts | {"total": sum(amounts.values())}


@consistent
def ageing(properties: list[Property], as_of: dt.date | None = None, window: Window = Window()) -> Ageing:
    """A guest's part is counted from its due date. The manager's, and one with no due date, from checkout."""
    day, freshness = report_day(properties, as_of)
    stays = {stay.id: stay for stay in open_stays(properties, day)}
    by_id = {property.pk: property for property in properties}
    owed: dict[tuple[int, Debtor], list[tuple[dt.date, Decimal]]] = defaultdict(list)
    for stay, _number, due_date, amount, held in due_parts(list(stays.values())):
        if held:
            owed[stay.id, "manager"].append((stay.check_out, held))
        if amount > held:
            debtor: Debtor = "guest" if stay.payments_reported else "unknown"
            owed[stay.id, debtor].append((due_date or stay.check_out, amount - held))

    totals: dict[tuple[str, Debtor | None], list[tuple[dt.date, Decimal]]] = defaultdict(list)
    for (pk, debtor), parts in owed.items():
        for whose in (debtor, None):
            totals[by_id[stays[pk].property_id].currency, whose] += parts
    page, paging = page_of_list(list(owed), window, lambda key: f"{min(owed[key])[0]} {key[0]:019d} {key[1]}")
    return Ageing(
        as_of=day,
        freshness=freshness,
        totals=[
            Aged(currency=currency, owed_by=whose, **_by_age(totals[currency, whose], day))
            for currency, whose in sorted(totals, key=lambda key: (key[0], key[1] is None, key[1]))
        ],
        stays=[
            AgedStay(
                reservation=pk,
                property=by_id[stays[pk].property_id].slug,
                currency=by_id[stays[pk].property_id].currency,
                code=stays[pk].code,
                guest_name=stays[pk].guest_name,
                owed_by=debtor,
                since=min(owed[pk, debtor])[0],
                **_by_age(owed[pk, debtor], day),
            )
            for pk, debtor in page
        ],
        **paging,
    )
