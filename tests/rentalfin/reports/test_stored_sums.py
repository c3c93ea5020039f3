"""Reports that start from stored sums give what the rows themselves give."""

import datetime as dt
from collections import defaultdict
from decimal import Decimal

from django.db.models import Sum

from evals.books import scratch_books
from ledger.acts import Act
from ledger.choices import BALANCE_ACCOUNTS
from ledger.models import Category, Posting, Property
from ledger.people import add_partner
from pms_sim.generate import generate_world
from rentalfin.desk.bookkeeping import Movement, enter
from rentalfin.desk.planning import set_reserve
from rentalfin.models import KeptOutlook
from rentalfin.reports import outlooks
from reservations.models import Reservation
from reservations.receivables import as_of, positions, receivables
from tests.scripted import balances, report


def test_on_any_day_after_corrections(db):
    (world,) = generate_world(seed=5, properties=1, start=dt.date(2025, 9, 1), today=dt.date(2026, 9, 20))
    with scratch_books(world) as books:
        books.sync(step_days=90)
        (property,) = books.scope.properties()
        assert Posting.objects.values("transaction").annotate(n=Sum(1)).filter(n__gt=2).exists()
        for day in (dt.date(2025, 8, 31) + dt.timedelta(days=step) for step in (0, 122, 123, 150, 260, 384, 999)):
            every = positions(as_of(Reservation.objects.all(), day).values_list("pk", "owed"), day)
            assert {x.id: x.position for x in receivables([property], day)} == {
                pk: position for pk, position in every.items() if position.outstanding
            }
            spent, held, opening = defaultdict(Decimal), 0, defaultdict(Decimal)
            for row in Posting.objects.filter(date__lte=day).select_related("account", "category"):
                held += row.amount * (row.account.kind in BALANCE_ACCOUNTS)
                spent[str(row.date)[:7]] += row.amount * (row.account.kind == "expenses")
                opening[row.account.name, row.category and row.category.slug] += row.amount * (row.date < day)
            months = books.report("monthly", as_of=day, months=3)["months"]
            assert Decimal(months[-1]["balance"]) == Decimal(books.report("balance", as_of=day)["accounting"]) == held
            for month in months:
                by_payer = sum(map(Decimal, month["expenses_by_payer"].values()))
                assert Decimal(month["expenses"]) == by_payer == spent[month["month"]]
            lines = books.report("trial_balance", as_of=day, **{"from": day})["accounts"]
            stated = {(x["account"], x["category"]): Decimal(x["opening"]) for x in lines if Decimal(x["opening"])}
            assert stated == {key: amount for key, amount in opening.items() if amount}


def test_a_stay_is_owed_again_when_its_credit_goes_or_its_value_rises(pms):
    stay, credit = pms.stay(paid=1000), pms.credit("2026-02-10", 1000)
    pms.debit("2026-02-11", 1), pms.debit("2026-02-12", 2)
    pms.sync()
    assert (balances(), balances("--as-of", "2026-02-09")[2]) == ((997, 997, 997), 1000)
    stay["net_value"] = 1200
    pms.sync("2026-03-02")
    assert balances() == (997, 997, 1197)
    stay["net_value"] = 1000
    pms.sync("2026-03-03")
    pms.withdraw(credit)
    pms.sync("2026-03-04")
    assert balances() == (-3, 997, 997)


def test_equal_splits_count_for_each_payer_each_time(pms):
    pms.debit("2026-02-01", 5)
    pms.sync()
    casa = Property.objects.get()
    add_partner(property=casa, name="Ana")
    payers = {casa.accounts.get(kind="partner"): Decimal(-40), casa.accounts.get(kind="manager"): Decimal(-80)}
    parts = {Category.objects.get(slug="gas"): Decimal(-120)}
    for _twice in range(2):
        enter(casa, Movement(dt.date(2026, 2, 3), "both", Decimal(-120), parts, payers), Act("typed"))
    (month,) = report("monthly", "--as-of", "2026-02-28", "--months", 1)["months"]
    assert month["expenses_by_payer"] == {"Ana": "80.00", "Held by the manager": "165.00"}


def test_a_forecast_is_kept_until_the_books_change(pms, django_capture_on_commit_callbacks, monkeypatch):
    pms.stay(paid=400)
    pms.debit("2026-02-01", 100)
    pms.sync()
    with django_capture_on_commit_callbacks(execute=True):
        report("forecast", "--as-of", "2026-03-01")
    assert not KeptOutlook.objects.exists()
    with django_capture_on_commit_callbacks(execute=True):
        first = report("forecast")
    with monkeypatch.context() as patch:
        patch.delattr(outlooks, "outlook")
        assert report("forecast") == first
    pms.debit("2026-03-01", 50)
    pms.sync()
    assert report("forecast")["totals"][0]["safe_payout"]["balance"] == "-150.00"
    read_earlier = Property.objects.get()
    set_reserve(Property.objects.get(), Decimal(700), Act("reserve"))
    with django_capture_on_commit_callbacks(execute=True):
        outlooks.prepare_forecasts([read_earlier])
    monkeypatch.delattr(outlooks, "outlook")
    assert report("forecast")["totals"][0]["safe_payout"]["reserve"] == "700.00"
