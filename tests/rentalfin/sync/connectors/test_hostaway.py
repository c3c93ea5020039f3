import pytest

from ledger.errors import RentalfinError
from ledger.models import Batch, Transaction
from pms_sim.dialects.hostaway_finance import Formulas
from reservations.models import GuestPayment, Reservation
from tests.scripted import balances, queue


@pytest.fixture
def manager(account):
    return account("hostaway")


def tokens_asked(manager):
    return sum(request.path.endswith("accessTokens") for request in manager.server.log)


def test_a_token_is_kept_between_syncs_and_renewed_once_when_refused(manager):
    assert "no record of payouts" in manager.connect("2026-03-01")
    manager.sync()
    assert tokens_asked(manager) == 1
    manager.server.tokens.clear()
    manager.sync()
    manager.sync()
    assert tokens_asked(manager) == 2

    manager.server.tokens.clear()
    manager.server.client_secret = "another"
    with pytest.raises(RentalfinError, match="the key was refused"):
        manager.sync()
    assert (tokens_asked(manager), Batch.objects.latest("pk").key_refused) == (3, True)


def test_a_stay_is_credited_once_at_checkout_and_an_extra_is_not_rent(manager):
    stay = manager.home.stay(paid=400)
    manager.home.credit("2026-02-15", 90, "Café da manhã")
    manager.connect("2026-03-01")
    assert balances() == (90, 490, 1090)
    stay["paid_total"] = 1000
    manager.home.stays.append(stay | {"id": "listed twice"})
    manager.settled_sync("2026-04-15")
    assert balances() == (1090, 1090, 1090)
    assert sorted(Transaction.objects.values_list("amount", "category__kind")) == [(90, "other_income"), (1000, "rent")]


def test_refunds_count_and_days_are_the_listings(manager):
    payments = [{"date": "2026-02-02", "amount": 400}, {"date": "2026-02-20", "amount": -100}]
    manager.home.stay(paid=300, payments=payments)
    manager.home.stay("CA002", "2026-05-01", "2026-05-05", status="awaitingPayment")
    late = {"reservationDate": "2026-02-02 01:30:00"}
    manager.rewrite("/reservations", lambda answer: [row.update(late) for row in answer["result"]])
    manager.connect("2026-03-01")
    assert [(str(p.date), p.amount) for p in GuestPayment.objects.order_by("date")] == [
        ("2026-02-02", 400),
        ("2026-02-20", -100),
    ]
    assert str(Reservation.objects.get().booked_on) == "2026-02-01"


def test_a_channels_payout_for_a_cancellation_is_asked_about_and_a_held_stay_is_in_doubt(manager):
    manager.home.stay(status="cancelled")
    manager.home.stay("CA002", "2026-05-01", "2026-05-05", status="unknown")
    paid = {"airbnbListingCancellationPayout": 625}
    manager.rewrite("/reservations", lambda answer: [row.update(paid) for row in answer["result"]])
    manager.connect("2026-03-01")
    assert queue() == [("cancelled_with_money", 500), ("held_record", 1250)]


def test_an_accounts_own_formula_is_asked_for_by_name(manager, monkeypatch):
    manager.home.stay()
    manager.server.formulas = Formulas(owner="liquido")
    with pytest.raises(RentalfinError, match="no formula “ownerPayout”"):
        manager.connect("2026-03-01")
    monkeypatch.setenv("RENTALFIN_HOSTAWAY_NET_FORMULA", "liquido")
    manager.connect("2026-03-01")
    assert balances()[2] == 1000


def test_the_reports_and_the_statements_totals_are_compared(manager):
    manager.home.stay(check_in="2026-01-10", check_out="2026-01-15", booked_at="2026-01-02", paid=1000)
    manager.server.totals_gap = 250
    manager.connect("2026-02-01")
    assert (balances()[0], queue()) == (1000, [("totals_differ", 2.5)] * 2)


def test_an_empty_answer_or_a_failure_sent_with_status_200_withdraws_nothing(manager):
    manager.home.stay(check_in="2026-02-10", check_out="2026-02-15", paid=1000)
    manager.home.debit("2026-02-20", 70)
    manager.connect("2026-03-01")
    manager.rewrite("/expenses", lambda answer: answer.update(result=[]))
    manager.sync()
    assert ("statements_outage", 70) in queue()
    manager.rewrite("/expenses", lambda answer: answer.update(status="fail"))
    with pytest.raises(RentalfinError, match="the request failed"):
        manager.sync()
    assert balances()[0] == 930
