import datetime as dt
from decimal import Decimal

import pytest

from ledger.acts import Act
from ledger.errors import RentalfinError
from ledger.models import Property
from ledger.setup import managers_account
from rentalfin.desk.properties import add_account
from rentalfin.sync.start import start_books
from tests.scripted import balances, command


def test_the_command_does_not_void_another_accounts_opening_balance(pms):
    command("sync", "--url", pms.server.url)
    home = Property.objects.get()
    both = {managers_account(home): Decimal(100), add_account(home, "Bank", "bank", Act("A bank")): Decimal(900)}
    start_books(property=home, day=dt.date(2026, 2, 1), balances=both)
    with pytest.raises(RentalfinError, match="opening balances too: Bank"):
        command("start_books", "2026-02-01", "--property", "casa", "--balance", "200")
    assert balances()[0] == 1000
