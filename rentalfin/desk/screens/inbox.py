"""The review queue: like items together, most money first, each with its choices."""

import datetime as dt
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Count, Min, Sum, TextField, Value
from django.db.models.fields.json import KT
from django.db.models.functions import Cast, Coalesce, NullIf
from django.http import Http404, HttpResponse
from django.utils.html import format_html_join
from django.utils.translation import gettext as _

from ledger.choices import TransactionStatus
from ledger.models import Category, Transaction
from ledger.money import ZERO
from rentalfin.desk import decisions
from rentalfin.desk.screens.base import Desk, action, page, url
from rentalfin.desk.screens.fields import read_money
from rentalfin.desk.screens.forms import ids_in, items_done
from rentalfin.reports import formats
from rentalfin.reports.base import consistent
from rentalfin.reports.evidence import readable
from rentalfin.reports.freshness import report_day
from reservations.amounts import PAYOUT_WINDOW
from reservations.models import Reservation, StayLink
from reservations.receivables import Receivable, receivables
from review.kinds import KINDS, describe
from review.models import ReviewItem, ReviewStatus, in_queue

GROUPS_ON_A_PAGE = 25
SHOWN_OF_A_GROUP = 5
MAX_IN_A_GROUP = 5000  # settled at once; the rest come next
SUGGESTIONS = 3


class Button(NamedTuple):
    choice: str
    label: object
    value: object = ""


def item_text(desk: Desk, item: ReviewItem) -> str:
    """With its money, dates and categories as the reader writes them."""
    facts = readable(item.evidence, desk.property_of[item.property_id].currency)
    if facts.get("category") in desk.category_named:
        facts["category"] = str(desk.category_named[facts["category"]])
    return describe(item.kind, facts | {"suggestions": ""})


class _Suggestions:
    """For the first items of a page's groups, in a fixed number of queries."""

    def __init__(self, desk: Desk, items: list[ReviewItem]) -> None:
        self._desk, self._items = desk, items

    def _of(self, *kinds: str) -> list[ReviewItem]:
        return [item for item in self._items if item.kind in kinds]

    @cached_property
    def _open_stays(self) -> list[Receivable]:
        properties = list(
            {self._desk.property_of[i.property_id] for i in self._of("unmatched_payout", "provisional_link")}
        )
        return receivables(properties, report_day(properties)[0])

    @cached_property
    def _links(self) -> list[StayLink]:
        credits = [item.transaction_id for item in self._of("provisional_link")]
        return list(StayLink.objects.filter(transaction__in=credits).select_related("reservation").order_by("pk"))

    @cached_property
    def _without_receipt(self) -> list[Transaction]:
        amounts = [sign * item.amount for item in self._of("receipt_alone") for sign in (1, -1)]
        rows = Transaction.objects.filter(
            property__among=self._desk.properties, amount__in=amounts, status=TransactionStatus.POSTED
        )
        return list(rows.exclude(receipts__discarded=False).order_by("-date")[:500])

    @cached_property
    def _stays(self) -> dict[int, Reservation]:
        pairs = [item.key.split(":") for item in self._of("possible_duplicate")]
        return Reservation.objects.in_bulk([int(pk) for pair in pairs for pk in pair])

    def stays_to_compare(self, item: ReviewItem) -> list[tuple[Reservation, Decimal]]:
        if item.kind == "possible_duplicate":
            return [(stay := self._stays[int(pk)], stay.net) for pk in item.key.split(":")]
        if item.kind == "provisional_link":
            return [
                (link.reservation, link.amount) for link in self._links if link.transaction_id == item.transaction_id
            ]
        return []

    def buttons(self, item: ReviewItem) -> list[Button]:
        offered = decisions.choices_for(item.kind).items()
        return [
            button
            for name, choice in offered
            for button in self._valued(name, item) or ([] if name in decisions.VALUES else [Button(name, choice.label)])
        ]

    def _valued(self, choice: str, item: ReviewItem) -> list[Button]:
        facts, currency = item.evidence, self._desk.property_of[item.property_id].currency
        if choice == "file":
            slugs = dict.fromkeys([*facts["suggestions"].replace(",", " ").split(), facts["category"]])
            return [
                Button(choice, self._desk.category_named[slug], self._desk.category_named[slug].pk) for slug in slugs
            ]
        if choice == "retain":
            amounts = dict.fromkeys(
                max(ZERO, Decimal(fact)) for fact in (facts["paid_amount"], facts["passed_amount"], 0)
            )
            return [
                Button(choice, _("%(amount)s was retained") % {"amount": formats.money(x, currency)}, formats.number(x))
                for x in amounts
            ]
        if choice == "before":
            return [Button(choice, _("All of it was"), formats.number(item.amount))]
        if choice == "link":
            day = dt.date.fromisoformat(facts["date"])
            own = [
                stay
                for stay in self._open_stays
                if stay.property_id == item.property_id
                and stay.position.held >= item.amount
                and abs(stay.check_in - day) <= PAYOUT_WINDOW * (4 if stay.position.held == item.amount else 1)
            ]
            own.sort(key=lambda stay: (stay.position.held != item.amount, abs(stay.check_in - day)))
            return [Button(choice, _("Link to %(stay)s") % {"stay": f"{s.code} {s.guest_name}"}, s.id) for s in own[:2]]
        if choice == "attach":
            same = [
                row
                for row in self._without_receipt
                if (row.property_id, abs(row.amount)) == (item.property_id, item.amount)
            ]
            return [
                Button(
                    choice,
                    _("Attach to %(text)s") % {"text": f"{formats.date(row.date)} {row.description[:60]}"},
                    row.pk,
                )
                for row in same[:SUGGESTIONS]
            ]
        return []


def _elsewhere(desk: Desk, item: ReviewItem) -> list[tuple[str, str]]:
    """Pages that settle it in other ways."""
    if item.kind in ("unsure_category", "unsure_credit"):
        return [(_("Always do this…"), url("new_rule", item=item.pk))]
    if item.kind in ("unread_note", "schedule_outdated"):
        return [(_("Correct the schedule"), url("correct_schedule", item.reservation_id))]
    if item.kind in ("unmatched_payout", "provisional_link", "link_outdated"):
        return [(_("Choose the stays…"), url("link_entry", item.transaction_id))]
    if item.kind == "receipt_alone":
        slug = desk.property_of[item.property_id].slug
        return [(_("Make an entry for it"), url("new_entry", property=slug, receipt=item.key))]
    return []


@page("queue/")
@consistent
def inbox(desk: Desk) -> HttpResponse:
    dismissed = desk.query("show") == "dismissed"
    items = in_queue(desk.properties, ReviewStatus.DISMISSED if dismissed else ReviewStatus.OPEN)
    kinds = [
        (kind, KINDS[kind].label, count)
        for kind, count in items.values_list("kind").annotate(n=Count("pk")).order_by("-n", "kind")
    ]
    if desk.query("kind"):
        items = items.filter(kind=desk.query("kind"))
    if desk.query("currency"):
        items = items.filter(property__currency=desk.query("currency"))
    if desk.query("doubt"):
        items = items.filter(kind__in=[kind for kind, about in KINDS.items() if about.moves_balance])
    likeness: Any = Cast("pk", TextField())
    if like := desk.query("like"):
        items = items.alias(like=KT("evidence__like")).filter(like=Value(like))
    elif not dismissed:
        likeness = Coalesce(NullIf(KT("evidence__like"), Value(""), output_field=TextField()), likeness)
    groups = items.values("kind", "property__currency", likeness=likeness).annotate(
        total=Sum("amount"), first=Min("pk"), ids=ArrayAgg("pk", order_by=("-amount", "pk"))
    )
    shown = desk.page_of(groups.order_by("-total", "first"), size=GROUPS_ON_A_PAGE)
    loaded = ReviewItem.objects.in_bulk([pk for group in shown for pk in group["ids"][:SHOWN_OF_A_GROUP]])
    suggest = _Suggestions(desk, [loaded[group["ids"][0]] for group in shown])
    for group in shown:
        lead, *_others = own = [loaded[pk] for pk in group["ids"][:SHOWN_OF_A_GROUP]]
        group.update(
            lead=lead,
            currency=group["property__currency"],
            count=len(group["ids"]),
            ids=",".join(map(str, group["ids"][:MAX_IN_A_GROUP])),
            items=[(item, item_text(desk, item), desk.property_of[item.property_id]) for item in own],
            stays=suggest.stays_to_compare(lead),
            buttons=[] if dismissed else suggest.buttons(lead),
            choices=decisions.choices_for(lead.kind),
            elsewhere=_elsewhere(desk, lead),
        )
        if lead.kind == "provisional_link" and group["count"] > 1:  # the other answers are each about one credit
            group.update(stays=[], elsewhere=[], buttons=[b for b in group["buttons"] if b.choice == "confirm"])
    options = format_html_join("", '<option value="{}">{}</option>', desk.categories.items())
    return desk.render(
        "inbox", _("Review queue"), kinds=kinds, page=shown, dismissed=dismissed, category_options=options
    )


@action("queue/settle/")
def settle(desk: Desk) -> HttpResponse:
    ids = ids_in(desk.posted("items"))
    if not (items := list(desk.scope.of(ReviewItem).filter(pk__in=ids[:MAX_IN_A_GROUP]).select_related("property"))):
        raise Http404
    choice, _colon, text = desk.posted("choice").partition(":")
    text, wanted = text or desk.posted("value"), decisions.VALUES.get(choice)
    value: Any = None
    if wanted is Category:
        value = next((category for pk, category in desk.categories.items() if str(pk) == text), None)
    elif wanted is Decimal:
        value = read_money(text)
    elif wanted:
        value = next(iter(ids_in(text)), None)
    return items_done(desk, decisions.decide(items, choice, value, user=desk.user), len(items))


@action("queue/<int:pk>/reopen/")
def reopen(desk: Desk, pk: int) -> HttpResponse:
    decisions.reopen(desk.get(ReviewItem, pk), desk.user)
    return desk.done(_("It is back in the queue, if its cause is still there."))
