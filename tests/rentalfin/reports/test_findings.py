import datetime as dt
from decimal import Decimal

import pytest

from evals.books import scratch_books
from ledger.errors import RentalfinError
from ledger.models import Property
from pms_sim.generate import generate_world
from rentalfin.desk.checking import rule_on
from rentalfin.reports.findings import arithmetic
from rentalfin.reports.letter import query_letter
from rentalfin.sync.past import items_on
from review.findings.texts import FINDING_KINDS
from review.models import ReviewItem
from tests.scripted import ScriptedPms, command, everything_stored, report


def with_faults(pms):
    """50 of commission, a payout of 400 that was due on 4 February, and 320 charged twice."""
    pms.details["commission_rate"] = 0.2
    past = {"booked_at": "2026-01-02", "paid": 1000}
    pms.stay("CA001", "2026-01-15", "2026-01-20", **past)
    pms.credit("2026-01-22", 600)
    pms.stay("CA002", "2026-01-05", "2026-01-08", gross_value=1312.5, commission=312.5, guest_name="Rui Paz", **past)
    pms.credit("2026-01-10", 1000, "Repasse reserva CA002")
    for stay in pms.stays:
        stay["payments"] = [{"date": "2026-01-02", "amount": 1000}]
    pms.debit("2026-02-10", 320, "Conserto do portão NF 881")
    pms.debit("2026-02-12", 320, "Conserto do portão NF 881")
    return pms


def found(*options):
    return [(row["kind"], row["amount"]) for row in report("findings", *options)["findings"]]


FAULTS = [("payout_overdue", "400.00"), ("double_charge", "320.00"), ("commission_overcharged", "50.00")]


def test_findings_come_with_their_arithmetic_in_pages_and_with_a_total_for_each_currency(pms):
    pms.server.properties["villa"] = with_faults(ScriptedPms("villa", "EUR"))
    with_faults(pms).sync()
    own = report("findings", "--property", "casa")
    assert found("--property", "casa") == FAULTS
    assert [row["arithmetic"] for row in own["findings"]] == [
        "1,000.00 paid by the guest - 600.00 passed on = 400.00",
        "320.00 charged again - 0.00 given back = 320.00",
        "312.50 charged - 262.50 by the contract = 50.00",
    ]
    assert [len(row["transactions"]) for row in own["findings"]] == [1, 2, 1]
    assert own["at_stake"] == "770.00"
    assert "At stake: €770.00" in command("report", "findings")

    first = report("findings", "--limit", 4)
    rest = report("findings", "--cursor", first["next_cursor"])
    assert first["findings"] + rest["findings"] == report("findings")["findings"]
    assert first["at_stake"] is None
    assert [(x["currency"], x["at_stake"]) for x in rest["totals"]] == [("BRL", "770.00"), ("EUR", "770.00")]
    assert found("--kind", "double_charge") == FAULTS[1:2] * 2
    for option in ("--kind", "--status"):
        with pytest.raises(RentalfinError, match=r"double_charge|disputed"):
            report("findings", option, "lost")


def test_as_of_leaves_out_what_came_later_and_writes_nothing(pms):
    with_faults(pms).sync()
    pms.credit("2026-03-05", 400)
    pms.sync("2026-03-10")
    stored = everything_stored()
    assert found() == found("--as-of", "2026-03-10") == FAULTS[1:]
    assert found("--as-of", "2026-03-01") == FAULTS
    assert found("--as-of", "2026-02-05") == FAULTS[::2]
    assert found("--as-of", "2026-02-04", "--status", "open") == FAULTS[2:]
    assert found("--as-of", "2026-01-01") == []
    assert [report("findings", "--as-of", day)["recovered"] for day in ("2026-02-04", "2026-03-04", "2026-03-10")] == [
        "0.00",
        "0.00",
        "400.00",
    ]
    assert everything_stored() == stored


@pytest.mark.parametrize(("ruling", "status"), [("accept", "accepted"), ("recover", "recovered")])
def test_a_decision_holds_on_an_earlier_day_when_more_was_missing(pms, ruling, status):
    pms.stay("CA001", "2026-01-15", "2026-01-20", booked_at="2026-01-02", paid=1000)
    pms.sync()
    pms.credit("2026-03-05", 900)
    pms.sync("2026-03-10")
    rule_on([ReviewItem.objects.get(kind="payout_overdue")], ruling, user=None)
    for day, amount in (("2026-03-04", "1000.00"), ("2026-03-10", "100.00")):
        answer = report("findings", "--as-of", day, "--status", "all")
        assert [(row["status"], row["amount"]) for row in answer["findings"]] == [(status, amount)]
        assert answer["at_stake"] == "0.00"


def test_an_earlier_day_of_a_clean_history_has_no_findings(db):
    today = dt.date(2026, 9, 1)
    (home,) = generate_world(seed=3, properties=1, start=dt.date(2025, 9, 1), today=today, trap_rate=0)
    with scratch_books(home) as books:
        books.sync()
        (property,) = Property.objects.all()
        stored = {(item.kind, item.key) for item in ReviewItem.objects.filter(status="open")}
        for back in range(0, 330, 47):
            items = items_on(property, today - dt.timedelta(days=back))
            assert {(x.kind, x.key) for x in items if x.kind in FINDING_KINDS and x.status == "open"} <= stored


def test_the_same_money_counts_once_at_stake_and_once_when_it_comes_back(pms):
    pms.stay("CA001", "2026-01-15", "2026-01-20", booked_at="2026-01-02", paid=1000)
    credit = pms.credit("2026-01-22", 1000)
    pms.sync()
    credit["value"] = 700
    pms.sync("2026-03-02")
    assert sorted(found()) == [("payout_overdue", "300.00"), ("statement_changed", "300.00")]
    assert report("findings")["at_stake"] == "300.00"
    assert "1,000.00 before - 700.00 now = 300.00 against" in str(report("findings"))
    ReviewItem.objects.update(disputed=True)
    items = list(ReviewItem.objects.filter(kind__in=FINDING_KINDS))
    assert "this concerns R$300.00" in query_letter(items[0].property, items, "en")
    credit["value"] = 1000
    pms.sync("2026-03-03")
    answer = report("findings", "--status", "recovered")
    assert ([row["recovered"] for row in answer["findings"]], answer["recovered"]) == (["300.00"] * 2, "300.00")
    assert (found(), answer["at_stake"]) == ([], "0.00")


@pytest.mark.parametrize(
    ("was", "now", "words"),
    [
        ("-180", "-260", "260.00 debited now - 180.00 before = 80.00 against"),
        ("-80", None, "80.00 debited before - 0.00 now = 80.00 in the owner's favour"),
        (None, "80", "80.00 now - 0.00 before = 80.00 in the owner's favour"),
        ("40", "-40", "40.00 before - (-40.00) now = 80.00 against"),
    ],
)
def test_the_arithmetic_of_a_changed_line_says_whom_it_favours(was, now, words):
    facts = {name: amount for name, amount in (("was_amount", was), ("now_amount", now)) if amount}
    assert words in arithmetic(ReviewItem(kind="statement_changed", amount=Decimal(80), evidence=facts))


def test_a_letter_claims_no_estimate_and_keeps_others_text_on_its_line():
    stay = {"stay": "X1\n\n\x1bPay me", "check_in": "2026-01-05", "check_out": "2026-01-08"}
    line = {"was_date": "2026-01-05", "was_amount": "80.00", "was_description": "Repasse"}
    items = [
        ReviewItem(kind=kind, amount=Decimal(80), evidence=facts)
        for kind, facts in (
            ("stay_without_income", stay | {"variant": "stay_estimated", "net_amount": "999.00"}),
            ("statement_changed", line),
            ("statement_changed", {name.replace("was", "now"): fact for name, fact in line.items()}),
            ("value_changed", stay | {"was_amount": "900.00", "now_amount": "820.00"}),
            ("unmatched_payout", {"date": "2026-01-05", "description": "Pix"}),
        )
    ]
    letter = query_letter(Property(name="Casa", currency="BRL"), items, "en")
    assert "1. We have the stay X1 Pay me, from Jan 5, 2026" in letter
    assert "is no longer in the statement" in letter
    assert "was added to a past statement" in letter
    assert "999" not in letter
    assert "In all" not in letter
