"""Findings, what a person decides about them, and the query to the manager."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from django.conf import settings
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.utils import translation
from django.utils.text import slugify
from django.utils.translation import gettext as _

from ledger.errors import refuse_unless
from ledger.models import Transaction
from rentalfin.desk import checking
from rentalfin.desk.screens import history
from rentalfin.desk.screens.base import Desk, action, download, page
from rentalfin.desk.screens.fields import read_money
from rentalfin.desk.screens.forms import ids_in, items_done
from rentalfin.reports import findings as report
from rentalfin.reports.base import consistent
from rentalfin.reports.evidence import last_decisions, readable
from rentalfin.reports.freshness import report_day
from rentalfin.reports.letter import query_letter
from review.findings.stake import lines_of
from review.findings.texts import FINDING_KINDS
from review.kinds import KINDS, QUEUE_KINDS, describe
from review.models import Contract, ReviewItem
from review.queue import ItemRow
from review.standing import Standing, standing

MAX_SELECTED = 200
LINES_IN_A_LIST = 4
_TONES = {Standing.OPEN: "warning", Standing.DISPUTED: "error", Standing.RECOVERED: "success"}


@page("findings/")
@consistent
def findings(desk: Desk) -> HttpResponse:
    if desk.query("item"):
        return _one_finding(desk, desk.get(ReviewItem, desk.query("item")))
    tabs = {
        "open": _("Unsettled"),
        "disputed": _("In dispute"),
        "recovered": _("Money recovered"),
        "accepted": _("Accepted as they are"),
        "closed": _("Closed by themselves"),
        "all": _("Everything"),
    }
    status, properties = desk.query("status") if desk.query("status") in tabs else "open", desk.properties_in_currency
    items = report.stored_findings(properties, with_ended=status != "open")
    matching = [item for item in items if report.is_shown(item, status)]
    kinds = Counter(item.kind for item in matching).most_common()
    shown = desk.page_of(sorted((x for x in matching if desk.query("kind") in ("", x.kind)), key=report.largest_first))
    rated = Contract.objects.filter(property__among=properties).exclude(commission_rate=None)
    checked = set(rated.values_list("property", flat=True))
    return desk.render(
        "findings",
        _("Findings"),
        totals=report.finding_totals(items, properties),
        warnings=report_day(properties)[1].warnings,
        unchecked=[property for property in properties if property.pk not in checked],
        tabs=tabs.items(),
        status=status,
        kinds=[(kind, KINDS[kind].label, count) for kind, count in kinds],
        page=shown,
        **_cards(desk, list(shown), LINES_IN_A_LIST),
    )


def _one_finding(desk: Desk, record: ReviewItem) -> HttpResponse:
    item = ItemRow._make(getattr(record, name) for name in ItemRow._fields)
    if item.kind not in FINDING_KINDS:
        return desk.render("finding", _("Findings"))
    return desk.render("finding", record, history=history.of_record(desk, record), **_cards(desk, [item], None))


def _cards(desk: Desk, items: list[ItemRow], most_lines: int | None) -> dict[str, Any]:
    lines = Transaction.objects.in_bulk({pk for item in items for pk in lines_of(item)[:most_lines]})
    last_word = last_decisions(item.id for item in items if standing(item) != Standing.OPEN)
    cards = []
    for item in items:
        property, state, own = desk.property_of[item.property_id], standing(item), lines_of(item)
        cards.append(
            {
                "item": item,
                "title": KINDS[item.kind].label,
                "property": property,
                "standing": state,
                "tone": _TONES.get(state, ""),
                "amount": item.recovered if state == Standing.RECOVERED else item.amount,
                "text": describe(item.kind, readable(item.evidence, property.currency)),
                "arithmetic": report.arithmetic(item),
                "lines": [lines[pk] for pk in own[:most_lines]],
                "more_lines": len(own) - len(own[:most_lines]),
                "last_word": last_word.get(item.id),
                "in_queue": item.kind in QUEUE_KINDS and checking.can_rule("accept", item),
            }
        )
    can = {name: any(checking.can_rule(name, item) for item in items) for name in checking.RULINGS}
    return {"cards": cards, "can": can, "max_note": checking.MAX_NOTE}


def _selected(desk: Desk, values: Sequence[str]) -> list[ReviewItem]:
    ids = ids_in(",".join(values))
    refuse_unless(len(ids) <= MAX_SELECTED, _("Select up to %(limit)s at a time.") % {"limit": MAX_SELECTED})
    items = list(desk.scope.of(ReviewItem).filter(pk__in=ids).order_by("property", "-amount", "pk"))
    if len(items) < len(set(ids)):
        raise Http404
    return items


@action("findings/decide/")
def rule_on(desk: Desk) -> HttpResponse:
    items, choice = _selected(desk, desk.request.POST.getlist("items")), desk.posted("choice")
    refuse_unless(items, _("Select at least one finding."))
    if choice == "query":
        return redirect(desk.url("query_letter", items=",".join(str(item.pk) for item in items)))
    amount = read_money(desk.posted("amount")) if choice == "recover" and desk.posted("amount") else None
    act, count = checking.rule_on(items, choice, user=desk.user, note=desk.posted("note"), amount=amount)
    return items_done(desk, act, count)


@page("findings/query/", name="query_letter")
def letters(desk: Desk) -> HttpResponse:
    """One for each property, since each may have its own manager."""
    items = [item for item in _selected(desk, [desk.request.GET.get("items", "")]) if item.kind in FINDING_KINDS]
    by_property = [(desk.property_of[pk], list(own)) for pk, own in groupby(items, lambda item: item.property_id)]
    languages = dict(settings.LANGUAGES)
    if (language := desk.query("language")) not in languages:
        local = by_property[0][0].locale if by_property else translation.get_language()
        language = "pt-br" if local.startswith("pt") else "en"
    written = [
        (property, ",".join(str(x.pk) for x in own), query_letter(property, own, language, desk.user.get_full_name()))
        for property, own in by_property
    ]
    if desk.query("download") and len(written) == 1:
        with translation.override(language):
            name = slugify(_("Query about %(property)s") % {"property": written[0][0]})[:100]
        return download(written[0][2].encode(), f"{name}.txt", "text/plain; charset=utf-8")
    return desk.render(
        "query_letter",
        _("Query to the manager"),
        letters=written,
        language=language,
        languages=languages.items(),
        undisputed=[item.pk for item in items if checking.can_rule("dispute", item)],
    )
