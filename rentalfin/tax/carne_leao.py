"""Brazil: the rent that a person owes monthly carnê-leão on, and the file that Carnê-Leão Web imports."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from ledger.errors import RentalfinError
from ledger.models import Partner, Property
from ledger.money import ZERO, split
from ledger.months import month_label, month_of
from ledger.text import fold
from rentalfin.models.tax import Payer, TaxForm
from rentalfin.reports.base import Money, consistent
from rentalfin.reports.paging import Window
from rentalfin.tax.lines import LINES, RENT
from rentalfin.tax.person import Holding
from rentalfin.tax.receipts import Received
from rentalfin.tax.worksheet import Figures, Worksheet

CURRENCY = "BRL"
DEDUCTIONS = [line for line in LINES[TaxForm.CARNE_LEAO] if line != RENT]
MAX_FILE_LINES = 1000
_RENT_CODE = "R01.003.001"
_ORIGINS = {Payer.INDIVIDUAL: "PF", Payer.ABROAD: "EX"}


class CarneLeaoRow(BaseModel):
    label: str = Field(description="A month, a property's name, or the year.")
    rent: Money = Field(description="Gross, from individuals and from abroad, less refunds.")
    estimated: Money = Field(description="The part of the rent whose date is an estimate.")
    deductions: dict[str, Money] = Field(description="By line, as they were paid.")
    unused: Money = Field(description="Deductions and refunds beyond a property's rent in their month. Not carried on.")
    taxable: Money = Field(description="Rent, less deductions, plus unused. It is not the tax.")
    company_rent: Money = Field(description="Gross. It belongs in the annual return, and is in no figure above.")
    company_deductions: Money


class CarneLeao(Worksheet):
    """In BRL."""

    months: list[CarneLeaoRow]
    properties: list[CarneLeaoRow]
    total: CarneLeaoRow


@dataclass
class _Month:
    """Of one property. Its deductions lower no other's rent, and no other month's."""

    receipts: list[Received] = field(default_factory=list)
    deductions: dict[str, Decimal] = field(default_factory=dict)
    rent: Decimal = ZERO
    company_rent: Decimal = ZERO
    company_deductions: Decimal = ZERO

    def taxable(self) -> Decimal:
        return max(ZERO, self.rent - max(ZERO, sum(self.deductions.values(), ZERO)))


def _figures(
    properties: list[Property], person: Partner | None, year: int | None, as_of: dt.date | None
) -> tuple[Figures, dict[tuple[dt.date, int], _Month]]:
    figures = Figures(TaxForm.CARNE_LEAO, [x for x in properties if x.currency == CURRENCY], person, year, as_of)
    months: dict[tuple[dt.date, int], _Month] = defaultdict(_Month)
    for receipt in figures.receipts:
        month = months[month_of(receipt.date), receipt.property_id]
        if receipt.payer == Payer.COMPANY:
            month.company_rent += receipt.gross
        else:
            month.rent += receipt.gross
            month.receipts.append(receipt)
    for (pk, first, line, of_company), amount in figures.costs.items():
        if of_company:
            months[first, pk].company_deductions += amount
        else:
            months[first, pk].deductions[line] = amount
    return figures, months


def _row(label: str, months: list[_Month]) -> CarneLeaoRow:
    rent, taxable = sum((x.rent for x in months), ZERO), sum((x.taxable() for x in months), ZERO)
    deductions = {line: sum((x.deductions.get(line, ZERO) for x in months), ZERO) for line in DEDUCTIONS}
    estimated = (y.gross for x in months for y in x.receipts if y.dated_by != "payment" and y.gross > 0)
    return CarneLeaoRow(
        label=label,
        rent=rent,
        estimated=sum(estimated, ZERO),
        deductions=deductions,
        unused=taxable - rent + sum(deductions.values()),
        taxable=taxable,
        company_rent=sum((x.company_rent for x in months), ZERO),
        company_deductions=sum((x.company_deductions for x in months), ZERO),
    )


@consistent
def carne_leao(
    properties: list[Property],
    as_of: dt.date | None = None,
    window: Window = Window(),
    *,
    person: Partner | None = None,
    year: int | None = None,
) -> CarneLeao:
    figures, months = _figures(properties, person, year, as_of)
    cautions = []
    foreign = Holding(person, [x for x in properties if x.currency != CURRENCY], figures.first, figures.last).properties
    if foreign:
        names = ", ".join(property.name for property in foreign)
        cautions.append(_("Left out, because their books are not in reais: %(names)s.") % {"names": names})
    if any(month.rent < 0 for month in months.values()):
        cautions.append(_("In some month, refunds exceed the rent. The month that received it may need amending."))
    by_property: dict[int, list[_Month]] = defaultdict(list)
    for (_first, pk), month in months.items():
        by_property[pk].append(month)
    return CarneLeao(
        months=[_row(month_label(m), [x for key, x in months.items() if key[0] == m]) for m in figures.months],
        properties=[_row(property.name, by_property[pk]) for pk, property in figures.properties.items()],
        total=_row(str(figures.year), list(months.values())),
        **figures.fields(window, cautions),
    )


@consistent
def import_file(properties: list[Property], *, person: Partner | None, year: int | None, month: int | None) -> bytes:
    """A line for each property, month and origin, since the file can hold no refund and no deduction by itself."""
    figures, months = _figures(properties, person, year, None)
    lines = [
        line
        for (first, pk), own in sorted(months.items(), key=lambda pair: pair[0])
        if own.rent > 0 and month in (None, first.month)
        for line in _file_lines(figures.properties[pk], own)
    ]
    if not lines:
        raise RentalfinError(_("No rent from individuals was received in that period, so there is nothing to import."))
    if len(lines) > MAX_FILE_LINES:
        raise RentalfinError(_("Carnê-Leão Web takes 1,000 lines in a file. Ask for one month at a time."))
    return "".join(f"{line}\r\n" for line in lines).encode("ascii")


def _file_lines(property: Property, month: _Month) -> Iterator[str]:
    rents = {payer: sum(x.gross for x in month.receipts if x.payer == payer) for payer in _ORIGINS}
    weights = [max(0, int(rent * 100)) for rent in rents.values()]
    name = " ".join(re.findall("[a-z0-9]+", fold(property.name))).title()
    amounts = split(month.rent, weights)
    deductions = split(month.rent - month.taxable(), [int(amount * 100) for amount in amounts])
    for payer, rent, deducted in zip(rents, amounts, deductions, strict=True):
        if rent:
            day = max(x.date for x in month.receipts if x.payer == payer and x.gross > 0)
            figures = f"{rent:.2f};{f'{deducted:.2f}' if deducted else ''}".replace(".", ",")
            description = f"Aluguel temporada {name}"[:255].strip()
            yield f"{day:%d/%m/%Y};{_RENT_CODE};;{figures};{description};{_ORIGINS[payer]}"
