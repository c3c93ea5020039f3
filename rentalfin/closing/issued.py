"""Reading statements: as issued where the period is closed, and from the books where it is not."""

import datetime as dt
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple
from urllib.parse import urlencode

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from ledger.errors import RentalfinError
from ledger.models import Property
from ledger.scope import NotFoundError
from rentalfin.closing.accounts import AccountMovements, Visible, load_owners
from rentalfin.closing.checklist import Check
from rentalfin.closing.periods import Term, month_term, read_term
from rentalfin.closing.statement import StatementContent, StatementSummary, build_statement
from rentalfin.models import IssuedStatement
from rentalfin.reports.base import Report, consistent
from rentalfin.reports.freshness import report_day
from rentalfin.reports.paging import Paged, Window, page_of_list

FILE_ADDRESS = "/api/v1/statement/file"


class StatementIssue(BaseModel):
    status: Literal["issued", "provisional", "withdrawn"] = Field(description="Provisional until it is closed.")
    version: int | None = None
    issued_at: dt.datetime | None = None
    checks_failed: list[Check] = Field(default=[], description="It was closed regardless of these, for `reason`.")
    reason: str = ""
    pdf: str = Field(description="Its address on this server.")
    xlsx: str


class OwnerStatement(StatementSummary, StatementIssue, Report):
    pass


class ListedStatement(StatementIssue):
    property: str
    period: str


class Statements(Paged, Report):
    statements: list[ListedStatement]


class Edition(NamedTuple):
    """A statement as one reader gets it."""

    content: StatementContent
    record: IssuedStatement | None
    partner: int | None  # whom it is for; None for the property's
    time_zone: str


def standing(properties: list[Property]) -> QuerySet[IssuedStatement]:
    return IssuedStatement.objects.filter(property__among=properties, withdrawn_at=None)


def frozen(record: IssuedStatement) -> StatementContent:
    return StatementContent.model_validate_json(bytes(record.document.content))


@consistent
def edition(
    property: Property, term: Term, *, partner: int | None = None, version: int | None = None, visible: Visible = None
) -> Edition:
    same = property.statements.filter(period=term.label).select_related("document")
    if record := (same.filter(version=version) if version else same.filter(withdrawn_at=None)).first():
        content = frozen(record)
    elif version:
        raise NotFoundError(_("That statement has no version %(version)s.") % {"version": version})
    elif (today := report_day([property])[0]) < term.first:
        raise RentalfinError(_("That period has not begun."))
    else:
        last = min(today, term.last)
        content = build_statement(property, term, last, load_owners([property], last)[property.pk], {})
    content.partners = [
        own
        for own in content.partners
        if (visible is None or own.partner in visible) and partner in (None, own.partner)
    ]
    if partner is not None and not content.partners:
        raise NotFoundError(_("That statement has no such partner."))
    return Edition(content, record, partner, property.time_zone)


def file_address(slug: str, period: str, format: str, **options: object) -> str:
    query = {"property": slug, "period": period, "format": format, **options}
    return f"{FILE_ADDRESS}?{urlencode({name: value for name, value in query.items() if value})}"


def _issue(slug: str, period: str, record: IssuedStatement | None, partner: int | None = None) -> dict[str, Any]:
    version = record.version if record else None
    files = {kind: file_address(slug, period, kind, partner=partner, issue=version) for kind in ("pdf", "xlsx")}
    if not record:
        return {"status": "provisional", **files}
    facts = {name: getattr(record, name) for name in ("version", "issued_at", "checks_failed", "reason")}
    return {"status": "withdrawn" if record.withdrawn_at else "issued", **facts, **files}


def owner_statement(property: Property, shown: Edition) -> OwnerStatement:
    day, freshness = report_day([property])
    figures = {name: getattr(shown.content, name) for name in StatementSummary.model_fields}
    issue = _issue(property.slug, shown.content.period, shown.record, shown.partner)
    return OwnerStatement(as_of=day, freshness=freshness, **figures, **issue)


@consistent
def statements(properties: list[Property], window: Window = Window()) -> Statements:
    day, freshness = report_day(properties)
    slugs = {property.pk: property.slug for property in properties}

    def newest_first(record: IssuedStatement) -> str:
        return f"{(dt.date.max - record.last_day).days:07d} {len(record.period)} {record.property_id:019d}"

    page, fields = page_of_list(list(standing(properties)), window, newest_first)
    rows = [
        ListedStatement(property=slug, period=each.period, **_issue(slug, each.period, each))
        for each in page
        for slug in [slugs[each.property_id]]
    ]
    return Statements(as_of=day, freshness=freshness, statements=rows, **fields)


@consistent
def altered_months(properties: list[Property]) -> list[str]:
    """A sentence for each closed month whose books no longer equal its frozen statement."""
    return [sentence for property in properties for sentence in _altered(property)]


def _altered(property: Property) -> Iterator[str]:
    closed = {month_term(month).label for month in property.closed_months.values_list("month", flat=True)}
    issued = {record.period: record for record in standing([property]) if not read_term(record.period).is_year}
    owners = load_owners([property], dt.date.max)[property.pk] if issued else None
    for period in sorted(closed | issued.keys()):
        facts = {"property": property.slug, "month": period}
        if period not in closed:
            yield _("%(property)s: %(month)s has a statement, and is no longer closed.") % facts
        elif owners is None or period not in issued:
            yield _("%(property)s: %(month)s is closed, and has no statement.") % facts
        else:
            was, term = frozen(issued[period]), read_term(period)
            now = build_statement(property, term, term.last, owners, {}, with_stays=False)
            now.partners = [own for own in now.partners if own.partner in {each.partner for each in was.partners}]
            books = _bookkeeping(now)
            if parts := [name for name, figures in _bookkeeping(was).items() if figures != books[name]]:
                message = _("%(property)s: the books of %(month)s differ from its statement in: %(parts)s.")
                yield message % (facts | {"parts": ", ".join(parts)})


def _bookkeeping(content: StatementContent) -> dict[str, object]:
    """What closing fixes. Names can be changed, and more is learned of stays."""
    categories = (*content.revenue_by_category, *content.expenses_by_category)
    return {
        _("balances"): (content.total, {own.account: own.balance for own in content.accounts if own.balance}),
        _("categories"): {own.category: own.amount for own in categories},
        _("partners' accounts"): [
            [getattr(own, name) for name in AccountMovements.model_fields] for own in content.partners
        ],
        _("transactions"): [line.model_dump(exclude={"accounts"}) for line in content.lines],
    }
