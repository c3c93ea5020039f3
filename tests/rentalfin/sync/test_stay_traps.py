from decimal import Decimal
from itertools import combinations

import pytest

from reservations.models import Reservation
from tests.scripted import balances, queue, stays

REWRITES = {
    "code": {"code": "ZX900"},
    "name": {"guest_name": "MARCIA PRADO"},
    "placeholder": {"guest_name": "Guest Name"},
    "check_in": {"check_in": "2026-04-11"},
    "value": {"net_value": 1040},
}
MIXES = [mix for size in range(5) for mix in combinations(REWRITES, size) if not {"name", "placeholder"} <= set(mix)]


def settled_stay(pms):
    stay = pms.stay(paid=1000)
    pms.credit("2026-02-05", 1000)
    pms.sync("2026-04-01")
    return stay


@pytest.mark.parametrize("mix", MIXES, ids="+".join)
def test_id_changes_after_checkout(pms, mix):
    stay = settled_stay(pms)
    stay["id"] = "second"
    for name in mix:
        stay.update(REWRITES[name])
    pms.sync("2026-04-20")

    (kept,) = stays()
    assert (kept["code"], kept["guest_name"]) == ("CA001", "Márcia de Toledo Prado")
    assert (kept["check_in"], kept["net_value"]) == ("2026-04-10", "1000.00")
    assert kept["aliases"] == (["second", "ZX900"] if "code" in mix else ["second"])
    assert balances() == (1000, 1000, 1000)
    flags = [("value_changed", 40)] if "value" in mix else [("dates_changed", 0)] if "check_in" in mix else []
    assert queue() == flags


def test_id_changes_twice_and_each_change_is_small(pms):
    stay = settled_stay(pms)
    stay.update(id="second", code="ZX900", check_in="2026-04-11", net_value=1080)
    pms.sync("2026-04-20")
    stay.update(id="third", code="ZX901", guest_name="", net_value=1160)
    pms.sync("2026-05-20")

    assert [row["aliases"] for row in stays()] == [["second", "ZX900", "third", "ZX901"]]
    assert balances() == (1000, 1000, 1000)
    assert queue() == [("value_changed", 160)]


def test_flag_closes_when_the_value_is_put_back(pms):
    stay = settled_stay(pms)
    stay["net_value"] = 900
    pms.sync("2026-04-20")
    assert queue() == [("value_changed", 100)]
    stay["net_value"] = 1000
    pms.sync("2026-04-21")
    assert queue() == []


@pytest.mark.parametrize("seen_before", [True, False])
@pytest.mark.parametrize("new_first", [True, False])
def test_old_and_new_id_listed_together(pms, seen_before, new_first):
    old = pms.stay(paid=1000)
    pms.credit("2026-02-05", 1000)
    if seen_before:
        pms.sync("2026-04-01")
    pms.stays.insert(0 if new_first else 1, {**old, "id": "second", "check_in": "2026-04-11", "net_value": 1040})
    pms.sync("2026-04-20")

    assert [row["net_value"] for row in stays()] == ["1000.00"]
    assert balances() == (1000, 1000, 1000)
    assert queue() == [("value_changed", 40)]


def test_old_id_cancelled_and_new_id_live_is_one_live_stay(pms):
    old = pms.stay(paid=300)
    pms.sync()
    pms.stays.insert(0, {**old, "id": "second"})
    old.update(status="cancelled", paid_total=0)
    pms.sync("2026-03-10")
    assert [row["status"] for row in stays()] == ["booked"]
    assert balances() == (0, 300, 1000)


def test_code_changed_before_any_sync_saw_the_first(pms):
    pms.stay("ZX900", net=960, paid=1000)
    pms.credit("2026-02-05", 300, "Repasse reserva CA001 parc. 1")
    pms.credit("2026-04-12", 700, "Repasse reserva CA001 parc. 2")
    pms.sync("2026-05-01")
    assert balances() == (1000, 1000, 1000)
    assert queue() == [("provisional_link", 300), ("provisional_link", 700)]


def test_cancelled_then_reinstated(pms):
    stay = pms.stay()
    pms.sync()
    stay.update(status="cancelled", net_value=0)
    pms.sync("2026-03-10")
    assert balances() == (0, 0, 0)
    assert balances("--as-of", "2026-03-09") == (0, 0, 1000)
    assert [(row["status"], row["installments"]) for row in stays()] == [("cancelled", [])]

    stay.update(status="booked", net_value=1100)
    pms.sync("2026-03-20")
    assert balances() == (0, 0, 1100)
    assert Reservation.objects.get().cancelled_on is None


@pytest.mark.parametrize("guest", ["Otto Brandt", "Guest Name", "Márcia de Toledo Prado"])
def test_cancelled_and_the_nights_resold(pms, guest):
    stay = pms.stay()
    pms.sync()
    stay["status"] = "cancelled"
    pms.stay("CA002", net=1050, guest_name=guest)
    pms.sync("2026-03-10")
    assert [(row["code"], row["status"]) for row in stays()] == [("CA001", "cancelled"), ("CA002", "booked")]
    assert balances() == (0, 0, 1050)
    assert queue() == []


@pytest.mark.parametrize("same_id", [True, False])
@pytest.mark.parametrize("day", ["2026-03-10", "2026-05-10"])
def test_block_replaced_by_a_guest(pms, same_id, day):
    block = pms.stay("BLK1", net=0, status="blocked", guest_name="Uso do proprietário")
    pms.sync()
    pms.stays.clear()
    pms.stay(id=block["id"] if same_id else "guest", paid=200)
    pms.sync(day)
    assert [row["status"] for row in stays()] == (["booked"] if same_id else ["blocked", "booked"])
    assert balances() == (0, 200, 1000)
    assert queue() == []


def test_extended_before_arrival(pms):
    stay = pms.stay()
    pms.sync()
    stay.update(check_out="2026-04-18", net_value=1600.01)
    pms.sync("2026-03-20")
    (row,) = stays()
    assert row["check_out"] == "2026-04-18"
    assert [part["amount"] for part in row["installments"]] == ["800.01", "800.00"]
    assert queue() == []


def test_postponed_between_two_syncs_is_followed(pms):
    stay = pms.stay()
    pms.sync()
    stay.update(check_in="2026-08-01", check_out="2026-08-06", net_value=1500)
    pms.sync("2026-05-01")
    assert balances() == (0, 0, 1500)
    assert queue() == []


@pytest.mark.parametrize("second_code", ["CA002", "CA001", ""])
def test_one_guest_back_to_back(pms, second_code):
    first = pms.stay()
    second = pms.stay(second_code, "2026-04-15", "2026-04-20", id="other")
    pms.sync()
    first["id"], second["id"] = "first-v2", "other-v2"
    pms.stays.reverse()
    pms.sync("2026-05-01")
    assert [row["aliases"] for row in stays()] == [["first-v2"], ["other-v2"]]
    assert balances() == (0, 0, 2000)
    assert queue() == []


def test_a_finished_stays_code_given_to_a_new_booking(pms):
    settled_stay(pms)
    pms.stays.clear()
    pms.stay("CA001", "2026-09-01", "2026-09-05", 700, id="new", guest_name="Otto Brandt", booked_at="2026-06-01")
    pms.sync("2026-06-10")
    assert len(stays()) == 2
    assert balances() == (1000, 1000, 1700)


def test_future_stay_vanishes_and_returns(pms):
    pms.stay("CA000", "2026-03-20", "2026-03-22", 500, guest_name="Otto Brandt")
    stay = pms.stay(paid=300)
    pms.sync()
    pms.stays.remove(stay)
    pms.sync("2026-03-05")
    assert len(stays()) == 2
    assert balances() == (0, 0, 500)
    assert queue() == [("stay_missing", 1000)]

    pms.stays.append(stay)
    pms.sync("2026-03-06")
    assert balances() == (0, 300, 1500)
    assert queue() == []


def test_past_stays_that_drop_out_stay_as_they_are(pms):
    for day in range(10, 16):
        pms.stay(f"CA0{day}", f"2026-02-{day}", f"2026-02-{day + 1}", 100, 100)
    future = pms.stay()
    pms.sync()
    pms.stays[:] = [future]
    assert pms.sync("2026-03-02")["status"] == "ok"
    assert balances() == (0, 600, 1600)
    assert queue() == []


def test_stay_that_drops_out_unpaid_still_counts_and_is_questioned(pms):
    stay = pms.stay(paid=300)
    pms.stay("CA002", "2026-06-01", "2026-06-05", 0, status="blocked")
    pms.sync()
    pms.stays.remove(stay)
    pms.sync("2026-05-01")
    assert (balances(), queue()) == ((0, 300, 1000), [("stay_dropped", 700)])


@pytest.mark.parametrize("left", [0, 1])
def test_a_list_that_lost_most_stays_is_an_outage_until_a_person_agrees(pms, left):
    for day in range(10, 15):
        pms.stay(f"CA0{day}", f"2026-04-{day}", f"2026-04-{day + 1}", 100)
    pms.sync()
    del pms.stays[left:]
    assert pms.sync("2026-03-02")["status"] == "partial"
    assert balances() == (0, 0, 500)
    assert queue() == [("stays_outage", 500 - left * 100)]

    pms.sync("2026-03-03", "--accept-losses")
    assert balances() == (0, 0, left * 100)
    assert {kind for kind, _ in queue()} == {"stay_missing"}


@pytest.mark.parametrize(
    "second",
    [
        {"guest_name": "Otto Brandt", "net_value": 1100},
        {"check_in": "2026-04-11", "net_value": 1150},
        {"check_in": "2026-04-11", "guest_name": "Guest Name"},
    ],
)
def test_possible_duplicate_counts_once(pms, second):
    pms.stay(paid=300)
    other = pms.stay("CA002", paid=500, **second)
    pms.credit("2026-02-10", 200, "Repasse reserva CA002")
    pms.sync()
    assert [row["counted"] for row in stays()] == [True, False]
    assert balances() == (200, 500, 1000)
    assert queue() == [("possible_duplicate", other["net_value"])]


def test_duplicate_counts_when_its_original_goes(pms):
    first = pms.stay()
    pms.stay("CA002", net=1100, guest_name="Otto Brandt")
    pms.sync()
    pms.stays.remove(first)
    pms.sync("2026-03-02")
    assert balances() == (0, 0, 1100)
    assert queue() == [("stay_missing", 1000)]


def test_stays_that_a_person_told_apart_both_count(pms):
    pms.stay()
    second = pms.stay("CA002", net=1100, guest_name="Otto Brandt")
    pms.sync()
    Reservation.objects.filter(code="CA002").update(confirmed_distinct=True)
    second["paid_total"] = 0.5
    pms.sync("2026-03-02")
    assert balances() == (0, Decimal("0.50"), 2100)
    assert queue() == []


def test_another_guest_leaving_the_same_day_is_another_stay(pms):
    pms.stay()
    pms.stay("CA002", "2026-04-11", net=990, guest_name="Otto Brandt")
    pms.sync()
    assert balances() == (0, 0, 1990)
