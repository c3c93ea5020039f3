"""A deposit that was filed as income before its payout was known."""

from decimal import Decimal

import pytest

from ledger.acts import Act
from ledger.models import Batch, Category, Transaction
from ledger.scope import operator_scope
from rentalfin.closing.issued import altered_months
from rentalfin.desk.decisions import decide
from rentalfin.desk.filing import categorize
from rentalfin.desk.undo import undo
from review.models import ReviewItem
from tests.rentalfin.closing.conftest import casa, close_regardless
from tests.rentalfin.closing.test_with_files import open_again, total, waiting
from tests.rentalfin.desk.files.conftest import AIRBNB
from tests.rentalfin.desk.files.test_imports import LIST, paid
from tests.scripted import balances, queue

TAKEN_BACK = [("deposit_was_a_payout", 900)]


def deposit(files, day="31/03/2026"):
    files.post([f"{day};Airbnb;900,00"], "--account", "Banco")


def transfers():
    return sorted(
        Transaction.objects.filter(category__slug="transfer", status="posted").values_list("amount", flat=True)
    )


@pytest.mark.parametrize("payout_day", ["04/01/2026", "03/30/2026"])
def test_a_closed_months_deposit_counts_once(files, payout_day):
    deposit(files)
    close_regardless("2026-03")
    files.post(paid(payout_day, "900.00"), header=AIRBNB)
    if late := waiting():
        assert (balances()[0], total("revenue")) == (900, 900)
        decide(late, "adjust", user=None)
    files.post(["CA009;Rui Melo;20/04/2099;25/04/2099;2.000,00;0,00"], header=LIST)
    assert (balances()[::2], total("revenue"), queue(), altered_months([casa()])) == ((900, 2900), 900, TAKEN_BACK, [])
    open_again("2026-03")
    files.post(["05/04/2026;Tarifa bancária;-1,00"], "--account", "Banco")
    assert (balances()[0], total("revenue"), transfers()) == (899, 900, [-900, 900])
    assert TAKEN_BACK[0] not in queue()


def test_it_is_taken_back_once_and_not_after_an_undo(files):
    deposit(files)
    close_regardless("2026-03")
    files.post(paid("04/01/2026", "900.00"), header=AIRBNB)
    undo(operator_scope(), Batch.objects.filter(upload__isnull=False).latest("pk").act, None)
    assert (balances()[0], total("revenue"), TAKEN_BACK[0] in queue()) == (900, 900, False)
    files.post(paid("04/01/2026", "900.00"), header=AIRBNB)
    close_regardless("2026-04")
    files.post(paid("04/02/2026", "900.00", "HMABCDEFG2"), header=AIRBNB)
    decide(waiting(), "adjust", user=None)
    assert (balances()[0], total("revenue")) == (1800, 1800)


def test_a_late_payout_finds_its_deposit_in_the_open_month(files):
    files.post(["02/03/2026;Tarifa bancária;-1,00"], "--account", "Banco")
    close_regardless("2026-03")
    deposit(files, "01/04/2026")
    files.post(paid("03/31/2026", "900.00"), header=AIRBNB)
    decide(waiting(), "adjust", user=None)
    assert (balances()[0], total("revenue"), transfers()) == (899, 900, [-900, 900])


def test_a_deposit_that_a_person_filed_as_rent_counts_once_unless_they_say_it_is_other_money(files):
    deposit(files)
    categorize([Transaction.objects.get()], Category.objects.get(slug="revenue"), Act("filed"))
    files.post(paid("03/30/2026", "900.00"), header=AIRBNB)
    assert (balances()[0], total("revenue"), queue()) == (900, 900, TAKEN_BACK)
    decide([ReviewItem.objects.get(status="open", kind="deposit_was_a_payout")], "other", user=None)
    assert (balances()[0], total("revenue"), transfers()) == (1800, 1800, [-900])


def test_a_managers_payout_takes_it_back_too(files):
    files.post(["31/03/2026;Repasse de hospedagem;900,00"], "--account", "Banco")
    close_regardless("2026-03")
    rows = ["01/04/2026;Repasse reserva CA001;1.000,00", "02/04/2026;Repasse ao proprietário;-900,00"]
    files.post(rows, "--account", "manager")
    assert (balances()[0], total("revenue"), total("owner_payouts")) == (1000, 1000, Decimal(0))
