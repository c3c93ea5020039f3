from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from ledger.choices import Confidence, TransactionStatus
from ledger.models.base import History, MoneyField, Scoped, batch_pointer
from ledger.models.chart import Account, Category, Rule
from ledger.models.guards import closing_guards, posting_guards, transaction_guards
from ledger.models.search import searched_text
from ledger.models.sources import Source
from ledger.models.tenancy import Property


class Transaction(Scoped):
    """One movement of money, as it stands now. Its postings hold how it got there."""

    property_path = "property"

    property = models.ForeignKey(
        Property, models.PROTECT, related_name="transactions", verbose_name=_("property"), db_index=False
    )
    source = models.ForeignKey(
        Source, models.PROTECT, related_name="transactions", verbose_name=_("source"), db_index=False
    )
    batch = batch_pointer()
    status = models.CharField(_("status"), max_length=20, choices=TransactionStatus)
    date = models.DateField(_("date"))
    amount = MoneyField(_("amount"), help_text=_("Credits are positive and debits negative."))
    description = models.TextField(_("description"), blank=True)
    searched = searched_text("description")  # early in the row, where a scan reaches it sooner
    category = models.ForeignKey(
        Category, models.PROTECT, related_name="transactions", verbose_name=_("category"), db_index=False
    )
    rule = models.ForeignKey(
        Rule, models.PROTECT, null=True, related_name="transactions", verbose_name=_("rule"), db_index=False
    )
    confidence = models.CharField(_("confidence"), max_length=10, choices=Confidence)
    deposit_released = MoneyField(_("security deposit released"), null=True)
    # Signed amounts by id, where there are several. `category` and `source` are then those of the largest part.
    by_category = models.JSONField(_("split by category"), null=True)
    by_payer = models.JSONField(_("split by who paid"), null=True)
    other_side = models.ForeignKey(
        "self",
        models.PROTECT,
        null=True,
        related_name="+",
        verbose_name=_("other side of the transfer"),
        db_index=False,
    )
    # Whose payout or contribution it is, by partner id. Without it, it is divided by share.
    by_partner = models.JSONField(_("split by partner"), null=True)
    # An adjustment's origin: a day of a closed month and, if the books had one, the transaction.
    adjusts_day = models.DateField(_("adjusts the day"), null=True)
    adjusts = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="adjustments", verbose_name=_("adjusts"), db_index=False
    )

    # What the source last said. The fields above differ from these only by a person's edit.
    statement_month = models.DateField(_("statement"), null=True)
    source_date = models.DateField(_("date at the source"))
    source_amount = MoneyField(_("amount at the source"))
    source_description = models.TextField(_("description at the source"), blank=True)
    source_line_id = models.TextField(_("id at the source"), blank=True)
    source_stay = models.TextField(_("id of its stay at the source"), blank=True)
    source_role = models.TextField(_("role at the source"), blank=True)  # a `ledger.statements.lines.Role`
    place = models.TextField(_("row in the file"), blank=True)
    first_seen = models.DateField(_("first seen on"))
    added_late = models.BooleanField(_("added to a finished statement"), default=False)

    edited = models.BooleanField(_("corrected by a person"), default=False)
    by_agent = models.BooleanField(_("entered by an agent, with no approval"), default=False)
    categorized_by_person = models.BooleanField(_("categorized by a person"), default=False)
    history = History()

    class Meta:
        verbose_name = _("transaction")
        verbose_name_plural = _("transactions")
        indexes = [
            models.Index(fields=["property", "date"], name="transaction_by_date"),
            models.Index(fields=["date"], name="transaction_of_any_property"),
            models.Index(fields=["property"], condition=Q(categorized_by_person=True), name="filed_by_a_person"),
            models.Index(fields=["property"], condition=Q(adjusts_day__isnull=False), name="adjustments"),
            models.Index(fields=["adjusts"], condition=Q(adjusts__isnull=False), name="adjustments_by_origin"),
        ]
        constraints = [models.CheckConstraint(condition=~Q(amount=0), name="transaction_moves_money")]
        triggers = transaction_guards()

    def __str__(self) -> str:
        return f"{self.date} {self.description}"


class Posting(Scoped):
    """One side of a transaction. Positive raises an asset or an expense."""

    property_path = "account__property"

    transaction = models.ForeignKey(Transaction, models.PROTECT, related_name="postings")
    account = models.ForeignKey(
        Account, models.PROTECT, related_name="postings", verbose_name=_("account"), db_index=False
    )
    category = models.ForeignKey(
        Category, models.PROTECT, null=True, related_name="+", verbose_name=_("category"), db_index=False
    )
    date = models.DateField(_("date"))
    amount = MoneyField(_("amount"))
    batch = batch_pointer()

    class Meta:
        verbose_name = _("posting")
        verbose_name_plural = _("postings")
        indexes = [models.Index(fields=["account", "date"], name="posting_by_account")]
        triggers = posting_guards()

    def __str__(self) -> str:
        return f"{self.date} {self.amount}"


class Echo(Scoped):
    """Another statement's copy of a transaction's line or, with no month, what the line once said."""

    property_path = "source__property"

    source = models.ForeignKey(Source, models.PROTECT, related_name="+")
    transaction = models.ForeignKey(Transaction, models.PROTECT, related_name="echoes")
    statement_month = models.DateField(_("statement"), null=True)
    date = models.DateField(_("date"))
    amount = MoneyField(_("amount"))
    description = models.TextField(_("description"), blank=True)
    history = History()

    class Meta:
        verbose_name = _("other version of the line")
        verbose_name_plural = _("other versions of the line")

    def __str__(self) -> str:
        return f"{self.date} {self.description}"


class ClosedMonth(Scoped):
    property_path = "property"

    property = models.ForeignKey(Property, models.PROTECT, related_name="closed_months", db_index=False)
    month = models.DateField(_("month"))
    # Closed with no partners, it leaves their shares free to be set later.
    divided = models.BooleanField(_("divided among partners"), db_default=False)
    history = History()

    class Meta:
        verbose_name = _("closed month")
        verbose_name_plural = _("closed months")
        constraints = [
            models.UniqueConstraint(fields=["property", "month"], name="month_closed_once"),
            models.CheckConstraint(condition=Q(month__day=1), name="month_is_its_first_day"),
        ]
        triggers = closing_guards()
