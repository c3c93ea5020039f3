from decimal import Decimal

import pytest

from ledger.doubts import Doubt
from review.models import ReviewItem
from review.queue import ItemRow, plan_queue
from review.standing import recover, reopen, standing
from tests.scripted import queue, report


def test_a_dismissed_item_stays_dismissed_and_a_new_cause_is_raised(pms):
    line = pms.debit("2026-01-21", 500)
    pms.sync()
    line["value"] = 530
    pms.sync()
    ReviewItem.objects.update(status="dismissed")
    pms.debit("2026-03-01", 1)
    pms.sync()
    assert queue() == []
    line["value"] = 600
    pms.sync()
    assert queue() == [("statement_changed", 100)]


def test_queue_is_ordered_by_money_and_says_what_changed(pms):
    pms.debit("2026-01-20", 5, "Diversos")
    line = pms.debit("2026-01-21", 500)
    pms.sync()
    line["value"] = 530
    pms.sync()
    assert [item["text"] for item in report("review")["items"]] == [
        "Was: 2026-01-21 “Lavanderia” -500.00. Now: 2026-01-21 “Lavanderia” -530.00.",
        "“Diversos” of 2026-01-20 is filed under other, which may be wrong.",
    ]
    assert report("balance")["in_doubt"] == "30.00"


def item(kind="payout_overdue", status="open", **facts):
    return ItemRow(1, 1, status, kind, "1", Decimal(400), facts, None, 7)


def after(row, *amounts, key="1", has_news=True, **facts):
    for amount in amounts:
        doubts = [Doubt(row.kind, key, Decimal(amount), facts, None, 7)] if amount else []
        row = plan_queue([row], doubts, 1, answered=True, has_news=has_news)[0]
    return row


def state(row):
    return standing(row), row.amount, row.recovered


@pytest.mark.parametrize(
    ("amounts", "expected"),
    [
        ([400, "400.40", 100, 0], ("accepted", 400, 0)),
        ([700], ("open", 700, 0)),
        ([100, 350], ("open", 350, 0)),
        ([0, 400], ("open", 400, 0)),
    ],
)
def test_accepting_covers_no_money_that_goes_missing_later(amounts, expected):
    assert state(after(item(status="dismissed"), *amounts)) == expected


def test_a_decision_outlives_a_drifting_estimate_and_terms_that_are_changed_and_put_back():
    assert after(item("bill_missing", "dismissed"), 450).status == "dismissed"
    assert after(item(status="dismissed"), 0, 400, has_news=False).status == "dismissed"


def test_a_stated_recovery_is_taken_back_unless_the_books_have_shown_it():
    marked = recover(item(), Decimal(400))
    assert state(after(marked, 500)) == ("open", 500, 0)
    assert state(after(marked, 0, 100)) == ("open", 100, 400)
    assert state(after(reopen(after(marked, 150)), 150, has_news=False)) == ("open", 150, 250)


def test_a_month_called_normal_returns_when_its_total_rises_by_a_quarter():
    normal = item("anomaly", "dismissed", value_amount="1000")
    statuses = [after(normal, 700, value_amount=total).status for total in ("1000", "1250", "1300")]
    assert statuses == ["dismissed", "dismissed", "open"]


def test_only_money_that_the_owner_was_short_of_is_recovered():
    for kind in ("bill_missing", "unmatched_payout"):
        assert state(after(item(kind)._replace(disputed=True), 0)) == ("closed", 400, 0)
    lowered = item("value_changed", was_amount="1000", now_amount="600")._replace(disputed=True)
    for now, recovered in ((500, 0), (900, 300)):
        assert after(lowered, 1000 - now, key="2", was_amount="1000", now_amount=str(now)).recovered == recovered


def test_a_cancelled_stay_and_a_repeat_that_proves_a_habit_recover_nothing(pms):
    stay = pms.stay("CA001", "2026-01-15", "2026-01-20", booked_at="2026-01-02", paid=1000)
    for day in ("02-24", "02-27"):
        pms.debit(f"2026-{day}", 180, "Faxina")
    pms.sync()
    assert report("findings")["at_stake"] == "1180.00"
    stay["status"] = "cancelled"
    for day in ("03-02", "03-05", "03-08"):
        pms.debit(f"2026-{day}", 180, "Faxina")
    pms.sync("2026-03-09")
    assert [report("findings")[name] for name in ("at_stake", "recovered")] == ["0.00", "0.00"]


def test_a_late_payout_is_recovered_only_as_far_as_more_is_passed_on(pms):
    stay = pms.stay("CA001", "2026-01-15", "2026-01-20", booked_at="2026-01-02", paid=1000)
    pms.sync()
    for paid, credit, left, recovered in ((900, 0, 900, 0), (700, 150, 550, 150), (400, 250, 0, 400)):
        stay["paid_total"] = paid
        if credit:
            pms.credit("2026-03-01", credit)
        pms.sync()
        row = ReviewItem.objects.get(kind="payout_overdue")
        assert (row.amount * (row.status == "open"), row.recovered) == (left, recovered)


def test_a_disputed_installment_is_recovered_only_as_far_as_more_is_paid(pms):
    stay = pms.stay(observation="100% na reserva")
    pms.sync()
    ReviewItem.objects.update(disputed=True)
    for net, paid in ((800, 100), (300, 300)):
        stay.update(net_value=net, paid_total=paid)
        pms.sync()
        assert ReviewItem.objects.get(kind="installment_overdue").recovered == paid
