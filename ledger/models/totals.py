"""Sums of postings, kept by the postings' trigger, so that a report need not read their history."""

from django.db import models

from ledger.models.base import Derived
from ledger.models.chart import Account
from ledger.models.guards import derived_guards


class _Total(Derived):
    property_path = "account__property"

    # The postings have the foreign key constraints.
    account = models.ForeignKey(Account, models.PROTECT, related_name="+", db_constraint=False, db_index=False)
    category_id = models.BigIntegerField()  # zero for none
    amount = models.DecimalField(max_digits=20, decimal_places=2)

    class Meta:
        abstract = True


class AccountTotal(_Total):
    pk = models.CompositePrimaryKey("account", "category_id")

    class Meta:
        triggers = derived_guards()


class MonthTotal(_Total):
    pk = models.CompositePrimaryKey("account", "month", "category_id")
    month = models.DateField()

    class Meta:
        triggers = derived_guards()
