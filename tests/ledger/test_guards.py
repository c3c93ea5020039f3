"""What PostgreSQL refuses, even to raw SQL."""

import datetime as dt

import pytest
from django.db import DatabaseError, connection, transaction

from ledger.models import Account, Batch, ClosedMonth, Posting, Property, Transaction
from ledger.people import add_partner
from rentalfin.closing.close import close
from reservations.models import GuestPayment, Installment, Reservation, StayLink
from review.models import ReviewItem
from tests.scripted import ScriptedPms, everything_stored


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


def test_raw_sql_cannot_alter_a_closed_month_or_its_statement(books):
    casa, own = Property.objects.get(slug="casa"), accounts("casa")
    for name in ("Ana", "Rui"):
        add_partner(property=casa, name=name)
    close([casa], dt.date(2026, 2, 1), reason="r")
    connection.check_constraints()
    stored = everything_stored()
    immediately = "SET CONSTRAINTS ALL IMMEDIATE; "
    for sql, message in {
        insert_postings((own[0], "2026-02-28", 5), (own[1], "2026-02-28", -5)): "2026-02 is closed",
        insert_postings((own[0], "2019-05-01", 5), (own[1], "2019-05-01", -5)): "2019-05 is closed",
        "UPDATE ledger_transaction SET status = 'void'": "is closed",
        "UPDATE ledger_transaction SET by_partner = '{}'": "is closed",
        "UPDATE ledger_property SET start_date = '2026-06-01'; UPDATE ledger_transaction SET amount = 1": "is closed",
        "UPDATE ledger_accounttotal SET amount = 0": "Only a trigger",
        "UPDATE ledger_monthtotal SET amount = 0": "Only a trigger",
        "DELETE FROM ledger_accounttotal": "is refused",
        "UPDATE ledger_account SET partner_id = (SELECT min(id) FROM ledger_partner) WHERE kind = 'partner'": "Cannot",
        "UPDATE ledger_share SET percent = 50": "is closed",
        "UPDATE ledger_share SET starts_on = '2026-03-01'": "is closed",
        "DELETE FROM ledger_share": "is closed",
        "INSERT INTO ledger_share (property_id, partner_id, starts_on, percent) "
        "SELECT property_id, partner_id, '2026-02-28', percent FROM ledger_share": "is closed",
        immediately + "INSERT INTO ledger_share (property_id, partner_id, starts_on, percent) "
        "SELECT property_id, partner_id, '2026-03-01', 40 FROM ledger_share": "must total 100",
        immediately + "DELETE FROM ledger_closedmonth": "reopening it must be recorded",
        "UPDATE ledger_closedmonth SET divided = false": "is refused",
        "TRUNCATE ledger_closedmonth": "is refused",
        "UPDATE rentalfin_issuedstatement SET version = 2": "Cannot update",
        "DELETE FROM rentalfin_issuedstatement": "is refused",
        "UPDATE ledger_document SET content = ''": "is refused",
    }.items():
        refused(sql, message)
    assert everything_stored() == stored


def test_a_propertys_currency_is_fixed(books):
    refused("UPDATE ledger_property SET currency = 'USD'", "Cannot update")


@pytest.mark.parametrize("model", [Transaction, Reservation, Installment, GuestPayment, StayLink, ReviewItem])
def test_bulk_writes_leave_history_that_names_the_sync(books, model):
    first_sync = Batch.objects.filter(source__remote_id="casa").earliest("pk")
    columns = [field.attname for field in model._meta.fields if not field.generated]
    assert model.objects.exists()
    assert list(model.history.order_by("id").values(*columns)) == list(model.objects.order_by("id").values(*columns))
    assert set(model.history.values_list("history_type", "history_batch")) == {("+", first_sync.pk)}
