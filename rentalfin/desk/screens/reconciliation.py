"""A file and the books side by side, and the grid of what is reconciled."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from ledger.months import YEARS, add_months, month_of
from rentalfin.desk.screens.base import Desk, action, download, page, url
from rentalfin.models import Comparison, Upload
from rentalfin.reconcile import settle
from rentalfin.reconcile.compare import Reconciliation, compare
from rentalfin.reconcile.grid import reconciled_months
from rentalfin.reports import sheets
from rentalfin.reports.freshness import report_day
from rentalfin.sync.imports import summary
from rentalfin.sync.imports.uploads import read_upload
from review.models import Verdict
from review.reconcile.pairs import Item, Pair, Status

_PAIRS_ON_A_PAGE = 100
_MONTHS = 12


@page("reconciliation/")
def reconciliation(desk: Desk) -> HttpResponse:
    year = desk.query("year")
    this_month = month_of(report_day(desk.properties)[0])
    last = dt.date(int(year), 12, 1) if year in map(str, YEARS) else this_month
    months = [add_months(last, count) for count in range(1 - _MONTHS, 1)]
    shown = desk.page_of(desk.properties)
    cells = defaultdict(list)
    for cell in reconciled_months([property.pk for property in shown], months[0], last):
        cells[cell.row.property_id, cell.row.month].append(cell)
    return desk.render(
        "reconciliation",
        _("Reconciliation"),
        page=shown,
        months=months,
        years=range(this_month.year, this_month.year - 5, -1),
        grid=[(property, [cells[property.pk, month] for month in months]) for property in shown],
    )


def _labels(kind: str) -> dict[str, str]:
    labels = {status: str(label) for status, label in Status.choices}
    if kind == Comparison.BANK:
        labels[Status.MISSING_FROM_REPORT] = _("Did not arrive")
    elif kind == Comparison.CHANNEL:
        labels[Status.ONLY_IN_REPORT] = _("Not passed on")
    return labels


def _label(pair: Pair, labels: dict[str, str]) -> str:
    return _("Duplicate in the report") if pair.duplicate_of else labels[pair.status]


@page("files/<int:pk>/compared/")
def comparison(desk: Desk, pk: int) -> HttpResponse:
    upload = desk.get(Upload, pk)
    if not upload.comparison:
        return redirect(url("file", pk))
    result = compare(upload, content := read_upload(upload))
    labels = _labels(result.kind)
    if desk.query("export"):
        return download(_differences_sheet(result, labels), _("differences") + ".xlsx", sheets.XLSX)

    def side(items: tuple[Item, ...]) -> list[tuple[Item, str]]:
        return [(item, item.key.partition("-")[0]) for item in items]

    pairs = [pair for pair in result.pairs if desk.query("status") in ("", pair.status)]
    pairs.sort(key=lambda pair: (pair.status == Status.OK, bool(result.acceptance(pair))))
    shown = desk.page_of(pairs, size=_PAIRS_ON_A_PAGE)
    in_file, in_books = result.totals()
    counts, gaps = result.summary(), defaultdict[str, Decimal](Decimal)
    for pair in result.pairs:
        gaps[pair.status] += pair.difference
    return desk.render(
        "comparison",
        Comparison(result.kind).label,
        upload=upload,
        result=result,
        currency=upload.property.currency,
        totals={"file": in_file, "books": in_books, "gap": in_file - in_books},
        unsettled=len(result.unsettled()),
        tabs=[(status, labels[status], counts[status], gaps[status]) for status in Status.values if counts[status]],
        page=shown,
        lines=[
            (pair, settle.pair_key(pair), _label(pair, labels), side(pair.books), result.acceptance(pair))
            for pair in shown
        ],
        spare=[(settle.pair_key(pair), (pair.report or pair.books)[0]) for pair in result.spare[-_PAIRS_ON_A_PAGE:]],
        notes=content.assumptions + result.part.notes,
        warnings=summary.set_aside(result.part.unreadable) + summary.warnings(content, None),
    )


def _differences_sheet(result: Reconciliation, labels: dict[str, str]) -> bytes:
    def cells(items: tuple[Item, ...]) -> list[sheets.Cell]:
        if not items:
            return [None] * 3
        return [items[0].date, " + ".join(item.description for item in items), sum(item.amount for item in items)]

    def rows() -> Iterator[list[sheets.Cell]]:
        for pair in (pair for pair in result.pairs if pair.status != Status.OK):
            accepted = result.acceptance(pair)
            places = ", ".join(result.places[item.key] for item in pair.report)
            sides = [*cells(pair.report), *cells(pair.books)]
            yield [_label(pair, labels), places, *sides, pair.difference, accepted.note if accepted else None]
        in_file, in_books = result.totals()
        yield [_("All lines"), None, None, None, in_file, None, None, in_books, in_file - in_books, None]

    sides = [_("Date"), _("In the file"), _("Amount"), _("Date"), _("In the books"), _("Amount")]
    headers = [_("Status"), _("Row"), *sides, _("Difference"), _("Note")]
    return sheets.as_xlsx(headers, rows(), (26, 7, 12, 44, 14, 12, 44, 14, 14, 40))


@action("files/<int:pk>/decide/")
def decide_lines(desk: Desk, pk: int) -> HttpResponse:
    if not (upload := desk.get(Upload, pk)).comparison:
        return redirect(url("file", pk))
    content, keys, note = read_upload(upload), desk.request.POST.getlist("pair"), desk.posted("note")[:500]
    choice, _space, own_key = desk.posted("choice").partition(" ")
    keys = [own_key] if own_key else keys
    if choice in Verdict.values:
        act = desk.act(note or str(Verdict(choice).label))
        settle.decide(upload, content, choice, keys, note, act)
        return desk.done(str(Verdict(choice).label))
    if choice == "enter":
        act = desk.act(_("Entered from %(name)s") % {"name": upload.name}, undoable=True)
        settle.enter_missing(upload, content, keys, act)
    elif choice == "reopen":
        settle.reopen(upload, content, keys, act := desk.act(_("Difference reopened")))
    else:
        settle.reconcile(upload, content, act := desk.act(_("Compared with %(name)s") % {"name": upload.name}))
    return desk.done(act.reason, act=act)
