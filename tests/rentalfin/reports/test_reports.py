import pytest

from ledger.errors import RentalfinError
from tests.scripted import ScriptedPms, command, report


@pytest.fixture
def two_currencies(pms):
    abroad = pms.server.properties["cabin"] = ScriptedPms("cabin", "USD")
    abroad.debit("2026-02-03", 7)
    pms.stay(paid=400)
    pms.credit("2026-01-10", 300)
    pms.debit("2026-01-12", 20.5, "Gás [bold]x[/bold] \x1b[2J")
    pms.debit("2026-02-12", 40, "Cloro")
    pms.debit("2026-02-28", 100, "Pagamento solicitado")
    pms.sync()


def test_totals_never_mix_currencies(two_currencies):
    balance = report("balance")
    assert (balance["currency"], balance["accounting"]) == (None, None)
    assert [(t["currency"], t["accounting"]) for t in balance["totals"]] == [("BRL", "139.50"), ("USD", "-7.00")]
    listed = report("transactions")
    assert (listed["net_sum_all_records"], listed["net_sums"]) == (None, {"BRL": "139.50", "USD": "-7.00"})
    months = report("monthly", "--as-of", "2026-02-28", "--months", 1)["months"]
    assert [(m["currency"], m["balance"]) for m in months] == [("BRL", "139.50"), ("USD", "-7.00")]
    assert report("balance", "--property", "cabin")["accounting"] == "-7.00"


def test_monthly(two_currencies):
    months = report("monthly", "--property", "casa", "--as-of", "2026-02-20", "--months", 3)["months"]
    assert [(m["month"], m["revenue"], m["expenses_by_category"], m["result"], m["balance"]) for m in months] == [
        ("2025-12", "0.00", {}, "0.00", "0.00"),
        ("2026-01", "300.00", {"gas": "20.50"}, "279.50", "279.50"),
        ("2026-02", "0.00", {"pool": "40.00"}, "-40.00", "239.50"),
    ]


def test_a_cut_list_says_so_and_pages_to_its_end(two_currencies):
    first = report("transactions", "--property", "casa", "--limit", 3)
    summary = [first[name] for name in ("returned", "total_records", "truncated", "net_sum_all_records")]
    assert summary == [3, 4, True, "139.50"]
    rest = report("transactions", "--property", "casa", "--limit", 3, "--offset", first["next_offset"])
    assert [row["amount"] for row in first["transactions"] + rest["transactions"]] == [
        "100.00",
        "40.00",
        "20.50",
        "300.00",
    ]
    assert rest["next_offset"] is None


@pytest.mark.parametrize(
    ("options", "net"),
    [
        (["--type", "debit"], "-160.50"),
        (["--category", "pool"], "-40.00"),
        (["--from", "2026-01-12", "--to", "2026-02-12"], "-60.50"),
        (["--as-of", "2026-01-31", "--to", "2026-12-31"], "279.50"),
    ],
)
def test_filters(two_currencies, options, net):
    assert report("transactions", "--property", "casa", *options)["net_sum_all_records"] == net


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["balance", "--property", "nowhere"], "no property “nowhere”"),
        (["balance", "--workspace", "nowhere"], "no workspace “nowhere”"),
        (["balance", "--as-of", "2026-02-30"], "as_of: .*YYYY-MM-DD"),
        (["balance", "--as-of", "0"], "as_of: .*YYYY-MM-DD"),
        (["balance", "--limit", "3"], "does not take --limit"),
        (["transactions", "--limit", "501"], "limit: .*500"),
        (["transactions", "--category", "pol"], "no category “pol”.*pool"),
        (["transactions", "--from", "2026-02-01", "--to", "2026-01-01"], "ends before it starts"),
    ],
)
def test_a_mistake_is_an_error_and_never_an_empty_result(two_currencies, arguments, message):
    with pytest.raises(RentalfinError, match=message):
        report(*arguments)


def test_tables_show_the_figures_and_keep_text_as_text(two_currencies):
    assert "139.50" in command("report", "balance")
    assert "1,000.00" in command("report", "reservations")
    assert "279.50" in command("report", "monthly", "--as-of", "2026-02-01")
    listed = command("report", "transactions")
    assert "[bold]x[/bold]" in listed
    assert "\x1b" not in listed


def test_a_pms_whose_day_is_ahead_of_ours_loses_no_payment(pms):
    pms.stay(paid=400)
    pms.sync("2099-01-01")
    assert (report("balance")["as_of"], report("balance")["confirmed"]) == ("2099-01-01", "400.00")


@pytest.mark.django_db
@pytest.mark.parametrize("name", ["balance", "transactions", "reservations", "monthly", "review", "proposed_rules"])
def test_reports_work_before_there_is_any_workspace(name):
    assert report(name)["freshness"] == {"last_sync": None, "warnings": []}
    assert command("report", name)
