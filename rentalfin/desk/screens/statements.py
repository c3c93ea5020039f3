"""The statements that were issued, and provisional ones."""

from collections import defaultdict

from django.conf import settings
from django.http import HttpResponse
from django.utils.translation import gettext as _

from ledger.errors import RentalfinError
from ledger.models import Property
from ledger.months import add_months
from rentalfin.closing.accounts import partner_names
from rentalfin.closing.checklist import Check, checks_text
from rentalfin.closing.issued import FILE_ADDRESS, file_address
from rentalfin.closing.mail import ask_to_send
from rentalfin.closing.periods import month_term, read_term, year_term
from rentalfin.desk.screens.base import Desk, action, page
from rentalfin.models import Delivery, IssuedStatement
from rentalfin.reports.base import consistent
from rentalfin.reports.freshness import local_today


@page("statements/")
@consistent
def statements(desk: Desk) -> HttpResponse:
    records = desk.scope.of(IssuedStatement).filter(property__among=desk.properties).select_related("user")
    shown = desk.page_of(records.order_by("-last_day", "period", "property__slug", "-version"), size=30)
    names = partner_names(desk.properties)
    sent: dict[int, dict[int, Delivery]] = defaultdict(dict)
    for delivery in Delivery.objects.filter(statement__in=[record.pk for record in shown]).order_by("pk"):
        sent[delivery.statement_id][delivery.partner_id] = delivery
    rows = []
    for record in shown:
        property = desk.property_of[record.property_id]
        readers = [(None, _("The property's")), *((pk, names[property.pk].get(pk, "")) for pk in record.partner_ids)]
        files = [
            (
                name,
                sent[record.pk].get(pk or 0),
                *(
                    file_address(property.slug, record.period, x, partner=pk, issue=record.version)
                    for x in ("pdf", "xlsx")
                ),
            )
            for pk, name in readers
        ]
        failed = checks_text(list(map(Check, record.checks_failed)))
        rows.append((record, str(read_term(record.period)), property, failed, files))
    context = {}
    if len(desk.properties) == 1:
        today = local_today(desk.properties[0])
        months = [month_term(add_months(today, -back)) for back in range(24)]
        terms = [*months[:2], *(year_term(today.year - back) for back in range(3)), *months[2:]]
        context = {"terms": terms, "partners": list(names[desk.properties[0].pk].items())}
    return desk.render(
        "statements",
        _("Statements"),
        page=shown,
        rows=rows,
        address=FILE_ADDRESS,
        languages=settings.LANGUAGES,
        can_email=bool(settings.EMAIL_HOST),
        **context,
    )


@action("properties/<int:pk>/send/")
def send_statement(desk: Desk, pk: int) -> HttpResponse:
    records = desk.get(Property, pk).statements.filter(period=desk.posted("period"), withdrawn_at=None)
    if not (count := ask_to_send(records)):
        raise RentalfinError(_("No partner in that statement has an e-mail address."))
    return desk.done(_("E-mails on their way: %(messages)s.") % {"messages": count})
