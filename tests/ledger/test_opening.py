import datetime as dt
from decimal import Decimal

from ledger.acts import Act
from ledger.models import Category, Property
from rentalfin.desk.bookkeeping import Movement, enter
from tests.scripted import command, lines


def test_starting_again_replaces_the_openings_and_keeps_a_deposit_entered_on_the_first_day(pms):
    pms.sync()
    command("start_books", "2026-02-01", "--property", "casa", "--balance", "800", "--deposits", "800")
    casa, amount = Property.objects.get(), Decimal(250)
    parts = {Category.objects.get(slug="security_deposit"): amount}, {casa.accounts.get(kind="manager"): amount}
    enter(casa, Movement(dt.date(2026, 2, 1), "Rui's deposit", amount, *parts), Act("typed"))
    command("start_books", "2026-02-01", "--property", "casa", "--balance", "1000", "--deposits", "600")
    assert [amount for _day, amount, _text in lines()] == [250, 400, 600]
