"""United States: Schedule E, Part I, for each of a person's properties."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal

from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from ledger.models import Partner, Property
from ledger.money import ZERO, to_cents
from ledger.months import month_label
from rentalfin.models.tax import StayUse, TaxForm
from rentalfin.reports.base import Money, consistent
from rentalfin.reports.paging import Window
from rentalfin.tax.lines import LINES, RENT
from rentalfin.tax.stays import guess_use
from rentalfin.tax.worksheet import Figures, Worksheet
from reservations.choices import StayStatus
from reservations.models import Reservation
from reservations.receivables import as_of as stays_as_of

_LINES = LINES[TaxForm.SCHEDULE_E]
_ONLY_FOR_RENTING = (RENT, "advertising", "commissions", "management")  # personal use takes no part of these
_HOME_DAYS = 14


class ScheduleELine(BaseModel):
    line: str
    label: str = Field(description="It starts with the line's number on the form.")
    amounts: list[Money] = Field(description="The person's part, one for each of `months`.")
    total: Money
    reported: Money = Field(description="For the form: the total, less the part that personal use takes.")


class ScheduleEColumn(BaseModel):
    property: str
    name: str
    currency: str
    percents: dict[dt.date, Decimal] = Field(description="The person's share, from each of these days on.")
    rental_days: int
    personal_days: int
    average_stay: Decimal | None = Field(description="Rental days for each stay.")
    used_as_home: bool = Field(description="Personal days exceed both 14 and a tenth of the rental days.")
    lines: list[ScheduleELine] = Field(description="Those with an amount, then lines 20 and 21.")


class UnrentedStay(BaseModel):
    reservation: int
    property: str
    description: str
    check_in: dt.date
    days: int
    use: StayUse
    guessed: bool


class ScheduleE(Worksheet):
    months: list[str]
    properties: list[ScheduleEColumn]
    unrented: list[UnrentedStay] = Field(description="Blocks, and stays that were not at a fair rent.")


@dataclass
class _Days:
    nights: dict[str, set[dt.date]] = field(default_factory=lambda: defaultdict(set))  # by use
    stays: int = 0


def _days(figures: Figures) -> tuple[dict[int, _Days], list[UnrentedStay]]:
    """A day is a night of a stay, while the person was an owner."""
    end = figures.last + dt.timedelta(days=1)
    own = Reservation.objects.filter(property__among=figures.properties, check_in__lt=end, check_out__gt=figures.first)
    live = stays_as_of(own.filter(duplicate_of=None), figures.today).exclude(status_then=StayStatus.CANCELLED)
    columns = ("pk", "property", "status", "check_in", "check_out", "net", "code", "guest_name", "note")
    days: dict[int, _Days] = defaultdict(_Days)
    unrented = []
    for pk, property_id, status, check_in, check_out, net, code, guest, note, said in (
        live.exclude(missing_since__lte=figures.today)
        .order_by("check_in", "pk")
        .values_list(*columns, "tax_facts__use")
    ):
        span = range(max(check_in, figures.first).toordinal(), min(check_out, end).toordinal())
        if not (nights := [day for day in map(dt.date.fromordinal, span) if figures.holding.owns(property_id, day)]):
            continue
        use = StayUse(said) if said else guess_use(status, net, f"{guest} {note}")
        days[property_id].nights[use].update(nights)
        if use == StayUse.RENTAL:
            days[property_id].stays += 1
            continue
        unrented.append(
            UnrentedStay(
                reservation=pk,
                property=figures.properties[property_id].slug,
                description=f"{code} {guest}".strip(),
                check_in=check_in,
                days=len(nights),
                use=use,
                guessed=not said,
            )
        )
    return days, unrented


def _lines(amounts: dict[str, list[Decimal]], rental: int, personal: int) -> Iterator[ScheduleELine]:
    spent, deducted = [ZERO] * len(amounts[RENT]), ZERO

    def line(name: str, label: object, own: list[Decimal], reported: Decimal) -> ScheduleELine:
        return ScheduleELine(line=name, label=str(label), amounts=own, total=sum(own, ZERO), reported=reported)

    for name in (name for name in _LINES if name == RENT or any(amounts.get(name, ()))):
        reported = sum(amounts[name], ZERO)
        if personal and name not in _ONLY_FOR_RENTING:
            reported = to_cents(reported * rental / (rental + personal))
        if name != RENT:
            spent, deducted = [a + b for a, b in zip(spent, amounts[name], strict=True)], deducted + reported
        yield line(name, _LINES[name], amounts[name], reported)
    yield line("expenses", _("20 Total expenses"), spent, deducted)
    left = [a - b for a, b in zip(amounts[RENT], spent, strict=True)]
    yield line("result", _("21 Income or loss"), left, sum(amounts[RENT], ZERO) - deducted)


def _cautions(column: ScheduleEColumn) -> Iterator[str]:
    if column.used_as_home and column.rental_days <= _HOME_DAYS:
        yield _("%(name)s was used as a home and rented for under 15 days, so it is not reported.") % dict(column)
    elif column.used_as_home:
        yield _("%(name)s was used as a home, which caps deductions at the rent. The cap is not applied here.") % dict(
            column
        )


@consistent
def schedule_e(
    properties: list[Property],
    as_of: dt.date | None = None,
    window: Window = Window(),
    *,
    person: Partner | None = None,
    year: int | None = None,
) -> ScheduleE:
    figures = Figures(TaxForm.SCHEDULE_E, properties, person, year, as_of)
    amounts: dict[int, dict[str, list[Decimal]]] = {
        pk: defaultdict(lambda: [ZERO] * len(figures.months)) for pk in figures.properties
    }
    for receipt in figures.receipts:
        amounts[receipt.property_id][RENT][receipt.date.month - 1] += receipt.gross
    for (pk, month, line, _of_company), amount in figures.costs.items():
        amounts[pk][line][month.month - 1] += amount
    days, unrented = _days(figures)
    columns = []
    for pk, property in figures.properties.items():
        nights, stays = days[pk].nights, days[pk].stays
        # A manager's block often overlaps the stay that it was made for.
        rental, personal = len(nights[StayUse.RENTAL]), len(nights[StayUse.PERSONAL] - nights[StayUse.RENTAL])
        columns.append(
            ScheduleEColumn(
                property=property.slug,
                name=property.name,
                currency=property.currency,
                percents={day: round(percent, 4) for day, percent in figures.holding.percents(pk)},
                rental_days=rental,
                personal_days=personal,
                average_stay=(Decimal(rental) / stays).quantize(Decimal("0.01"), ROUND_HALF_UP) if stays else None,
                used_as_home=personal > _HOME_DAYS and 10 * personal > rental,
                lines=list(_lines(amounts[pk], rental, personal)),
            )
        )
    cautions = [text for column in columns for text in _cautions(column)]
    if foreign := sorted({column.currency for column in columns} - {"USD"}):
        cautions.append(
            _("The form wants dollars, and amounts in %(codes)s are not converted.") % {"codes": ", ".join(foreign)}
        )
    if any(stay.guessed for stay in unrented):
        cautions.append(_("Blocks and free stays count as personal use, unless they speak of repairs. Check them."))
    cautions.append(_("Depreciation is not worked out, and mortgage interest counts only if it is in the books."))
    return ScheduleE(
        months=list(map(month_label, figures.months)),
        properties=columns,
        unrented=unrented,
        **figures.fields(window, cautions),
    )
