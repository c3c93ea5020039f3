from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from ledger.models import Batch, Echo, Posting, Property, Rule, Transaction
from rentalfin.desk.base import (
    ButtonScreen,
    CategoryFilter,
    PropertyFilter,
    Rows,
    Screen,
    ScreenWithHistory,
    money_column,
    site,
)
from rentalfin.desk.decisions import CHOICES, decide
from rentalfin.desk.tokens import TokenScreen
from rentalfin.reports.freshness import report_day
from rentalfin.reports.stays import stay_lines
from rentalfin.sync.plan import COUNT_LABELS
from reservations.models import Alias, GuestPayment, ModelCall, Reservation, StayLink
from reservations.receivables import as_of
from review.models import ReviewItem, ReviewStatus

__all__ = ["TokenScreen", "site"]


class PostingRows(Rows):
    model = Posting
    fields = ["date", "account", "category", "amount", "batch"]
    ordering = ["pk"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Posting]:
        return Posting.objects.select_related("account", "category", "batch").order_by("pk")


class EchoRows(Rows):
    model = Echo
    fields = ["statement_month", "date", "description", "amount"]


class LinkRows(Rows):
    model = StayLink
    fields = ["reservation", "transaction", "amount", "method"]
    ordering = ["date"]


class PaymentRows(Rows):
    model = GuestPayment
    fields = ["date", "amount", "estimated"]
    ordering = ["date"]


class AliasRows(Rows):
    model = Alias
    fields = ["kind", "value"]


@admin.register(Transaction, site=site)
class TransactionScreen(ScreenWithHistory):
    list_display = ["date", "description", "property", "category", "confidence", "status", "signed_amount"]
    list_display_links = ["date", "description"]
    list_select_related = ["property", "category"]
    list_filter = [PropertyFilter, CategoryFilter, "confidence", "status"]
    search_fields = ["description"]
    ordering = ["-date", "-pk"]
    fields = [
        "property",
        "date",
        "description",
        "signed_amount",
        "status",
        "category",
        "confidence",
        "rule",
        "batch",
    ]
    inlines = [PostingRows, LinkRows, EchoRows]

    signed_amount = money_column("amount", _("amount"))


@admin.register(Reservation, site=site)
class ReservationScreen(ScreenWithHistory):
    list_display = ["code", "guest_name", "property", "check_in", "check_out", "standing", "net_value"]
    list_display_links = ["code", "guest_name"]
    list_select_related = ["property"]
    list_filter = [PropertyFilter, "status"]
    search_fields = ["code", "guest_name"]
    ordering = ["-check_in", "-pk"]
    fields = [
        *("property", "code", "guest_name", "standing", "check_in", "check_out", "booked_on", "channel"),
        *("gross_value", "commission_value", "net_value", "note", "position"),
    ]
    inlines = [PaymentRows, LinkRows, AliasRows]

    gross_value = money_column("gross", _("gross"))
    commission_value = money_column("commission", _("commission"))
    net_value = money_column("net", _("net"))

    @admin.display(description=_("status"), ordering="status")
    def standing(self, stay: Reservation) -> Any:
        if stay.missing_since:
            return _("Missing from the PMS")
        return _("Possible duplicate") if stay.duplicate_of_id else stay.get_status_display()

    @admin.display(description=_("installments"))
    def position(self, stay: Reservation) -> str:
        day = max(report_day([stay.property])[0], stay.booked_on)
        (line,) = stay_lines(list(as_of(Reservation.objects.filter(pk=stay.pk), day)), [stay.property], day)
        return render_to_string("desk/position.html", {"stay": line})


@admin.register(ReviewItem, site=site)
class ReviewScreen(ButtonScreen, ScreenWithHistory):
    list_display = ["title", "what", "property", "status", "at_stake", "buttons"]
    list_select_related = ["property"]
    list_filter = [PropertyFilter, "status"]
    ordering = ["-amount", "pk"]
    fields = ["property", "what", "at_stake", "status", "transaction", "reservation"]

    at_stake = money_column("amount", _("at stake"))

    def choices(self, record: ReviewItem) -> dict[str, Any]:
        offered = CHOICES.get(record.kind, {}) if record.status == ReviewStatus.OPEN else {}
        return {name: choice.label for name, choice in offered.items()}

    def choose(self, request: Any, record: ReviewItem, choice: str) -> None:
        decide(item=record, choice=choice, user=request.user)

    @admin.display(description=_("kind"), ordering="kind")
    def title(self, item: ReviewItem) -> str:
        return str(item)

    @admin.display(description=_("what"))
    def what(self, item: ReviewItem) -> str:
        return item.text()


@admin.register(Batch, site=site)
class RunScreen(Screen):
    list_display = ["started_at", "of_property", "reason", "status", "changes", "error"]
    list_select_related = ["source__property"]
    list_filter = [PropertyFilter, "status"]
    ordering = ["-pk"]
    fields = [
        "of_property",
        "kind",
        "reason",
        "user",
        "started_at",
        "finished_at",
        "status",
        "changes",
        "error",
    ]

    @admin.display(description=_("property"))
    def of_property(self, batch: Batch) -> str:
        return str(batch.source.property)

    @admin.display(description=_("changes"))
    def changes(self, batch: Batch) -> str:
        return ", ".join(
            f"{label}: {batch.counts[name]}" for name, label in COUNT_LABELS.items() if name in batch.counts
        )


@admin.register(ModelCall, site=site)
class ModelCallScreen(Screen):
    list_display = ["made_at", "model", "outcome", "reason", "input_tokens", "output_tokens", "seconds"]
    list_filter = ["outcome"]
    ordering = ["-pk"]
    fields = [*list_display, "served_by", "prompt_version", "answer"]


@admin.register(Property, site=site)
class PropertyScreen(ScreenWithHistory):
    list_display = fields = ["name", "slug", "currency", "locale", "time_zone", "start_date"]
    ordering = ["name", "pk"]


@admin.register(Rule, site=site)
class RuleScreen(ScreenWithHistory):
    list_display = fields = ["position", "direction", "category", "phrases", "confidence", "learned", "is_active"]
    list_select_related = ["category"]
    list_filter = [CategoryFilter, "direction", "learned"]
    search_fields = ["phrases"]
    ordering = ["position", "pk"]
