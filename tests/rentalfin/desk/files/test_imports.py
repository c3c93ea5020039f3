import datetime as dt
import json
from decimal import Decimal
from itertools import permutations

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ledger.acts import Act
from ledger.errors import RentalfinError
from ledger.models import Batch, ClosedMonth, Property, Transaction
from ledger.scope import operator_scope
from ledger.setup import managers_account
from rentalfin.desk.bookkeeping import mark_as_transfer
from rentalfin.desk.undo import undo
from review.models import ReviewItem, Sighting
from tests.rentalfin.desk.files.conftest import AIRBNB, ofx
from tests.scripted import balances, command, everything_stored, lines, report, stays

MARCH = [
    "02/03/2026;Repasse reserva CA001;1.000,00",
    "05/03/2026;Gás;-120,00",
    "13/03/2026;Lavanderia;-80,00",
    "13/03/2026;Lavanderia;-80,00",
    "20/03/2026;Piscina;-250,00",
    "28/03/2026;Internet;-99,90",
]
LIST = "Código;Hóspede;Check-in;Check-out;Valor líquido;Pago"


def counts(answer):
    return answer["new"], answer["duplicates"]


def findings():
    items = ReviewItem.objects.filter(status="open", kind__in=("statement_changed", "stay_without_income"))
    return sorted(items.values_list("kind", "amount"))


def undo_import(position=-1):
    undo(operator_scope(), list(Batch.objects.filter(upload__isnull=False).order_by("pk"))[position].act, None)


def test_a_dry_run_saves_nothing_and_a_file_goes_in_once(files):
    path = files.write(MARCH)
    for options in ((), ("--property", "casa")):
        answer = json.loads(command("import_file", path, "--dry-run", "--json", *options))
        assert (answer["rows"], answer["net"], counts(answer)) == (6, {"BRL": "370.10"}, (6, 0))
    assert everything_stored() == []
    assert counts(files.post(MARCH)) == (6, 0)
    assert counts(files.post(MARCH, "--dry-run")) == counts(files.post(MARCH[::-1])) == (0, 6)
    assert balances()[0] == Decimal("370.10")
    assert Transaction.objects.get(description="Piscina").place == "6"
    assert "Already there: 6" in command("import_file", path, "--property", "casa")


ROWS = st.lists(st.tuples(st.integers(0, 70), st.sampled_from(["Gás", "Pix"]), st.sampled_from([-5, -7])), max_size=25)


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    rows=ROWS,
    cuts=st.lists(st.tuples(st.integers(0, 24), st.integers(1, 25)), min_size=2, max_size=4),
    bank=st.booleans(),
)
def test_overlapping_files_in_any_order_add_nothing_twice_and_drop_no_twin(files, rows, cuts, bank):
    rows = [(str(dt.date(2026, 3, 1) + dt.timedelta(day)), amount, text) for day, text, amount in sorted(rows)]
    with transaction.atomic():
        days = set()
        for first, size in cuts:
            own = {day for day, *_ in rows[first : first + size]}
            days |= own
            if part := [f"{day};{text};{amount}" for day, amount, text in rows if day in own]:
                files.post(part, *["--account", "Banco"] * bank)
        assert not days or lines() == sorted(row for row in rows if row[0] in days)
        transaction.set_rollback(True)


def test_a_month_sent_again_replaces_the_first_and_the_first_does_not_come_back(files):
    files.post(MARCH)
    corrected = [MARCH[0], "05/03/2026;Gás;-150,00", MARCH[2], "15/03/2026;Jardim;-60,00", *MARCH[4:]]
    shown = files.post(corrected, "--dry-run")
    assert [(row["fate"], row["amount"]) for row in shown["differences"]] == [
        ("withdrawn", "-80.00"),
        ("changed", "-150.00"),
    ]
    assert counts(files.post(corrected)) == counts(shown) == (1, 4)
    assert balances()[0] == Decimal("360.10")
    assert findings() == [("statement_changed", amount) for amount in (30, 60, 80)]
    assert counts(files.post(MARCH)) == (0, 6)
    assert balances()[0] == Decimal("360.10")


def test_only_a_person_can_tell_a_lost_last_line_from_a_part_of_the_month(files):
    files.post(MARCH)
    assert "stay in the books: 1" in files.post(MARCH[:-1])["notes"][-1]
    assert len(lines()) == 6
    files.post(MARCH[:-1], "--replace")
    assert len(lines()) == 5


def test_a_banks_lines_are_never_rewritten(files):
    files.post(MARCH, "--account", "Banco")
    assert counts(files.post([*MARCH[:1], "05/03/2026;Gás;-150,00", *MARCH[4:]])) == (1, 3)
    assert len(lines()) == 7


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_line_that_the_next_statement_repeats_is_one(files, order):
    april = [MARCH[-1], *(f"{day}/04/2026;Gás {day};-10,00" for day in range(11, 19))]
    for at in order:
        files.post([MARCH, april][at])
    assert len(lines()) == 14


def test_the_same_money_in_other_words(files):
    bank = ("--account", "Banco")
    files.post(["13/03/2026;Padaria Sol;-50,00", "14/03/2026;Pix Jardinagem Verde;-70,00"], *bank)
    answer = files.post(["13/03/2026;Farmácia Lua;-50,00", "14/03/2026;JARDINAGEM VERDE LTDA;-70,00"], *bank)
    assert [row["fate"] for row in answer["differences"]] == ["unsure_new", "unsure_known"]
    rows = [("2026-03-13", "COMPRA 01", -50), ("2026-03-13", "COMPRA 02", -50), ("2026-03-15", "TARIFA", -1)]
    answer = files.run("import_file", files.write([ofx(rows, balance=829)], header=""))
    assert (counts(answer), answer["accounts"]) == ((1, 2), ["Banco"])
    assert "a balance of 829.00 on Mar 15, 2026, and the books -171.00" in answer["warnings"][0]


@pytest.mark.parametrize(("row", "cause"), [("21/03/2026;Luz;doze", "Row 8"), ("21/03/2126;Luz;-1,00", "future")])
def test_a_file_goes_in_whole_or_not_at_all(files, row, cause):
    with pytest.raises(RentalfinError, match=f"(?s){cause}.*--set-aside"):
        files.post([*MARCH, row])
    assert everything_stored() == []
    answer = files.post([*MARCH, row], "--set-aside")
    assert (answer["new"], len(answer["warnings"])) == (6, 1)


def test_another_currency_is_refused(files):
    files.post(MARCH)
    with pytest.raises(RentalfinError, match="The file is in EUR, and these books are in BRL"):
        files.post(["2026-04-01;Rent;5.00;EUR"], header="Date;Description;Amount;Currency")


def test_an_unknown_layout_is_asked_about_once(files):
    rows, header = ["2026-03-01;2026-03-02;Gás;-5;-7", "2026-03-03;2026-03-05;Luz;-6;-9"], "Aa;Bb;Cc;Dd;Ee"
    with pytest.raises(RentalfinError, match="--columns"):
        files.post(rows, header=header)
    files.post(rows[:1], "--columns", "date=2,description=3,amount=5", header=header)
    files.post(rows, header=header)
    assert lines() == [("2026-03-02", -7, "Gás"), ("2026-03-05", -9, "Luz")]


def test_a_closed_month_stays_as_it_is(files):
    files.post(MARCH[:3])
    ClosedMonth.objects.create(property=Property.objects.get(), month="2026-03-01")
    assert files.post(MARCH)["new"] == 0
    assert (len(lines()), ReviewItem.objects.filter(kind="closed_month_changed", status="open").count()) == (3, 3)


def test_undoing_imports(files):
    files.post(MARCH)
    first = lines()
    files.post(["CA001;Ana Reis;20/04/2026;25/04/2026;3.000,00;1.000,00"], header=LIST)
    files.post([MARCH[0], "05/03/2026;Gás;-150,00", *MARCH[3:]])
    with pytest.raises(RentalfinError, match="Undo it first"):
        undo_import(0)
    undo_import(2)
    assert (lines(), findings(), balances()[2]) == (first, [], Decimal("2370.10"))
    undo_import(1)
    undo_import(0)
    assert (balances(), lines(), ReviewItem.objects.filter(status="open").count()) == ((0, 0, 0), [], 0)
    assert counts(files.post(MARCH)) == (6, 0)
    files.post(["CA001;Ana Reis;20/04/2026;25/04/2026;3.000,00;1.000,00"], header=LIST)
    assert balances()[2] == Decimal("2370.10")


def paid(day, amount, code="HMABCDEFG1", listing="Casa", currency="BRL", payout=None):
    stay = f"{day},Reservation,{code},01/05/2026,03/14/2026,04/25/2026,42,Ana Reis,{listing},,{currency},{amount},"
    return [f"{day},Payout,,,,,,,,Transfer to Banco,BRL,,{payout or amount}", stay]


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_channels_payouts_and_their_deposits_count_once(files, order):
    steps = [
        lambda: files.post(paid("03/15/2026", "900.00"), header=AIRBNB),
        lambda: files.post(paid("04/15/2026", "400.00"), header=AIRBNB),
        lambda: files.post(
            ["16/03/2026;Airbnb;900,00", "17/04/2026;Airbnb;400,00"], *["--account", "Banco"] * (order[2] != 2)
        ),
    ]
    assert sorted(counts(steps[at]()) for at in order) == [(1, 0), (1, 0), (2, 0)]
    assert balances() == (1300, 1300, 1300)
    assert [stay["net_value"] for stay in stays()] == ["1300.00"]
    assert sum(Decimal(row["revenue"]) for row in report("monthly", "--months", 24)["months"]) == 1300
    assert ReviewItem.objects.filter(status="open").count() == 0


def test_listings_are_chosen_once_and_foreign_lines_take_their_payouts_rate(files):
    rows = [*paid("03/15/2026", "100.00", listing="Praia", currency="USD", payout="1500.00")]
    rows.append(paid("03/15/2026", "200.00", "HMABCDEFG2", "Serra", "USD")[1])
    assert files.post(rows, "--dry-run", header=AIRBNB)["net"] == {"USD": "300.00"}
    with pytest.raises(RentalfinError, match=r"(?s)“Praia”; “Serra”.*--listing"):
        files.post(rows, header=AIRBNB)
    files.post(rows, "--listing", "praia", header=AIRBNB)
    assert counts(files.post(rows, header=AIRBNB)) == (0, 1)
    assert [amount for _day, amount, _text in lines()] == [-500, 500]
    assert balances() == (500, 500, 500)


def test_a_managers_file_is_not_added_to_the_channels_rent_by_default(files):
    files.post(paid("03/15/2026", "900.00"), header=AIRBNB)
    with pytest.raises(RentalfinError, match="rent from Airbnb"):
        files.post(MARCH)


def test_with_a_connection_files_are_evidence(pms, files):
    pms.debit("2026-02-13", 80)
    pms.credit("2026-02-20", 500, "Reembolso de danos")
    pms.sync("2026-06-01")
    answer = files.post(["13/02/2026;Roupas;-80,00", "14/02/2026;Gás;-5,00"])
    assert (counts(answer), "evidence" in answer["warnings"][0]) == ((0, 1), True)
    files.post(paid("03/15/2026", "900.00"), header=AIRBNB)
    assert (balances(), findings()) == ((420, 420, 420), [("stay_without_income", 900)])
    assert files.post(["13/12/2025;Gás;-20,00"])["new"] == 1  # before the connection's history


def test_a_calendar_gives_stays_with_no_money_and_drops_those_cancelled(files):
    def calendar(*years):
        events = "".join(
            f"BEGIN:VEVENT\nUID:{year}\nDTSTART;VALUE=DATE:{year}0110\nDTEND;VALUE=DATE:{year}0115\nSUMMARY:Reserved\nEND:VEVENT\n"
            for year in years
        )
        return files.post([f"{events}END:VCALENDAR"], header="BEGIN:VCALENDAR")

    assert counts(calendar(2026, 2090, 2091)) == (3, 0)
    assert counts(calendar(2091)) == (0, 1)
    assert (sorted(Sighting.objects.values_list("key", flat=True)), balances()) == (["2026", "2091"], (0, 0, 0))


def test_undoing_an_import_voids_the_other_side_of_a_transfer_marked_by_hand(files):
    files.post(MARCH[:1], "--account", "Banco")
    mark_as_transfer(Transaction.objects.get(), managers_account(Property.objects.get()), Act("moved"))
    undo_import()
    assert lines() == []


def test_the_forecast_follows_each_import_and_starts_from_money_on_its_way_too(files):
    for day, total in (("03/15/2026", "900.00"), ("04/15/2026", "1800.00")):
        files.post(paid(day, "900.00"), header=AIRBNB)
        assert report("forecast")["totals"][0]["safe_payout"]["balance"] == total
