from typing import Any

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from ledger.models import Account, Category, Property, Transaction
from ledger.models.base import History, MoneyField, Scoped
from ledger.models.guards import never_deleted
from reservations.models import Reservation
from review.findings.terms import PAYOUT_DAYS, CommissionBase
from review.kinds import KINDS, QUEUE_KINDS, describe


class ReviewStatus(models.TextChoices):
    OPEN = "open", _("Open")
    GONE = "gone", _("Its cause is gone")
    DISMISSED = "dismissed", _("Dismissed")


class ReviewItem(Scoped):
    property_path = "property"

    property = models.ForeignKey(
        Property, models.PROTECT, related_name="review_items", verbose_name=_("property"), db_index=False
    )
    kind = models.CharField(_("kind"), max_length=40)
    key = models.CharField(_("key"), max_length=200)
    status = models.CharField(_("status"), max_length=20, choices=ReviewStatus)
    amount = MoneyField(_("at stake"))
    evidence = models.JSONField(_("evidence"))
    disputed = models.BooleanField(_("disputed"), default=False)
    recovered = MoneyField(_("recovered"), default=0)
    transaction = models.ForeignKey(
        Transaction, models.PROTECT, null=True, related_name="review_items", verbose_name=_("transaction")
    )
    reservation = models.ForeignKey(
        Reservation, models.PROTECT, null=True, related_name="review_items", verbose_name=_("reservation")
    )
    history = History()

    class Meta:
        verbose_name = _("review item")
        verbose_name_plural = _("review items")
        constraints = [models.UniqueConstraint(fields=["property", "kind", "key"], name="one_item_per_cause")]
        indexes = [models.Index(fields=["property", "kind"], condition=models.Q(status="open"), name="open_items")]
        triggers = never_deleted()

    def __str__(self) -> str:
        return str(KINDS[self.kind].label)

    def text(self) -> str:
        return describe(self.kind, self.evidence)


def in_queue(properties: Any, status: str = ReviewStatus.OPEN) -> models.QuerySet[ReviewItem]:
    return ReviewItem.objects.filter(property__among=properties, status=status, kind__in=QUEUE_KINDS)


class Contract(Scoped):
    """The terms agreed with the manager, for stays booked from a day on."""

    property_path = "property"

    property = models.ForeignKey(Property, models.PROTECT, related_name="contracts", db_index=False)
    starts_on = models.DateField(_("for bookings from"))
    commission_rate = models.DecimalField(_("commission rate"), max_digits=7, decimal_places=6, null=True)
    base = models.CharField(_("the commission applies to"), max_length=20, choices=CommissionBase, default="gross")
    payout_days = models.PositiveSmallIntegerField(_("days after checkout to pay out"), default=PAYOUT_DAYS)
    history = History()

    class Meta:
        verbose_name = _("contract terms")
        verbose_name_plural = _("contract terms")
        constraints = [models.UniqueConstraint(fields=["property", "starts_on"], name="one_contract_per_day")]


class Sighting(Scoped):
    """A stay that a calendar or a channel's export shows. It is evidence, and adds to no figure."""

    property_path = "property"

    property = models.ForeignKey(Property, models.PROTECT, related_name="sightings")
    channel = models.TextField(_("channel"), blank=True)
    key = models.TextField()
    code = models.TextField(_("code"), blank=True)
    guest_name = models.TextField(_("guest"), blank=True)
    check_in = models.DateField(_("check-in"))
    check_out = models.DateField(_("checkout"))
    net = MoneyField(_("net"), null=True)
    history = History()

    class Meta:
        verbose_name = _("stay seen elsewhere")
        verbose_name_plural = _("stays seen elsewhere")


class Verdict(models.TextChoices):
    MATCH = "match", _("Matched")
    UNMATCH = "unmatch", _("Unmatched")
    ACCEPT = "accept", _("Accepted")


class MatchDecision(Scoped):
    """A person's word on lines of a reconciliation. The file's lines are named by content, so it outlives the file."""

    property_path = "property"

    property = models.ForeignKey(Property, models.PROTECT, related_name="match_decisions")
    verdict = models.CharField(_("decision"), max_length=10, choices=Verdict)
    report_keys = models.JSONField()
    book_keys = models.JSONField()
    difference = MoneyField(_("difference"))
    note = models.TextField(_("note"), blank=True)
    is_active = models.BooleanField(_("active"), default=True)
    history = History()

    class Meta:
        verbose_name = _("reconciliation decision")
        verbose_name_plural = _("reconciliation decisions")


class DraftStatus(models.TextChoices):
    PREVIEWED = "previewed", _("Previewed")
    AWAITING_APPROVAL = "awaiting_approval", _("Awaiting approval")
    POSTED = "posted", _("Posted")
    REJECTED = "rejected", _("Rejected")


class DraftAction(models.TextChoices):
    ENTER = "enter", _("New entry")
    CORRECT = "correct", _("Correction")
    VOID = "void", _("Void it")


class Draft(Scoped):
    """An entry as it was previewed. Only its author can confirm it, unchanged, once, before it expires."""

    property_path = "property"

    property = models.ForeignKey(Property, models.PROTECT, related_name="drafts")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    agent = models.TextField(blank=True)
    account = models.ForeignKey(Account, models.PROTECT, related_name="+", db_index=False)
    category = models.ForeignKey(Category, models.PROTECT, related_name="+", db_index=False)
    date = models.DateField()
    amount = MoneyField()
    description = models.TextField()
    reason = models.TextField()
    status = models.CharField(max_length=20, choices=DraftStatus, default=DraftStatus.PREVIEWED)
    expires_at = models.DateTimeField()
    action = models.CharField(max_length=10, choices=DraftAction, default=DraftAction.ENTER)
    # Signed amounts by id, where there are several, as in a transaction.
    by_category = models.JSONField(null=True)
    by_payer = models.JSONField(null=True)
    receipts = models.JSONField(default=list)  # (document id, name) pairs
    target = models.ForeignKey(Transaction, models.PROTECT, null=True, related_name="+", db_index=False)
    target_version = models.BigIntegerField(null=True)  # its last history row, when it was previewed
    transaction = models.OneToOneField(Transaction, models.PROTECT, null=True, related_name="draft")
    history = History()

    class Meta:
        verbose_name = _("draft")
        verbose_name_plural = _("drafts")

    def __str__(self) -> str:
        return f"{self.date} {self.description}"
