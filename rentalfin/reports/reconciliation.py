"""A comparison of a file with the books, and the months that were compared."""

import datetime as dt
from typing import Any

from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from ledger.models import Property
from ledger.months import add_months, month_label, month_of
from ledger.scope import NotFoundError
from rentalfin.models import Comparison, ReconciledMonth, Upload
from rentalfin.reconcile.compare import Reconciliation, compare
from rentalfin.reconcile.grid import Standing, reconciled_months
from rentalfin.reports.base import Money, Report, consistent
from rentalfin.reports.freshness import report_day
from rentalfin.reports.paging import Paged, Window, page_of_list
from rentalfin.sync.imports.uploads import read_upload
from review.reconcile.pairs import Item, Pair, Reason, Status


class ComparedLine(BaseModel):
    date: dt.date
    amount: Money
    description: str
    row: str | None = Field(description="Its place in the file. Null for a line of the books.")


class ComparedPair(BaseModel):
    status: Status
    difference: Money = Field(description="The file less the books.")
    in_file: list[ComparedLine]
    in_books: list[ComparedLine]
    matched_by: Reason | None
    is_duplicate: bool = Field(description="It repeats another line of the file.")
    accepted: str | None = Field(description="The note of the person who accepted the difference.")


class ComparisonSummary(BaseModel):
    ok: int
    different_amount: int
    missing_from_report: int
    only_in_report: int


class FileComparison(Paged, Report):
    property: str
    currency: str
    file: str
    comparison: Comparison
    first_day: dt.date
    last_day: dt.date
    summary: ComparisonSummary
    duplicates: int = Field(description="How many of the lines only in the report repeat another.")
    unsettled: int = Field(description="Differences that nobody has accepted.")
    file_total: Money
    books_total: Money
    gap: Money = Field(description="The file less the books: the sum of every pair's difference.")
    pairs: list[ComparedPair] = Field(description="Differences first.")


class ComparedMonth(BaseModel):
    property: str
    month: str
    comparison: Comparison
    standing: Standing
    unsettled: int


class ComparedMonths(Report):
    months: list[ComparedMonth] = Field(description="A month that is not listed was never compared with a file.")


def describe_comparison(upload: Upload, result: Reconciliation, window: Window) -> FileComparison:
    def lines(items: tuple[Item, ...], places: dict[str, str]) -> list[ComparedLine]:
        return [ComparedLine(**item._asdict(), row=places.get(item.key)) for item in items]

    def described(pair: Pair) -> ComparedPair:
        accepted = result.acceptance(pair)
        return ComparedPair(
            status=pair.status,
            difference=pair.difference,
            in_file=lines(pair.report, result.places),
            in_books=lines(pair.books, {}),
            matched_by=pair.reason,
            is_duplicate=bool(pair.duplicate_of),
            accepted=accepted.note if accepted else None,
        )

    day, freshness = report_day([upload.property])
    page, paging = page_of_list(range(len(result.pairs)), window, lambda at: f"{at:09}")
    in_file, in_books = result.totals()
    return FileComparison(
        as_of=day,
        freshness=freshness,
        property=upload.property.slug,
        currency=upload.property.currency,
        file=upload.name,
        comparison=Comparison(result.kind),
        first_day=result.period[0],
        last_day=result.period[1],
        summary=ComparisonSummary(**result.summary()),
        duplicates=sum(bool(pair.duplicate_of) for pair in result.pairs),
        unsettled=len(result.unsettled()),
        file_total=in_file,
        books_total=in_books,
        gap=in_file - in_books,
        pairs=[described(result.pairs[at]) for at in page],
        **paging,
    )


@consistent
def latest_comparison(
    properties: list[Property], month: dt.date | None, comparison: str | None, window: Window
) -> FileComparison:
    wanted: dict[str, Any] = {"month": month, "comparison": comparison}
    months = ReconciledMonth.objects.filter(property__among=properties, **{k: v for k, v in wanted.items() if v})
    if not (latest := months.order_by("-upload").first()):
        raise NotFoundError(_("No file was compared with the books for that."))
    return describe_comparison(latest.upload, compare(latest.upload, read_upload(latest.upload)), window)


@consistent
def compared_months(properties: list[Property], as_of: dt.date | None, months: int) -> ComparedMonths:
    day, freshness = report_day(properties, as_of)
    slugs = {property.pk: property.slug for property in properties}
    cells = reconciled_months(slugs, add_months(day, 1 - months), month_of(day))
    rows = [
        ComparedMonth(
            property=slugs[row.property_id],
            month=month_label(row.month),
            comparison=Comparison(row.comparison),
            standing=standing,
            unsettled=row.open_differences,
        )
        for row, standing in cells
    ]
    rows.sort(key=lambda row: (row.property, row.month, row.comparison))
    return ComparedMonths(as_of=day, freshness=freshness, months=rows)
