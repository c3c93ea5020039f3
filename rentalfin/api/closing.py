"""Partners' accounts, settling up and statements."""

from typing import Any, Literal

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from ninja import Field, Query

from ledger.errors import RentalfinError
from ledger.models import Property
from ledger.months import add_months
from rentalfin.api.base import api, operation, unknown_parameters
from rentalfin.api.queries import AsOf, OfProperty, Paging, Text
from rentalfin.closing import accounts, issued, settling
from rentalfin.closing.checklist import closed_through
from rentalfin.closing.files import Format, statement_file
from rentalfin.closing.periods import month_term, read_term
from rentalfin.reports.freshness import report_day


class PartnerAccountQuery(AsOf):
    period: Text | None = Field(None, description="A month (2026-09) or a year (2026). Default: this year.")


class StatementListQuery(Paging, OfProperty):
    pass


class StatementQuery(OfProperty):
    period: Text | None = Field(None, description="2026-09 or 2026. Default: the last closed month, else last month.")
    partner: int | None = Field(None, ge=0, le=2**53, description="A partner's id for theirs, or 0 for the property's.")
    issue: int | None = Field(None, ge=1, le=9999, description="The version of one that was issued more than once.")


class StatementFileQuery(StatementQuery):
    format: Format = "pdf"
    language: Literal["en", "pt-br"] | None = None


@operation("partner_accounts")
def get_partner_accounts(request: Any, query: Query[PartnerAccountQuery]) -> accounts.PartnerAccounts:
    """Each partner's running account: share of the result, contributions, payouts, personal expenses and repayments.

    A property's partners' closing balances sum to its accounting balance. A partner is shown only their own account.
    """
    scope = request.auth.scope
    term = None if query.period is None else read_term(query.period)
    return accounts.partner_accounts(
        scope.properties(query.property), query.as_of, term=term, visible=accounts.visible_to(scope)
    )


@operation("settle_up")
def get_settle_up(request: Any, query: Query[AsOf]) -> settling.SettleUp:
    """What each partner is owed, and a proposal for the next distribution.

    For what a partner can be paid now, give `repayment` and `payout`, never their balance. It is a proposal: nothing
    is paid or posted. A partner is shown only their own line.
    """
    scope = request.auth.scope
    return settling.settle_up(scope.properties(query.property), query.as_of, visible=accounts.visible_to(scope))


@operation("statements")
def get_statements(request: Any, query: Query[StatementListQuery]) -> issued.Statements:
    """The statements that closing has issued, newest first, with the addresses of their PDF and XLSX files."""
    return issued.statements(request.auth.scope.properties(query.property), query.window())


@operation("statement")
def get_statement(request: Any, query: Query[StatementQuery]) -> issued.OwnerStatement:
    """One property's statement for a month or a year, or one partner's.

    A closed period's is given as it was issued. Any other is `provisional`, and may still change: say so. Its files
    also list every transaction.
    """
    return issued.owner_statement(*_edition(request, query))


# Not JSON, and so no report and no tool.
@api.get("/statement/file", url_name="statement_file", include_in_schema=False)
def get_statement_file(request: Any, query: Query[StatementFileQuery]) -> HttpResponse:
    if refusal := unknown_parameters(request, query):
        return refusal
    name, content, media_type = statement_file(_edition(request, query)[1], query.format, query.language)
    headers = {"Content-Disposition": content_disposition_header(True, name), "Cache-Control": "private, no-store"}
    return HttpResponse(content, content_type=media_type, headers=headers)


def _edition(request: Any, query: StatementQuery) -> tuple[Property, issued.Edition]:
    scope = request.auth.scope
    if len(properties := scope.properties(query.property)) != 1:
        raise RentalfinError(
            _("Say which property: %(slugs)s.") % {"slugs": ", ".join(p.slug for p in properties[:20])}
        )
    (property,) = properties
    if query.period is None:
        term = month_term(closed_through(properties).get(property.pk) or add_months(report_day(properties)[0], -1))
    else:
        term = read_term(query.period)
    visible = accounts.visible_to(scope)
    return property, issued.edition(property, term, partner=query.partner or None, version=query.issue, visible=visible)
