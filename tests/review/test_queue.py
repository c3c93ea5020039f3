from review.models import ReviewItem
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
