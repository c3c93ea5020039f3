from decimal import Decimal

import pytest

from ledger.acts import Act
from ledger.errors import RentalfinError
from ledger.models import Batch, Property, Transaction
from pms_sim.dialects.parameters import Parameters
from pms_sim.wire import Answer
from rentalfin.sync.connectors.http import Manners, reader_for
from rentalfin.sync.connectors.platform import Access
from rentalfin.sync.edits import editing
from reservations.models import Reservation, StayLink
from review.models import ReviewItem
from tests.scripted import balances, command, lines, queue, report, stays


@pytest.fixture
def manager(account):
    return account("stays")


def ledger_lines(manager, change):
    manager.rewrite(manager.server.listing_id("casa"), lambda answer: change(answer["accounts"]))


def test_a_window_withdraws_nothing_outside_it_and_older_ones_are_read_in_turn(manager):
    home = manager.home
    home.details["history_start"] = "2024-01-01"
    home.debit("2024-01-20", 10)
    old = [
        home.stay(f"CA{n}00", f"{month}-10", f"{month}-15", booked_at=f"{month}-01")
        for n, month in enumerate(["2024-03", "2024-09", "2025-03"])
    ]
    home.stay("CA800", "2026-05-01", "2026-05-05", guest_name="Rui Paz")
    home.stay("CA900")
    manager.connect("2026-03-01")
    for stay in old:
        stay["paid_total"] = 1000

    seen = []
    for _turn in range(4):
        manager.sync()
        seen.append([stay.code for stay in Reservation.objects.filter(payments__amount=1000).order_by("code")])
        assert not Reservation.objects.filter(listed=False).exists()
    assert seen == [["CA200"], ["CA100", "CA200"], *[["CA000", "CA100", "CA200"]] * 2]

    home.stays.pop()
    manager.sync()
    assert queue() == [("stay_missing", 1000)]


def test_a_line_is_followed_by_its_id_whatever_changes(manager):
    line, twin = manager.home.debit("2026-01-30", 100), manager.home.debit("2026-01-30", 100)
    line["id"], twin["id"] = "a", "b"
    manager.connect("2026-03-01")
    ids = set(Transaction.objects.values_list("pk", flat=True))
    line.update(date="2026-02-03", value=140, description="Gás")
    twin["id"] = "entered again"
    manager.settled_sync("2026-03-02")
    assert lines() == [("2026-01-30", -100, "Lavanderia"), ("2026-02-03", -140, "Gás")]
    assert set(Transaction.objects.values_list("pk", flat=True)) == ids
    assert queue() == [("statement_changed", 40)]


def test_a_credit_goes_to_the_stay_that_stays_names_and_either_code_finds_it(manager):
    manager.home.stay("CA001", paid=1000)
    manager.home.stay("CA002", "2026-05-01", "2026-05-05", paid=1000, guest_name="Rui Paz")
    manager.home.credit("2026-02-10", 400, "Repasse CA002")
    ledger_lines(manager, lambda rows: [row.update(transactionName="Diárias") for row in rows])
    manager.connect("2026-03-01")
    assert list(StayLink.objects.values_list("reservation__code", "method")) == [("CA002", "code")]
    assert all(len(stay["aliases"]) == 1 for stay in stays())


@pytest.mark.parametrize(
    ("status", "twin", "balance"), [("paid", False, 300), ("paid", True, 300), ("await", False, 1000)]
)
def test_a_settlement_is_a_payout_once_paid_and_never_an_expense(manager, status, twin, balance):
    manager.home.credit("2026-02-01", 1000, "Ressarcimento de danos")
    manager.home.debit("2026-02-20", 700, "Manutenção e saldo")["kind"] = "payout"

    def change(rows):
        for row in [row for row in rows if row["type"] == "balance"]:
            row["status"] = status
            rows += [row | {"_id": "d" * 24, "type": "debit"}] * twin

    ledger_lines(manager, change)
    manager.connect("2026-03-01")
    with editing(Property.objects.get(), Act("Filed by its words")) as edit:
        edit.revise([e.id for e in edit.entries if e.amount < 0], category_id=edit.books.chart.category_id["other"])
    assert balances()[0] == balance
    assert not Transaction.objects.filter(category__kind="expense").exists()


def test_totals_that_differ_are_shown_until_they_agree(manager):
    manager.home.debit("2026-02-20", 70)
    manager.rewrite(
        manager.server.listing_id("casa"), lambda answer: answer["lifeBalance"]["_mcval"].update(BRL=stated)
    )
    stated = -50
    manager.connect("2026-03-01")
    assert (balances()[0], queue()) == (-70, [("totals_differ", 20)])
    assert (
        "a balance of -50.00, and what it lists adds up to -70.00"
        in ReviewItem.objects.get(kind="totals_differ").text()
    )
    stated = -70
    assert (manager.sync()["status"], queue()) == ("ok", [])
    manager.server.totals_gap = 500
    manager.sync()
    assert set(queue()) == {("totals_differ", 5)}


@pytest.mark.parametrize(
    "damage",
    [
        *({"_mcval": {"USD": 70}}, {"_mcval": {"BRL": "70"}}, {"date": None}, {"type": "transfer"}),
        {"type": "credit", "_mcval": {"BRL": -70}},
        {"type": "balance", "_mcvalpaid": {"BRL": 30}},
    ],
)
def test_an_unreadable_line_is_held_and_what_was_stored_stays(manager, damage):
    manager.home.debit("2026-02-20", 70)
    manager.connect("2026-03-01")
    ledger_lines(manager, lambda rows: [row.update(damage, internalNote="ana@example.com") for row in rows])
    assert manager.sync()["status"] == "partial"
    assert (balances()[0], [kind for kind, _ in queue()]) == (-70, ["held_record"])
    assert "example.com" not in ReviewItem.objects.get(kind="held_record").text()


def test_a_stay_with_no_net_is_held_and_a_hold_is_no_stay(manager):
    manager.home.stay("CA001", net=1000.004)
    manager.home.stay("CA002", "2026-05-01", "2026-05-05")
    manager.home.stay("CA003", "2026-06-01", "2026-06-05", status="reserved")
    manager.rewrite("export", lambda rows: [row.pop("buyPrice") for row in rows if row["partnerCode"] == "CA002"])
    manager.connect("2026-03-01")
    assert [(stay["code"], Decimal(stay["net_value"])) for stay in stays()] == [("CA001", 1000)]
    assert "“buyPrice” is missing" in ReviewItem.objects.get(kind="held_record").text()


@pytest.mark.parametrize(
    "sign", [{"isMaster": True}, {"childs": [{"_idlisting": "a" * 24}]}, {"_idlisting": "a" * 24}, "exported twice"]
)
def test_a_group_booking_is_held_in_doubt_and_its_credit_settles_no_other_stay(manager, sign):
    manager.home.stay("CA001", paid=1000)
    manager.home.stay("GR001", "2026-05-01", "2026-05-05", net=3000, paid=3000, guest_name="Rui Paz")
    manager.home.credit("2026-02-10", 1000, "Repasse GR001")
    ledger_lines(manager, lambda rows: [row.update(transactionName="Repasse de hospedagem") for row in rows])
    if isinstance(sign, dict):
        manager.rewrite("/reservations", lambda rows: [row.update(sign) for row in rows[1:]])
    else:
        manager.rewrite("export", lambda rows: rows.extend(rows[1:]))
    manager.connect("2026-03-01")
    assert (balances(), queue()) == ((1000, 2000, 2000), [("held_record", 3000), ("unmatched_payout", 1000)])
    assert "held some records back" in report("balance")["freshness"]["warnings"][0]


@pytest.mark.parametrize(("theirs_on", "projected"), [("2026-02-10", 200), ("2026-01-20", 1000)])
def test_a_co_owner_is_not_promised_the_whole_net_and_a_former_owner_takes_nothing(manager, theirs_on, projected):
    manager.home.stay(paid=400)
    manager.home.credit("2026-02-10", 200)
    manager.connect("2026-01-01")
    server, other = manager.server, "b" * 24
    manager.rewrite("/finance/owners", lambda owners: owners.append(owners[-1] | {"_id": other}))
    respond = server.respond

    def with_their_ledger(request):
        if other not in request.path:
            return respond(request)
        asked = Parameters.of_query(request)
        return Answer({"accounts": [{"type": "credit"}] * (asked.get("from") <= theirs_on <= asked.get("to"))})

    server.respond = with_their_ledger
    manager.sync("2026-03-01")
    assert (balances()[0], balances()[2]) == (200, projected)
    told = [item.text() for item in ReviewItem.objects.filter(kind="held_record")]
    assert ["another owner" in text for text in told] == [True] * (projected == 200)
    ReviewItem.objects.update(status="dismissed")
    assert report("balance")["confirmed_complete"] == (projected != 200)


def test_a_settlement_of_the_owners_debt_is_not_taken_for_a_payout(manager):
    manager.home.debit("2026-01-20", 300)
    manager.home.debit("2026-01-31", 300, "Saldo")["kind"] = "payout"
    manager.home.credit("2026-02-10", 200, "Ressarcimento de danos")
    manager.home.debit("2026-02-20", 100, "Saldo")["kind"] = "payout"
    manager.connect("2026-03-01")
    assert (balances()[0], queue()) == (-200, [("held_record", 300)])


def test_a_key_that_may_not_read_contracts_still_syncs_and_one_with_no_ledger_is_refused(manager):
    manager.home.debit("2026-02-20", 70)
    manager.server.forbidden = ("/settings",)
    manager.connect("2026-03-01")
    manager.server.forbidden = ("/finance",)
    with pytest.raises(RentalfinError, match=r"the key was refused \(HTTP 403\)"):
        manager.sync()
    assert (balances()[0], Batch.objects.latest("pk").key_refused) == (-70, True)


@pytest.mark.parametrize(("since", "found"), [("2026-02-01", 1), ("2026-02-02", 0)])
def test_a_contract_judges_no_booking_made_before_it(manager, since, found):
    manager.home.details["commission_rate"] = 0.1
    manager.home.stay(booked_at="2026-02-01")
    manager.rewrite("owner-contract", lambda answer: answer.update(duration={"from": since}))
    manager.connect("2026-03-01")
    assert ReviewItem.objects.filter(kind="commission_overcharged").count() == found


def test_no_post_is_sent_that_could_write(manager):
    with reader_for(Access(manager.server.api_url), Manners()) as reader, pytest.raises(RentalfinError, match="read"):
        reader.post("/booking/reservations", json={})
    assert manager.server.log == []


def test_the_command_lists_and_takes_keys_from_no_argument(manager, monkeypatch):
    with pytest.raises(RentalfinError, match="Set RENTALFIN_STAYS_CLIENT_ID"):
        command("connect", "stays", "--url", manager.server.url)
    manager.connect("2026-03-01")
    assert "Vizinho" in command("connect", "stays", "--url", manager.server.url)
    with pytest.raises(RentalfinError, match="names 2 listings"):
        command("connect", "stays", "--url", manager.server.url, "--listing", "a")
    assert [property.slug for property in Property.objects.all()] == ["casa"]
