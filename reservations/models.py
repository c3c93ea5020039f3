from django.db import models
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from ledger.models import Property, Source, Transaction, Workspace
from ledger.models.base import Derived, History, MoneyField, Scoped
from ledger.models.guards import append_only, derived_guards, never_deleted
from ledger.models.search import searched_text
from reservations.choices import AliasKind, CallOutcome, CallPurpose, LinkMethod, ScheduleSource, StayStatus
from reservations.settled import settling


class Reservation(Scoped):
    """One stay, whatever ids and codes its source has given it."""

    property_path = "property"

    property = models.ForeignKey(
        Property, models.PROTECT, related_name="reservations", verbose_name=_("property"), db_index=False
    )
    source = models.ForeignKey(
        Source, models.PROTECT, related_name="reservations", verbose_name=_("source"), db_index=False
    )
    external_id = models.TextField(_("first id at the source"))
    code = models.TextField(_("code"), blank=True)
    guest_name = models.TextField(_("guest"), blank=True)
    searched = searched_text("code", "guest_name")
    status = models.CharField(_("status"), max_length=20, choices=StayStatus)
    check_in = models.DateField(_("check-in"))
    check_out = models.DateField(_("checkout"))
    gross = MoneyField(_("gross"), null=True)
    commission = MoneyField(_("commission"), null=True)
    net = MoneyField(_("net"))
    channel = models.TextField(_("channel"), blank=True)
    note = models.TextField(_("payment note"), blank=True)
    stated_schedule = models.JSONField(_("schedule at the source"), default=list)  # [amount, due date] pairs
    booked_on = models.DateField(_("booked on"))
    # Empty for a stay that was already cancelled when first seen.
    cancelled_on = models.DateField(_("cancelled on"), null=True)

    payments_reported = models.BooleanField(_("the source reports guest payments"), default=True)
    listed = models.BooleanField(_("in the source's last list"), default=True)
    missing_since = models.DateField(_("missing since"), null=True)
    settled_before_start = models.BooleanField(_("settled before the books start"), default=False)
    duplicate_of = models.ForeignKey(
        "self",
        models.PROTECT,
        null=True,
        related_name="duplicates",
        verbose_name=_("counted as"),
        db_index=False,
    )

    # What the source said after checkout, where it differs. The fields above keep their values.
    later_check_in = models.DateField(_("check-in stated later"), null=True)
    later_check_out = models.DateField(_("checkout stated later"), null=True)
    later_net = MoneyField(_("net stated later"), null=True)

    # A person's decisions.
    retained = MoneyField(_("retained on cancellation"), null=True)
    merged_into = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="+", verbose_name=_("merged into"), db_index=False
    )
    confirmed_distinct = models.BooleanField(_("confirmed not to be a duplicate"), default=False)
    history = History()

    class Meta:
        verbose_name = _("reservation")
        verbose_name_plural = _("reservations")
        indexes = [
            models.Index(fields=["property", "check_in"], name="reservation_by_arrival"),
            models.Index(fields=["property", "check_out"], name="reservation_by_departure"),
            models.Index(fields=["check_in"], name="reservation_of_any_property"),
            models.Index(
                fields=["duplicate_of"],
                condition=Q(duplicate_of__isnull=False),
                name="reservation_duplicates",
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["source", "external_id"], name="one_stay_per_id"),
            models.CheckConstraint(condition=Q(check_out__gte=F("check_in")), name="leaves_after_arriving"),
            models.CheckConstraint(condition=Q(net__gte=0), name="net_not_negative"),
        ]
        triggers = [*never_deleted(), *settling("id", "insert", "update")]

    def __str__(self) -> str:
        return f"{self.code} {self.guest_name}".strip() or self.external_id


class Settled(Derived):
    """It holds no figure: it only spares a balance from reading the stays that can add nothing to it."""

    property_path = "property"

    # The stay has the foreign key constraints.
    reservation = models.OneToOneField(
        Reservation, models.PROTECT, primary_key=True, related_name="+", db_constraint=False
    )
    property = models.ForeignKey(Property, models.PROTECT, related_name="+", db_constraint=False, db_index=False)
    since = models.DateField()  # the last possible day, while something is still to come

    class Meta:
        indexes = [models.Index(fields=["property", "since"], name="settled_since")]
        triggers = derived_guards()


class Alias(Scoped):
    """Another id or code by which a stay has been known."""

    property_path = "reservation__property"

    reservation = models.ForeignKey(Reservation, models.PROTECT, related_name="aliases")
    kind = models.CharField(_("kind"), max_length=10, choices=AliasKind)
    value = models.TextField(_("value"))
    history = History()

    class Meta:
        verbose_name = _("alias")
        verbose_name_plural = _("aliases")

    def __str__(self) -> str:
        return self.value


class Installment(Scoped):
    """A part of the net and its due date. Whether it is paid follows from the payments."""

    property_path = "reservation__property"

    reservation = models.ForeignKey(Reservation, models.PROTECT, related_name="installments", db_index=False)
    number = models.PositiveSmallIntegerField(_("number"))
    amount = MoneyField(_("amount"))
    due_date = models.DateField(_("due"), null=True)
    source = models.CharField(_("source"), max_length=10, choices=ScheduleSource)
    history = History()

    class Meta:
        verbose_name = _("installment")
        verbose_name_plural = _("installments")
        constraints = [
            models.UniqueConstraint(fields=["reservation", "number"], name="installment_numbered_once"),
            models.CheckConstraint(condition=Q(amount__gt=0), name="installment_above_zero"),
        ]

    def __str__(self) -> str:
        return str(self.number)


class GuestPayment(Scoped):
    """Money from the guest, in the owner's net terms. Negative when the paid total fell."""

    property_path = "reservation__property"

    reservation = models.ForeignKey(Reservation, models.PROTECT, related_name="payments")
    date = models.DateField(_("date"))
    amount = MoneyField(_("amount"))
    estimated = models.BooleanField(_("date is estimated"))
    by_person = models.BooleanField(_("recorded by a person"), default=False)
    carried = models.BooleanField(_("paid to an earlier manager"), default=False)
    history = History()

    class Meta:
        verbose_name = _("guest payment")
        verbose_name_plural = _("guest payments")

    def __str__(self) -> str:
        return f"{self.date} {self.amount}"


class StayLink(Scoped):
    """The part of a transaction that belongs to a stay: positive when passed on, negative when taken back."""

    property_path = "reservation__property"

    reservation = models.ForeignKey(Reservation, models.PROTECT, related_name="links", verbose_name=_("reservation"))
    transaction = models.ForeignKey(Transaction, models.PROTECT, related_name="links", verbose_name=_("transaction"))
    date = models.DateField(_("date"))  # the transaction's, so that balances need no join
    amount = MoneyField(_("amount"))
    undone = MoneyField(_("credits undone"), default=0)  # by a deduction, judged when it was first seen
    method = models.CharField(_("linked by"), max_length=20, choices=LinkMethod)
    history = History()

    class Meta:
        verbose_name = _("link to a stay")
        verbose_name_plural = _("links to stays")
        triggers = settling("reservation_id", "insert", "update", "delete")

    def __str__(self) -> str:
        return f"{self.date} {self.amount}"


class ModelCall(Scoped):
    """One request to a language model. An accepted answer about a payment note serves every stay with that note."""

    workspace = models.ForeignKey(Workspace, models.PROTECT, related_name="+", db_index=False)
    note_digest = models.CharField(max_length=32)
    made_at = models.DateTimeField(_("made at"), auto_now_add=True)
    model = models.TextField(_("model"))
    served_by = models.TextField(_("model that answered"), blank=True)
    prompt_version = models.TextField(_("prompt version"))
    outcome = models.CharField(_("outcome"), max_length=10, choices=CallOutcome)
    reason = models.TextField(_("reason"), blank=True)
    answer = models.JSONField(_("answer"), null=True)
    input_tokens = models.PositiveIntegerField(_("input tokens"))
    output_tokens = models.PositiveIntegerField(_("output tokens"))
    seconds = models.FloatField(_("seconds"))
    purpose = models.CharField(_("purpose"), max_length=10, choices=CallPurpose, default=CallPurpose.NOTE)
    cost = models.DecimalField(_("cost"), max_digits=14, decimal_places=8, default=0)  # in US dollars
    settles_note = models.BooleanField(default=False)  # this model and prompt are not asked about the note again

    class Meta:
        verbose_name = _("model call")
        verbose_name_plural = _("model calls")
        indexes = [
            models.Index(fields=["workspace", "note_digest"], name="model_call_by_note"),
            models.Index(fields=["workspace", "made_at"], name="model_call_by_time"),
        ]
        triggers = append_only()

    def __str__(self) -> str:
        return f"{self.model} {self.pk}"
