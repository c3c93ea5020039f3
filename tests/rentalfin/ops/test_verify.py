import datetime as dt
import json
import re
from decimal import Decimal

import pytest
from django.db import connection, transaction

from ledger.acts import Act
from ledger.choices import AccountKind
from ledger.models import Category, Property, Transaction
from ledger.people import add_partner
from rentalfin.closing.close import close
from rentalfin.desk import bookkeeping
from rentalfin.desk.receipts import add_receipt
from rentalfin.ops.checks import CHECKS
from rentalfin.ops.upkeep import last_runs
from rentalfin.ops.verify import NotWholeError, verify
from tests.scripted import command

LAUNDRY = "(SELECT id FROM ledger_transaction WHERE description = 'Lavanderia')"
SPLIT = "(SELECT id FROM ledger_transaction WHERE description = 'split')"
GAS = "(SELECT id FROM ledger_category WHERE slug = 'gas')"

CORRUPTIONS = {
    "balanced": [
        "UPDATE ledger_posting SET amount = amount + 0.01 WHERE id = (SELECT min(id) FROM ledger_posting)",
        "UPDATE ledger_posting SET date = date + 1 WHERE id = (SELECT min(id) FROM ledger_posting)",
    ],
    "totals": [
        "UPDATE ledger_accounttotal SET amount = amount + 0.01",
        "DELETE FROM ledger_accounttotal",
        "DELETE FROM ledger_posting",
        "UPDATE ledger_monthtotal SET amount = amount + 0.01",
        "UPDATE ledger_monthtotal SET month = month + interval '9 years'",
        "DELETE FROM ledger_monthtotal WHERE category_id = 0",
    ],
    "transactions": [
        f"UPDATE ledger_transaction SET amount = amount - 0.01 WHERE id = {LAUNDRY}",
        f"UPDATE ledger_transaction SET date = date + 1 WHERE id = {LAUNDRY}",
        f"UPDATE ledger_transaction SET category_id = {GAS} WHERE id = {LAUNDRY}",
        f"UPDATE ledger_transaction SET status = 'void' WHERE id = {LAUNDRY}",
        f"UPDATE ledger_transaction SET property_id = property_id + 1 WHERE id = {LAUNDRY}",
        f"DELETE FROM ledger_posting WHERE transaction_id = {LAUNDRY}",
        f"DELETE FROM ledger_transaction WHERE id = {LAUNDRY}",
        "UPDATE ledger_transaction SET status = 'posted' WHERE status = 'void'",
        "UPDATE ledger_transaction SET deposit_released = deposit_released - 1",
        f"UPDATE ledger_transaction SET by_payer = NULL WHERE id = {SPLIT}",
        f"UPDATE ledger_transaction SET by_category = NULL WHERE id = {SPLIT}",
        f"UPDATE ledger_transaction SET amount = amount - 1 WHERE id = {SPLIT}",
    ],
    "links": [
        "UPDATE reservations_staylink SET amount = amount - 0.01",
        "UPDATE reservations_staylink SET amount = amount + 1, method = 'provisional'",
        "UPDATE reservations_staylink SET amount = amount + 1, method = 'person'",
        "UPDATE reservations_staylink SET date = date + 1",
        "UPDATE reservations_staylink SET undone = 1",
    ],
    "settled": [
        "DELETE FROM reservations_settled",
        "UPDATE reservations_settled SET since = '2020-01-01'",
        "UPDATE reservations_settled SET since = '2030-01-01', property_id = 0",
    ],
    "installments": ["DELETE FROM reservations_installment WHERE number = 2"],
    "history": [
        "UPDATE reservations_reservation SET guest_name = 'Outro'",
        "UPDATE ledger_property SET reserve = 5",
        "DELETE FROM reservations_guestpayment",
        "DELETE FROM reservations_staylink",
        f"DELETE FROM ledger_historicaltransaction WHERE id = {LAUNDRY}",
        "DELETE FROM ledger_historicaltransaction WHERE history_type = '~'",
        """DELETE FROM ledger_historicaltransaction
            WHERE history_type = '+' AND id IN (SELECT id FROM ledger_transaction WHERE status = 'void')""",
        "UPDATE reservations_historicalinstallment SET history_type = '-'",
    ],
    "closed": [
        "DELETE FROM ledger_closedmonth",
        "UPDATE ledger_transaction SET date = '2026-01-31' WHERE date = '2026-02-11'",
        "UPDATE ledger_monthtotal SET amount = 2 * amount WHERE month = '2026-01-01'",
    ],
    "runs": ["DELETE FROM ledger_batch WHERE reason = 'split'"],
    "files": ["UPDATE ledger_document SET content = content || 'x'"],
    "guards": ["ALTER TABLE ledger_posting DISABLE TRIGGER USER"],
}


@pytest.fixture
def books(pms):
    """A stay, a deposit returned in part, a void line, a receipt, and a purchase split both ways."""
    pms.stay(paid=400)
    pms.debit("2026-01-20", 9, "Piscina")
    pms.credit("2026-02-10", 300)
    pms.debit("2026-02-11", 50)
    pms.credit("2026-02-12", 500, "Caução reserva CA001")
    pms.debit("2026-02-20", 350, "Devolução caução reserva CA001")
    pms.debit("2026-02-21", 70, "Conta de luz")
    command("sync", "--url", pms.server.url)
    home = Property.objects.get()
    add_partner(property=home, name="Rui")
    named = {category.slug: category for category in Category.objects.all()}
    payers = home.accounts.filter(kind__in=(AccountKind.MANAGER, AccountKind.PARTNER))
    parts = (Decimal(-30), Decimal(-70))
    split = dict(zip((named["gas"], named["pool"]), parts, strict=True)), dict(zip(payers, parts, strict=True))
    bookkeeping.enter(home, bookkeeping.Movement(dt.date(2026, 2, 22), "split", Decimal(-100), *split), Act("split"))
    bookkeeping.void(Transaction.objects.get(description="Conta de luz"), Act("void"))
    add_receipt(home, ("nota.pdf", b"%PDF-nota"), Act("receipt"))
    close([home], dt.date(2026, 1, 1), reason="No report came")
    assert Transaction.objects.filter(deposit_released=500).exists()


def corrupt(sql):
    with connection.cursor() as cursor:
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE; SET LOCAL session_replication_role = replica")  # no triggers
        cursor.execute(sql)
        assert cursor.rowcount, sql


def test_each_check_passes_whole_books_and_fails_corrupted_ones(books):
    assert [result.faults for result in verify()] == [[]] * len(CHECKS)
    checks = {check.name: check for check in CHECKS}
    assert checks.keys() == CORRUPTIONS.keys()
    for name, corruptions in CORRUPTIONS.items():
        for sql in corruptions:
            with transaction.atomic():
                corrupt(sql)
                assert list(checks[name].faults()), sql
                transaction.set_rollback(True)


def test_the_command_names_the_fault_and_the_outcome_is_kept(books):
    assert json.loads(command("verify", "--json"))["whole"] is True
    assert last_runs()["verify"][0] == "ok"
    corrupt("UPDATE ledger_accounttotal SET amount = amount + 1 WHERE category_id = " + GAS)
    with pytest.raises(NotWholeError, match=r"Failed: totals\.") as raised:
        command("verify")
    (fault,) = [fault for result in raised.value.results for fault in result.faults]
    assert re.search(r"its total is \d+\.00, and its postings sum to", fault)
    assert last_runs()["verify"][0] == "failed"
