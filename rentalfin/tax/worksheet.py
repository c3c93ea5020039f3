"""What every worksheet is made from: a person's rent and costs by month and line, and what is doubtful in them."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, Literal

from django.db.models import Case, DateField, F, Q, Sum, When
from django.db.models.functions import Cast, TruncMonth
from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from ledger.choices import AccountKind, Confidence, TransactionStatus
from ledger.models import Partner, Posting, Property, Transaction
from ledger.money import ZERO
from ledger.months import month_of
from rentalfin.models.tax import Payer
from rentalfin.reports import formats
from rentalfin.reports.base import Money, Report
from rentalfin.reports.freshness import report_day
from rentalfin.reports.income_statement import months_so_far
from rentalfin.reports.paging import Paged, Window, page_of_list
from rentalfin.tax.grossing import DatedBy
from rentalfin.tax.lines import COMMISSION, LEFT_OUT, RENT, TAXES, is_deductible_tax, load_lines
from rentalfin.tax.person import Holding
from rentalfin.tax.receipts import Fee, Received, load_rent
from review.models import in_queue

Doubt = Literal["unsure", "uncategorized", "tax_left_out"]


class RentReceived(BaseModel):
    date: dt.date
    property: str
    currency: str
    reservation: int | None
    transaction: int | None = Field(description="Where it belongs to no stay.")
    description: str
    payer: Payer
    dated_by: DatedBy = Field(description="Unless it is `payment`, the date is an estimate.")
    gross_known: bool = Field(description="False where only the net is known, and stands in for the gross.")
    gross: Money = Field(description="The person's part. A refund is negative.")
    withheld: Money = Field(description="Commission that the manager kept from it.")


class LeftOut(BaseModel):
    category: str
    label: str
    currency: str
    amount: Money = Field(description="The person's part. Income is positive and costs are negative.")


class ToCheck(BaseModel):
    transaction: int
    date: dt.date
    property: str
    currency: str
    description: str
    amount: Money = Field(description="The whole transaction's.")
    why: Doubt


class Worksheet(Paged, Report):
    year: int
    partner: str | None = Field(description="Null for all the owners together.")
    cautions: list[str] = Field(description="Pass these on to the reader.")
    left_out: list[LeftOut] = Field(description="Categories that are on no line.")
    to_check: list[ToCheck] = Field(description="The largest, up to `limit`.")
    to_check_count: int
    receipts: list[RentReceived] = Field(description="Oldest first. This is the list that is paged.")


class Figures:
    """One person's part of a year. Amounts are positive, for rent and for costs."""

    def __init__(
        self, form: str, properties: list[Property], person: Partner | None, year: int | None, as_of: dt.date | None
    ) -> None:
        self.today, self._freshness = report_day(properties, as_of)
        self.year = year or self.today.year
        self.first, self.last = dt.date(self.year, 1, 1), min(self.today, dt.date(self.year, 12, 31))
        self.months = months_so_far(self.year, self.today)
        self.holding = Holding(person, properties, self.first, self.last)
        self.properties = {property.pk: property for property in self.holding.properties}
        self.receipts: list[Received] = []
        # By property, month, line, and whether it belongs to rent that a company paid.
        self.costs: dict[tuple[int, dt.date, str, bool], Decimal] = defaultdict(lambda: ZERO)
        self._form, self._lines = form, load_lines({property.workspace_id for property in properties}, form)
        self._categories = {category.pk: category for category in self._lines}
        self._left_out: dict[tuple[str, int], Decimal] = defaultdict(lambda: ZERO)
        self._refused_taxes: set[int] = set()
        if self.properties:
            received, company_fees = load_rent(self.holding.properties, self._lines, self.first, self.last, self.today)
            self._take_rent(received)
            self._take_costs(company_fees)

    def _take_rent(self, received: list[Received]) -> None:
        commission = next(category.pk for category in self._lines if category.slug == COMMISSION)
        for whole in received:
            pk, day = whole.property_id, whole.date
            gross, withheld = (self.holding.part(pk, day, amount) for amount in (whole.gross, whole.withheld))
            if gross or withheld:
                self.receipts.append(whole._replace(gross=gross, withheld=withheld))
                self._file(pk, day, commission, withheld, of_company=whole.payer == Payer.COMPANY)

    def _take_costs(self, company_fees: list[Fee]) -> None:
        """Each category is summed over the days of a month that have the same shares, and then divided."""
        postings = Posting.objects.filter(
            account__property__among=self.properties,
            account__kind__in=(AccountKind.INCOME, AccountKind.EXPENSES),
            date__range=(self.first, self.last),
        )
        taxes = [category for category, line in self._lines.items() if line == TAXES]
        others = [category for category, line in self._lines.items() if line not in (TAXES, RENT)]
        changed = [pk for pk in self.properties if any(day.day > 1 for day in self.holding.changes(pk))]
        day = Case(
            When(account__property__among=changed, then=F("date")), default=Cast(TruncMonth("date"), DateField())
        )
        sums: dict[tuple[int, dt.date, int, str], Decimal] = defaultdict(lambda: ZERO)

        def add(pk: int, day: dt.date, category: int, amount: Decimal, fate: str = "") -> None:
            sums[pk, self.holding.stretch(pk, day), category, fate] += amount

        rows = postings.filter(category__in=others).values_list("account__property", day, "category")
        for row in rows.annotate(Sum("amount")):
            add(*row)
        columns = ("account__property", "date", "category", "transaction", "transaction__description")
        rows = postings.filter(category__in=taxes).values_list(*columns)
        for pk, date, category, transaction, text, amount in rows.annotate(Sum("amount")):
            refused = not is_deductible_tax(self._form, text)
            add(pk, date, category, amount, LEFT_OUT if refused else "")
            if refused and amount:
                self._refused_taxes.add(transaction)
        for fee in company_fees:
            if self._categories[fee.category_id] in others:
                add(*fee._replace(amount=-fee.amount))
                add(*fee, "company")
        for (pk, date, category, fate), amount in sums.items():
            part = self.holding.part(pk, date, amount)
            self._file(pk, date, category, part, of_company=fate == "company", refused=fate == LEFT_OUT)

    def _file(
        self, pk: int, day: dt.date, category: int, amount: Decimal, *, of_company: bool, refused: bool = False
    ) -> None:
        line = self._lines[self._categories[category]]
        if refused or line == LEFT_OUT:
            self._left_out[self.properties[pk].currency, category] -= amount
        else:
            self.costs[pk, month_of(day), line, of_company] += amount

    def fields(self, window: Window, cautions: list[str]) -> dict[str, Any]:
        """Those of `Worksheet`."""
        doubts = self._doubts()
        keyed, seen = {}, Counter[str]()
        for receipt in self.receipts:
            seen[key := f"{receipt.date} {receipt.transaction or 0:019d} {receipt.reservation or 0:019d}"] += 1
            keyed[f"{key} {seen[key]:04d}"] = receipt
        page, paging = page_of_list(list(keyed), window, str)
        left_out = [(code, each) for each in self._lines for code in sorted({key[0] for key in self._left_out})]
        return paging | {
            "as_of": self.today,
            "freshness": self._freshness,
            "year": self.year,
            "partner": self.holding.person.name if self.holding.person else None,
            "cautions": [*cautions, *self._cautions()],
            "left_out": [
                LeftOut(category=each.slug, label=str(each), currency=code, amount=amount)
                for code, each in left_out
                if (amount := self._left_out.get((code, each.pk)))
            ],
            "to_check": [ToCheck(**row | self._of(row["property"])) for row in doubts[: window.limit]],
            "to_check_count": len(doubts),
            "receipts": [RentReceived(**keyed[key]._asdict() | self._of(keyed[key].property_id)) for key in page],
        }

    def _of(self, pk: int) -> dict[str, Any]:
        return {"property": self.properties[pk].slug, "currency": self.properties[pk].currency}

    def _doubts(self) -> list[dict[str, Any]]:
        other = [category.pk for category in self._lines if category.slug == "other"]
        rows = Transaction.objects.filter(
            ~Q(confidence=Confidence.HIGH) | Q(category__in=other) | Q(pk__in=self._refused_taxes),
            property__among=self.properties,
            date__range=(self.first, self.last),
            status=TransactionStatus.POSTED,
        ).values("pk", "date", "property", "description", "amount", "category")

        def why(row: Any) -> Doubt:
            if row["pk"] in self._refused_taxes:
                return "tax_left_out"
            return "uncategorized" if row["category"] in other else "unsure"

        owned = (row for row in rows if self.holding.owns(row["property"], row["date"]))
        return [
            {**row, "transaction": row["pk"], "why": why(row)}
            for row in sorted(owned, key=lambda row: (-abs(row["amount"]), row["pk"]))
        ]

    def _cautions(self) -> Iterator[str]:
        for text, receipts in (
            (
                _("%(amount)s of rent has an estimated date, since the day on which the guest paid is not known."),
                [x for x in self.receipts if x.dated_by != "payment" and x.gross > 0],
            ),
            (
                _("%(amount)s of rent is counted as it was credited, since its gross value is not known."),
                [x for x in self.receipts if not x.gross_known and x.gross > 0],
            ),
        ):
            sums: dict[str, Decimal] = defaultdict(lambda: ZERO)
            for receipt in receipts:
                sums[self.properties[receipt.property_id].currency] += receipt.gross
            yield from (text % {"amount": formats.money(sums[code], code)} for code in sorted(sums))
        if assumed := [each.name for pk, each in self.properties.items() if self.holding.is_assumed(pk)]:
            yield _("Where no shares were set, the partners count as equal: %(names)s.") % {"names": ", ".join(assumed)}
        for each in self.properties.values():
            if each.start_date and each.start_date > self.first:
                facts = {"property": each.name, "day": formats.date(each.start_date)}
                yield _("%(property)s: the books start on %(day)s, so earlier figures are incomplete.") % facts
        if waiting := in_queue(self.properties).count():
            yield _("Items in the review queue may change these figures: %(count)s.") % {"count": waiting}
