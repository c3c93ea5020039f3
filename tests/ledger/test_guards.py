"""What PostgreSQL refuses, even to raw SQL."""

import pytest
from django.db import DatabaseError, connection, transaction

from ledger.models import Account, Batch, ClosedMonth, Posting, Property, Transaction
from reservations.models import GuestPayment, Installment, Reservation, StayLink
from review.models import ReviewItem
from tests.scripted import ScriptedPms


@pytest.fixture
def books(pms):
    pms.server.properties["other"] = ScriptedPms("other")
    pms.stay(paid=100)
    pms.credit("2026-01-10", 100)
    pms.debit("2026-02-10", 30, "Diversos")
    pms.sync()
    connection.check_constraints()  # TRUNCATE would otherwise stop at the pending foreign key checks


def refused(sql, message):
    with pytest.raises(DatabaseError, match=message), transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(sql)


def insert_postings(*legs):
    entry = Transaction.objects.get(amount=100)
    values = ", ".join(f"({entry.pk}, {account}, '{day}', {amount})" for account, day, amount in legs)
    return f"INSERT INTO ledger_posting (transaction_id, account_id, date, amount) VALUES {values}"


def accounts(slug):
    return list(Account.objects.filter(property__slug=slug).values_list("pk", flat=True))


@pytest.mark.parametrize(
    "table",
    [
        "ledger_transaction",
        "ledger_posting",
        "ledger_batch",
        "reservations_reservation",
        "review_reviewitem",
        "ledger_historicaltransaction",
        "reservations_historicalreservation",
        "ledger_historicalrule",
    ],
)
def test_records_cannot_be_removed(books, table):
    refused(f"DELETE FROM {table}", "DELETE on .* is refused")
    refused(f"TRUNCATE {table} CASCADE", "TRUNCATE on .* is refused")


@pytest.mark.parametrize("table", ["ledger_posting", "ledger_historicaltransaction"])
def test_postings_and_history_cannot_change(books, table):
    refused(f"UPDATE {table} SET amount = amount * 2", "UPDATE on .* is refused")


def test_postings_sum_to_zero_on_each_day_within_their_property(books):
    own, other = accounts("casa"), accounts("other")
    refused(insert_postings((own[0], "2026-01-10", 5), (own[1], "2026-01-10", -4.99)), "sum to zero")
    refused(insert_postings((own[0], "2026-01-10", 5), (own[1], "2026-01-11", -5)), "sum to zero")
    refused(insert_postings((own[0], "2026-01-10", 5), (other[1], "2026-01-10", -5)), "its property")
    refused(insert_postings((other[0], "2026-01-10", 5), (other[1], "2026-01-10", -5)), "its property")
    with connection.cursor() as cursor:
        cursor.execute(insert_postings((own[0], "2026-01-10", 5), (own[1], "2026-01-10", -5)))
    assert Posting.objects.count() == 6


def test_closed_month_takes_no_writes(books):
    ClosedMonth.objects.create(property=Property.objects.get(slug="casa"), month="2026-01-01")
    own = accounts("casa")
    refused(insert_postings((own[0], "2026-01-31", 5), (own[1], "2026-01-31", -5)), "2026-01 is closed")
    refused("UPDATE ledger_transaction SET description = '' WHERE amount = 100", "2026-01 is closed")
    refused("UPDATE ledger_transaction SET date = '2026-02-01' WHERE amount = 100", "2026-01 is closed")
    refused("UPDATE ledger_transaction SET date = '2026-01-01' WHERE amount = -30", "2026-01 is closed")
    copy = Transaction.objects.get(amount=100)
    copy.pk = None
    with pytest.raises(DatabaseError, match="2026-01 is closed"), transaction.atomic():
        copy.save()
    assert Transaction.objects.filter(amount=-30).update(description="open") == 1


def test_a_propertys_currency_is_fixed(books):
    refused("UPDATE ledger_property SET currency = 'USD'", "Cannot update")


@pytest.mark.parametrize("model", [Transaction, Reservation, Installment, GuestPayment, StayLink, ReviewItem])
def test_bulk_writes_leave_history_that_names_the_sync(books, model):
    first_sync = Batch.objects.filter(source__remote_id="casa").earliest("pk")
    columns = [field.attname for field in model._meta.fields]
    assert model.objects.exists()
    assert list(model.history.order_by("id").values(*columns)) == list(model.objects.order_by("id").values(*columns))
    assert set(model.history.values_list("history_type", "history_batch")) == {("+", first_sync.pk)}
