import html
import re

import pytest

from ledger.models import Category, Rule, Transaction
from rentalfin.desk.decisions import CHOICES
from reservations.models import Alias, GuestPayment, Reservation
from review.kinds import KINDS
from review.models import ReviewItem
from tests.rentalfin.desk.conftest import line, problems
from tests.scripted import balances, command, queue, report, stays


def kinds():
    return {kind for kind, _amount in queue()}


def stay_id(code="CA001"):
    return Reservation.objects.get(code=code).pk


def duplicate(pms):
    pms.stay(paid=100)
    pms.stay("CA002", net=800, paid=300, guest_name="Rui Paz")


def revalued(pms):
    stay = pms.stay(check_in="2026-02-10", check_out="2026-02-15")
    pms.sync()
    stay["net_value"] = 1050


def cancelled(pms):
    pms.stay(paid=400, status="cancelled")
    pms.credit("2026-02-10", 100)


def missing(pms):
    for number in range(3):
        pms.stay(f"CA00{number}", f"2026-0{number + 4}-10", f"2026-0{number + 4}-15")
    pms.sync()
    pms.stays.pop()


def unread(pms):
    pms.stay(observation="ver com o Zé")


def unmatched(pms):
    pms.stay(paid=600)
    pms.credit("2026-02-10", 500, "Repasse reserva ZZ999")


def vague(pms):
    pms.stay(paid=600)
    pms.credit("2026-02-10", 500, "Repasse de hospedagem")


def too_large(pms):
    pms.stay(paid=600)
    pms.stay("CA002", "2026-05-10", "2026-05-15", net=700, guest_name="Rui Paz", booked_at="2026-02-20")
    pms.credit("2026-02-10", 1500, "Repasse de hospedagem")


def early(pms):
    pms.stay(paid=600, booked_at="2025-12-01")


@pytest.mark.parametrize(
    ("cause", "kind", "choice", "value", "after"),
    [
        (duplicate, "possible_duplicate", "merge", "", (0, 300, 1000)),
        (duplicate, "possible_duplicate", "apart", "", (0, 400, 1800)),
        (revalued, "value_changed", "accept", "", (0, 0, 1050)),
        (revalued, "value_changed", "dismiss", "", (0, 0, 1000)),
        (cancelled, "cancelled_with_money", "retain", "250", (100, 250, 250)),
        (missing, "stay_missing", "cancel", "", (0, 0, 2000)),
        (unread, "unread_note", "at_arrival", "", (0, 0, 1000)),
        (unmatched, "unmatched_payout", "link", stay_id, (500, 600, 1000)),
        (vague, "provisional_link", "confirm", "", (500, 600, 1000)),
        (vague, "provisional_link", "not_rent", "", (500, 1100, 1500)),
        (too_large, "provisional_link", "confirm", "", (1500, 1500, 2200)),
        (too_large, "unmatched_payout", "link", lambda: stay_id("CA002"), (1500, 1500, 1700)),
        (early, "booked_before_start", "before", "450", (0, 150, 550)),
    ],
)
def test_a_decision_outlives_syncs_and_can_be_undone(pms, desk, cause, kind, choice, value, after):
    cause(pms)
    pms.sync()
    before = (balances(), queue(), stays())
    assert problems(page := desk.settle(kind, choice, value() if callable(value) else value)) == []
    pms.sync()
    assert (balances(), kind in kinds()) == (after, False)
    assert (("unmatched_payout", 500) in queue()) == (cause is too_large and choice == "confirm")
    assert problems(desk.undo(page)) == []
    pms.sync()
    assert (balances(), queue(), stays()) == before
    assert "cannot be undone, or was already" in problems(desk.undo(page))[0]


def test_every_choice_is_for_a_kind_that_exists():
    assert set(CHOICES) <= set(KINDS)


def test_undoing_a_filing_takes_back_what_it_taught_unless_it_was_changed_again(pms, desk):
    pms.debit("2026-02-10", 100, "Zé da Kombi 01")
    pms.sync()
    water = Category.objects.get(slug="water").pk
    desk.settle("unsure_category", "file", water)
    assert (
        "settled already"
        in problems(
            desk.client.post(
                "/admin/queue/settle/", {"items": ReviewItem.objects.get().pk, "choice": "dismiss"}, follow=True
            ).text
        )[0]
    )
    desk.undo()
    pms.debit("2026-03-01", 50, "Zé da Kombi 02")
    pms.sync()
    assert queue() == [("unsure_category", 50), ("unsure_category", 100)]
    page = desk.settle("unsure_category", "file", water)
    command("categorize", line("Zé da Kombi 01").pk, "gas")
    assert "changed again since" in problems(desk.undo(page))[0]
    assert line("Zé da Kombi 02").category.slug == "water"


def test_always_do_this_saves_only_what_it_previewed_and_rules_keep_their_record(pms, desk):
    for text in ("Nivaldo", "Nivaldo portaria", "Nivaldo cloro"):
        pms.debit("2026-02-10", 10, text)
    pms.sync()
    query = {"item": ReviewItem.objects.get(transaction=line("Nivaldo")).pk, "category": "staff"}
    page = desk.open("new_rule", **query)
    assert ("It would change 3 transactions." in page, "Nivaldo cloro" in page) == (True, True)
    form = {"category": "staff", "direction": "debit", "position": 50, "confidence": "high", "is_active": "on"}
    assert "It would change 1 transaction." in desk.submit("new_rule", query=query, phrases="portaria", **form)
    assert len(queue()) == 2
    desk.submit("new_rule", query=query, phrases="nivaldo", **form)
    assert (queue(), set(Transaction.objects.values_list("category__slug", flat=True))) == ([], {"staff"})

    command("categorize", line("Nivaldo cloro").pk, "pool")
    rule = Rule.objects.get(phrases="nivaldo")
    page = desk.open("rules", q="nivaldo", text="NIVALDO ronda")
    assert re.search(rf'(?s)id="tried".*Staff.*Rule {rule.pk}.*>nivaldo</a>.*?"Fired">3<.*?"Overruled">1<', page)
    desk.submit("move_rule", rule.pk, to="later")
    assert (
        Rule.objects.get(pk=rule.pk).position
        > Rule.objects.filter(position__gt=50, direction="debit").earliest("position").position
    )
    off = {**form, "phrases": "nivaldo", "is_active": ""}
    desk.submit("rule", rule.pk, page=desk.submit("rule", rule.pk, **off), **off)
    assert line("Nivaldo portaria").confidence == "low"


def test_a_payment_recorded_by_hand_counts_once_when_the_pms_reports_it(pms, desk):
    stay = pms.stay(paid=200)
    pms.sync()
    assert (
        "800.00 of the net left"
        in problems(desk.submit("record_payment", stay_id(), date="2026-02-20", amount="900"))[0]
    )
    desk.submit("record_payment", stay_id(), date="2026-02-20", amount="500")
    for reported, confirmed in ((200, 700), (400, 700), (700, 700), (900, 900)):
        stay["paid_total"] = reported
        pms.sync()
        assert balances()[1] == confirmed
    assert (balances("--as-of", "2026-02-25")[1], GuestPayment.objects.filter(by_person=True).count()) == (500, 0)


def test_marking_an_installment_as_paid_offers_only_what_is_unpaid_of_it(pms, desk):
    pms.stay(paid=200, observation="30% na reserva, resto no check-in")
    pms.sync()
    links = re.findall(r'href="([^"]+)">Mark as paid', desk.open("stay", stay_id()))
    forms = [desk.client.get(html.unescape(link)).text for link in links]
    assert [re.search(r'name="amount" value="(.*?)"', form)[1] for form in forms] == ["100.00", "700.00"]


def test_a_stay_added_by_hand_is_the_one_that_the_pms_lists_later(pms, desk):
    pms.sync()
    dates = {"check_in": "2026-04-10", "check_out": "2026-04-15", "booked_on": "2026-02-01", "status": "booked"}
    desk.submit("new_stay", guest_name="Marcia Prado", net="900", note="30% na reserva, resto no check-in", **dates)
    pms.sync()
    assert [part["amount"] for part in stays()[0]["installments"]] == ["270.00", "630.00"]
    pms.stay()
    pms.sync()
    assert (len(stays()), balances()[2]) == (1, 1000)


def test_merged_stays_count_once_even_if_the_one_kept_is_cancelled(pms, desk):
    kept = pms.stay()
    pms.stay("CA002", "2026-05-01", "2026-05-04", net=800, paid=300, guest_name="Rui Paz")
    pms.credit("2026-02-10", 100, "Repasse reserva CA002")
    pms.sync()
    desk.submit("merge_stay", stay_id("CA002"), into=stay_id(), reason="moved")
    pms.sync()
    assert (balances(), queue()) == ((100, 300, 1000), [])
    kept["status"] = "cancelled"
    pms.sync()
    assert balances() == (100, 300, 800)
    kept["status"] = "booked"
    desk.submit("unmerge_stay", stay_id("CA002"), reason="two guests")
    pms.sync()
    assert balances() == (100, 300, 1800)


def test_a_wrong_automatic_merge_is_undone(pms, desk):
    pms.stay(paid=100)
    pms.sync()
    pms.stay("CA002", net=950, paid=300, guest_name="Márcia Prado")
    pms.sync()
    assert len(stays()) == 1
    desk.submit("separate_stay", Alias.objects.get(kind="id").pk, reason="two sisters, two rooms")
    pms.sync()
    assert [(s["code"], s["net_value"], s["paid_by_guest"], s["aliases"]) for s in stays()] == [
        ("CA001", "1000.00", "100.00", []),
        ("CA002", "950.00", "300.00", []),
    ]
    assert (balances(), report("balance")["in_doubt"]) == ((0, 400, 1950), "0.00")
