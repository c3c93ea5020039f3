import datetime as dt
from decimal import Decimal

import pytest

from ledger.models import Account, Source
from reservations.models import Reservation
from review.models import ReviewItem
from tests.scripted import ScriptedPms, balances, queue, report

NEXT = {"check_in": "2026-05-10", "check_out": "2026-05-15"}


@pytest.fixture
def old(pms):
    """It holds 1,250: a finished stay, 300 of a future one whose guest has paid 400, and a bill."""
    pms.details["commission_rate"] = 0.2
    pms.stay("CA001", "2026-02-10", "2026-02-15", paid=1000, guest_name="Rui Paz", booked_at="2026-01-05")
    pms.credit("2026-02-16", 1000)
    pms.stay("CA002", paid=400, **NEXT)
    pms.credit("2026-02-20", 300, "Repasse reserva CA002")
    pms.debit("2026-03-05", 50)
    pms.sync("2026-03-31")
    assert balances() == (1250, 1350, 1950)
    return pms


def successor(account, platform="stays"):
    home = ScriptedPms()
    home.details |= {"commission_rate": 0.25, "history_start": "2026-04-01"}
    return account(platform, home)


def take_over(new, old, *options):
    old.today = "2026-04-03"
    new.connect("2026-04-03", "--property", "casa", "--from", "2026-04-01", "--manager", "Nova", *options)


def held():
    accounts = report("balance")["properties"][0]["accounts"]
    return [Decimal(account["balance"]) for account in accounts if account["kind"] == "manager"]


def paid_on(*payments):
    dated = [{"date": day, "amount": amount} for day, amount in payments]
    return {"paid_total": sum(amount for _day, amount in payments), "payments": dated}


@pytest.mark.parametrize(
    "copied", [[], [("2026-02-03", 400)], [("2026-04-02", 400)]], ids=["left out", "as dated", "entered anew"]
)
def test_stays_payments_and_the_balance_move_over_once(old, account, copied):
    new = successor(account)
    stay = new.home.stay("NV001", booked_at="2026-04-02", **NEXT, **paid_on(*copied))
    old.stays[1]["status"] = "cancelled"  # how a manager clears the calendar on leaving
    take_over(new, old)
    assert (balances(), held(), queue()) == ((1250, 1350, 1950), [0, 1250], [])
    assert Reservation.objects.get(code="NV001").booked_on == dt.date(2026, 2, 1)

    stay.update(paid_on(*copied, ("2026-04-20", 600)))
    new.home.credit("2026-04-25", 700, "Repasse reserva NV001")
    old.debit("2026-04-02", 1250, "Saldo para a nova gestora")
    new.home.credit("2026-04-06", 1250, "Saldo anterior")
    old.debit("2026-03-28", 30, "Água", month="2026-04")
    old.today = "2026-04-30"
    new.settled_sync("2026-04-30")
    assert (balances(), held(), queue()) == ((1920, 1920, 1920), [-30, 1950], [])
    assert Reservation.objects.count() == 2


def test_commission_follows_the_booking_date(old, account):
    new = successor(account)
    higher = {"gross_value": 1250, "commission": 312.5, "net": 937.5, "booked_at": "2026-04-02"}
    new.home.stay("CA002", **NEXT, **higher)
    new.home.stay("NV002", "2026-06-01", "2026-06-05", guest_name="Eva Luz", **higher)
    take_over(new, old)
    found = ReviewItem.objects.filter(kind="commission_overcharged", status="open")
    assert list(found.values_list("reservation__code", "amount")) == [("CA002", 62.5)]


def test_a_stay_that_the_new_manager_lacks_waits_in_review_through_the_old_ones_sync(old, account):
    new = successor(account)
    take_over(new, old, "--balance", "0")
    assert (held(), queue()) == ([1250], [("stays_outage", 1000)])
    old.today = "2026-04-04"
    new.settled_sync("2026-04-04")
    assert [str(source.ends_on) for source in Source.objects.filter(kind="connection").order_by("pk")] == [
        "2026-03-31",
        "None",
    ]
    assert Account.objects.filter(name="Nova").exists()


def test_a_line_that_moved_from_the_old_statement_to_the_new_still_counts(old, account):
    new = successor(account)
    old.debit("2026-03-06", 5)
    line = old.debit("2026-03-20", 70, "Água")
    old.sync("2026-03-31")
    old.withdraw(line)
    new.home.debit("2026-03-20", 70, "Água")
    take_over(new, old)
    assert balances()[0] == 1175


def test_hostaway_credits_only_what_the_old_manager_had_not_and_copied_lines_count_once(old, account):
    new = successor(account, "hostaway")
    new.home.stay("CA002", booked_at="2026-04-02", **NEXT)
    new.home.stay("CA001", "2026-02-10", "2026-02-15", guest_name="Rui Paz")
    new.home.debit("2026-03-05", 50, "Roupa de cama")
    for home in (old, new.home):
        home.debit("2026-04-02", 20)
    take_over(new, old)
    assert balances() == (1230, 1330, 1930)
    new.settled_sync("2026-05-20")
    assert balances() == (1930, 1930, 1930)
