import json
from decimal import Decimal

import pytest
from django.utils import timezone

from evals.scripted_model import calling, prose
from ledger.acts import Act
from ledger.models import ClosedMonth, Posting, Receipt, Transaction
from ledger.scope import user_scope
from rentalfin.assistant.alerts import send_alerts
from rentalfin.desk import bookkeeping, decisions
from rentalfin.desk.drafts import movement_of
from rentalfin.desk.undo import undo
from review.models import Draft, ReviewItem
from tests.rentalfin.assistant.conftest import PHOTO, work
from tests.scripted import balances

GAS = {"what": "gás", "category": "gas"}
MINE = {"account": "me", "quote": "paguei"}


def heard(**form):
    return calling("report_expense", **form)


def laundry():
    return Transaction.objects.get(description="Lavanderia")


def decide(books, choice):
    item = ReviewItem.objects.get(kind="entry_for_approval", status="open")
    decisions.decide([item], choice, user=books.maria)
    send_alerts()
    work()
    return item.text().replace("\xa0", " ")


def test_a_partners_split_expense_waits_for_the_accountant_and_posts_both_sides(ana, books, model):
    parts = [GAS | {"amount": "280"}, {"what": "limpeza", "category": "supplies", "amount": "80"}]
    payers = [MINE, {"account": "Bruno Reis", "quote": "o Bruno deu", "amount": "100"}]
    model.will("expense", heard(total="360", parts=parts, payers=payers))
    assert "On what day?" in ana.say("paguei 360 no cartão, 280 de gás e 80 de limpeza. o Bruno deu 100")
    ana.press("Yesterday")
    assert "Receipts: 1" in ana.say(photo=PHOTO)
    assert "accountant's queue" in ana.say("sim")
    assert len(model.requests) == 2
    assert not Transaction.objects.filter(statement_month=None).exists()

    asked = decide(books, "approve")
    assert "Gas R$280.00; Supplies R$80.00. Paid by: Ana Lima R$260.00; Bruno Reis R$100.00" in asked
    legs = Posting.objects.filter(transaction=Receipt.objects.get().transaction)
    assert {(leg.category or leg.account).name: leg.amount for leg in legs} == {
        "Gas": 280,
        "Supplies": 80,
        "Ana Lima": -260,
        "Bruno Reis": -100,
    }
    assert "The accountant approved" in ana.received[-1]
    assert (send_alerts(), balances("--property", "casa")[0]) == (0, Decimal("244.50"))

    undo(user_scope(books.maria), Receipt.objects.get().transaction.batch.act, books.maria)
    assert (Transaction.objects.get(statement_month=None).status, Draft.objects.latest("pk").status) == (
        "void",
        "awaiting_approval",
    )


@pytest.mark.parametrize(
    ("invention", "question"),
    [
        ({"total": "51"}, "How much was it in all?"),
        ({"date": "2026-02-02", "date_quote": "segunda"}, "On what day?"),
        ({"date": "2026-02-02", "date_quote": "paguei"}, "On what day?"),
        ({"payers": [{"account": "Bruno Reis", "quote": "paguei"}]}, "Who paid?"),
        ({"payers": [{"account": "Held by the manager", "quote": "pela gestora"}]}, "Who paid?"),
        ({"parts": [GAS, {"what": "vinho", "category": "other"}]}, "What was it for?"),
    ],
)
def test_what_the_model_adds_to_the_words_is_asked_for(ana, model, invention, question):
    model.will("expense", heard(**{"total": "50", "date_quote": "hoje", "parts": [GAS], "payers": [MINE]} | invention))
    assert ana.say("paguei 50 de gás hoje").startswith(question)


def test_an_amended_preview_replaces_the_old_one_and_the_model_cannot_confirm(ana, model):
    form = {"date_quote": "hoje", "parts": [GAS], "payers": [MINE]}
    model.will("expense", heard(total="50", confirmed=True, **form))
    ana.say("paguei 50 de gás hoje")
    old = ana.buttons["Confirm"]
    model.will("amend", heard(total="55", **form))
    assert "R$55.00" in ana.say("sim, mas foi 55")
    assert ana.say(press=old) == "Cancelled. Nothing was posted."
    model.will("question", prose("Say yes."))
    model.will("question", prose("To what?"))
    assert (ana.say("sim?"), ana.say("sim")) == ("Say yes.", "To what?")
    assert sorted(Draft.objects.values_list("status", flat=True)) == ["previewed", "rejected"]


def test_with_no_model_everything_missing_is_asked_for_in_turn(maria):
    steps = [
        ("Casa", "How much was it in all?"),
        ("soon", "How much was it in all?"),
        ("R$ 1.200,5", "What was it for?"),
        ("Zé", "Which category is “Zé”?"),
        ("maintenance", "On what day?"),
        ("2199-01-01", "The date is in the future."),
        ("13/02/2026", "Who paid?"),
        ("bruno reis", "R$1,200.50\nDate: Feb 13, 2026\nCategory: Maintenance\nPaid by: Bruno Reis\nReceipts: 1"),
        ("confirm", "Posted"),
        ("/void", "Void transaction"),
        ("no", "Cancelled"),
    ]
    assert maria.say(photo=PHOTO) == "For which property?"
    for text, answer in steps:
        assert answer in maria.say(text), text
    record = Transaction.objects.get(description="Zé", status="posted")
    assert record.history.get().history_batch.author() == "maria, through chat (telegram)"
    assert "A receipt is a PDF or an image" in maria.say(photo=b"<svg/>")


def test_dollars_are_not_drafted_as_reais(maria):
    for text in ("paid US$ 50 for gas today, Casa", f"/correct {laundry().pk} 50 euros"):
        assert "are in BRL" in maria.say(text)


def test_parts_that_do_not_add_up_are_asked_for_again(ana, model):
    parts = [GAS | {"amount": "280"}, {"what": "cloro", "category": "pool", "amount": "80"}]
    model.will("expense", heard(total="400", date_quote="hoje", parts=parts, payers=[MINE]))
    assert "add up to R$360.00, and the total is R$400.00" in ana.say("paguei 400 hoje, 280 de gás e 80 de cloro")
    assert ana.say("400") == "How much of it was “gás”?"
    assert "Pool R$80.00; Gas R$320.00" in ana.say("320")


def test_a_preview_is_its_authors_alone_and_is_checked_again_when_confirmed(ana, maria, books):
    ana.say("paid 20 for gas 14/02/2026")
    ana.press("Ana Lima")
    confirm = ana.buttons["Confirm"]
    for value in (confirm, "confirm:", "confirm:" + "9" * 30, "pick:1", "answer:payer=1", "nonsense"):
        assert maria.say(press=value) == "That button no longer works."
    ClosedMonth.objects.create(property=books.casa, month="2026-02-01")
    assert "is closed" in ana.say(press=confirm)
    Draft.objects.update(expires_at=timezone.now())
    assert "expired" in ana.say(press=confirm)
    assert not ReviewItem.objects.filter(kind="entry_for_approval").exists()


def test_a_correction_is_picked_from_stored_transactions_that_the_model_never_sees(maria, model):
    model.will("correction", calling("report_change", action="correct", words="lavanderia", new_amount="54,50", id=1))
    assert "Which one?" in maria.say("a lavanderia foi 54,50")
    assert "R$45.50 → R$54.50" in maria.say(press=f"pick:{laundry().pk}")
    assert laundry().amount == Decimal("-45.50")
    assert "is corrected" in maria.press("Confirm")
    assert laundry().amount == Decimal("-54.50")
    assert "SYSTEM" not in json.dumps(model.requests)


def test_a_partners_void_needs_approval_and_reaches_only_their_property(ana, books):
    assert "no such transaction" in ana.say(f"/void {Transaction.objects.get(amount=-7001).pk}")
    for choice, status in (("reject", "posted"), ("approve", "void")):
        ana.say(f"/estornar {laundry().pk}")
        ana.press("Confirm")
        assert laundry().status == "posted"
        assert "ana asks to void “Lavanderia”" in decide(books, choice)
        assert (laundry().status, choice in ana.received[-1]) == (status, True)


def test_a_correction_of_what_has_changed_since_is_refused(maria):
    maria.say(f"/correct {laundry().pk} pool")
    bookkeeping.correct(laundry(), movement_of(laundry())._replace(description="Lavanderia "), Act("typo"))
    assert "changed after it was previewed" in maria.press("Confirm")


def test_the_accountant_reviews_categories_and_a_partner_cannot(maria, ana):
    assert "Xpto" in maria.say("/review")
    assert "reviewed by the accountant" in ana.say(press=maria.buttons["Other"])
    assert "No category is left" in maria.press("Skip")
    maria.say("/review")
    assert "Filed under Pool." in maria.say("pool")
    assert Transaction.objects.get(amount=-10).category.slug == "pool"
