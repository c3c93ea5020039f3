import datetime as dt
import re
from tempfile import NamedTemporaryFile

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from ledger.errors import RentalfinError
from ledger.models import Source, Transaction
from ledger.scope import operator_scope
from pms_sim.generate import generate_world
from pms_sim.server import running
from rentalfin.api.local import read, read_operations
from tests.scripted import ScriptedPms, command, everything_stored, report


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
        (["balance", "--months", "3"], "does not take --months"),
        (["transactions", "--cursor", "junk"], "not one that this list gave"),
        (["explain_change", "--period", "September"], "Write a period as"),
        (["history", "--record", "transaction", "--id", "999999999"], "no such record"),
        (["transactions", "--limit", "501"], "limit: .*500"),
        (["transactions", "--category", "pol"], "no category “pol”.*pool"),
        (["transactions", "--from", "2026-02-01", "--to", "2026-01-01"], "ends before it starts"),
        (["reservations", "--from", "2026-02-01", "--to", "2026-01-01"], "ends before it starts"),
        (["receivables", "--from", "2026-02-01", "--to", "2026-01-01"], "ends before it starts"),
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


def test_a_cursor_is_not_shifted_by_new_rows(two_currencies, pms):
    first = report("transactions", "--property", "casa", "--limit", 2)
    pms.debit("2026-03-01", 1)
    pms.sync()
    rest = report("transactions", "--property", "casa", "--cursor", first["next_cursor"])
    assert ([row["amount"] for row in rest["transactions"]], rest["next_cursor"]) == (["20.50", "300.00"], None)


@pytest.mark.parametrize(
    ("search", "found"), [("GAS", 1), ("ga\u0301s bold", 1), ("pagamento cloro", 0), ("%", 0), ("", 4)]
)
def test_search_ignores_accents_and_case(two_currencies, search, found):
    assert report("transactions", "--property", "casa", "--search", search)["total_records"] == found


def test_receivables_by_due_date_sum_to_what_is_projected(pms):
    pms.stay(paid=500, observation="20% na reserva, 30% em 20/02, resto no check-in")
    pms.stay("CA002", "2026-05-01", "2026-05-08", 2000, 100, guest_name="Otto Brandt")
    pms.credit("2026-02-10", 250)
    pms.sync()
    answer = report("receivables", "--as-of", "2026-03-01")
    assert [(r["code"], r["due_date"], r["amount"], r["held"], r["state"]) for r in answer["receivables"]] == [
        ("CA002", "2026-02-01", "1000.00", "100.00", "overdue"),
        ("CA001", "2026-02-20", "250.00", "250.00", "with_manager"),
        ("CA001", "2026-04-10", "500.00", "0.00", "upcoming"),
        ("CA002", None, "1000.00", "0.00", "no_date"),
    ]
    balance = report("balance", "--limit", 1)
    assert answer["net_sum_all_records"] == balance["by_stay"]["net_sum_all_records"] == "2750.00"
    assert (balance["projected"], balance["by_stay"]["truncated"]) == ("3000.00", True)
    assert report("receivables", "--from", "2026-02-15", "--to", "2026-04-30")["net_sum_all_records"] == "750.00"
    assert "with_manager" in command("report", "receivables")


def test_explain_change_splits_the_difference_and_names_its_transactions(pms):
    pms.debit("2026-01-05", 100, "Conta de luz")
    pms.debit("2026-01-06", 70, "Cloro")
    corrected = pms.debit("2026-02-05", 9000, "Conta de luz")
    pms.debit("2026-02-06", 15, "Conta de luz anexo")
    pms.debit("2026-02-07", 5000, "Pagamento solicitado")
    pms.sync()
    corrected["value"] = 400
    pms.sync()
    answer = report("explain_change", "--period", "2026-02", "--limit", 1)
    (change,) = answer["changes"]
    assert (answer["against"]["first_day"], change["period_total"], change["change"]) == (
        "2026-01-01",
        "415.00",
        "245.00",
    )
    assert [(row["category"], row["change"]) for row in change["categories"]] == [
        ("electricity", "315.00"),
        ("pool", "-70.00"),
    ]
    power = change["categories"][0]["period"]
    assert ([row["amount"] for row in power["transactions"]], power["total_records"], power["truncated"]) == (
        ["400.00"],
        2,
        True,
    )

    partial = report(
        "explain_change", "--period", "2026-02-01..2026-02-28", "--against", "2025", "--as-of", "2026-02-05"
    )
    assert (partial["period"]["unfinished"], partial["changes"][0]["change"]) == (True, "400.00")
    assert "315.00" in command("report", "explain_change", "--period", "2026-02")


def compare_a_file(slug, *options):
    with NamedTemporaryFile("w") as file:
        print("Date,Description,Amount\n2026-01-15,Gas,-5.00", file=file, flush=True)
        command("reconcile", file.name, "--property", slug, *options)


def test_every_answer_says_when_the_last_sync_failed_and_never_where_the_pms_hides(pms):
    pms.debit("2026-01-05", 100)
    pms.sync()
    Source.objects.update(address=f"{pms.server.url}/hidden-key")
    with pytest.raises(RentalfinError):
        command("sync")
    compare_a_file("casa")
    arguments = {"history": ["--record", "transaction", "--id", Transaction.objects.get().pk]}
    for name in read_operations().keys() - {"whoami"}:
        answer = report(name, *arguments.get(name, []))
        assert "casa: the last sync failed" in answer["freshness"]["warnings"][0]
        assert "hidden-key" not in str(answer)
        assert "the last sync failed" in command("report", name, *arguments.get(name, []))
    (status,) = report("sync_status")["connections"]
    assert (status["status"], status["synced_as_of"]) == ("failed", "2026-03-01")


def test_query_counts_do_not_grow_with_rows(db):
    counts = []
    for slug, properties, years in (("small", 1, 1), ("large", 3, 3)):
        world = generate_world(
            seed=2, properties=properties, start=dt.date(2026 - years, 9, 1), today=dt.date(2026, 11, 1)
        )
        with running(world) as server:
            command("sync", "--url", server.url, "--workspace", slug)
        scope = operator_scope(slug)
        compare_a_file(world[0].id, "--workspace", slug)
        arguments = {"history": {"record": "transaction", "id": scope.of(Transaction).first().pk}}
        arguments["statement"] = {"property": world[0].id}
        counts.append({})
        for name, operation in read_operations().items():
            with CaptureQueriesContext(connection) as queries:
                read(operation.path, scope, arguments.get(name, {}))
            counts[-1][name] = len(queries)
    assert counts[0] == counts[1]


def test_guests_contact_details_are_never_stored(pms):
    note = "R$ 1.250,00 total: 50% em 2026-02-10 e 50% em 10.03.2026. zap +55 (71) 99999-8888, CPF 123.456.789-09"
    pms.stay(guest_name="Márcia Prado marcia@example.com", observation=note)
    pms.stay("CA002", net=0, net_value="?", observation="call 555-123-4567 or 612 345 678", phone="71988887777")
    pms.sync()
    stored = str(everything_stored())
    assert not re.search(r"example\.com|-8888|789-09|123-4567|345 678|71988887777", stored)
    assert "R$ 1.250,00 total: 50% em 2026-02-10 e 50% em 10.03.2026. zap [contact], CPF [contact]" in stored


def test_a_refund_reopens_no_stay_on_a_day_before_the_first_sync(pms):
    pms.stay(check_in="2026-02-05", check_out="2026-02-08", paid=1000)
    pms.credit("2026-02-10", 1000)
    pms.debit("2026-02-12", 100, "Reembolso ao hóspede reserva CA001")
    pms.sync()
    assert [report("balance", "--as-of", day)["projected"] for day in ("2026-02-28", "2026-03-01")] == ["900.00"] * 2
