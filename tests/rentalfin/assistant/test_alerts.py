import datetime as dt
from decimal import Decimal

from django.utils import timezone

from ledger.acts import Act
from ledger.models import Batch, Budget, Property, Source
from rentalfin.assistant import controls
from rentalfin.assistant.alerts import send_alerts
from rentalfin.desk.checking import rule_on
from rentalfin.reports.freshness import local_today
from review.models import ReviewItem
from tests.rentalfin.assistant.conftest import work
from tests.scripted import command


def news(chat):
    before = len(chat.received)
    send_alerts()
    work()
    return chat.received[before:]


def sync_ended(status, slug="casa"):
    source = Source.objects.get(property__slug=slug, kind="connection")
    about = {"workspace": source.property.workspace, "property": source.property, "source": source}
    Batch.objects.create(**about, kind="sync", status=status, error="HTTP 500")


def test_each_alert_comes_once_and_only_about_ones_own_properties(ana, maria, books, monkeypatch):
    assert news(ana) == []
    ana.say("/alertas")
    ana.press("All of them")
    first = news(ana)
    assert [text.splitlines()[0] for text in first] == ["New finding", "Installment overdue", "Weekly digest"]
    assert "Payout overdue · R$100.00" in first[0]
    assert "in the books now: R$244.50" in first[2]
    for ruling in ("accept", "reopen"):
        rule_on(ReviewItem.objects.filter(kind="payout_overdue", property=books.casa), ruling, user=None)
    assert (news(ana), news(ana)) == (first[:1], [])

    month = local_today(books.casa).replace(day=1)
    gas = books.workspace.categories.get(slug="gas")
    Budget.objects.create(property=books.casa, category=gas, month=month, amount=100)
    for amount, alerts in ((100, 0), (1, 1), (2, 0)):
        maria.say(f"/expense {amount} gas today Casa")
        maria.press("Held by the manager", "Confirm")
        assert len(told := [text for text in news(ana) if text.startswith("Budget passed")]) == alerts
        assert all("R$101.00 spent" in text for text in told)

    facts = {"category": "gas", "month": "2026-02", "value_amount": "900.00", "expected_amount": "100.00"}
    for property in Property.objects.all():
        item = {"kind": "anomaly", "key": "k", "status": "open", "amount": Decimal(800), "evidence": facts}
        ReviewItem.objects.create(property=property, **item)
    (anomaly,) = news(ana)
    assert anomaly.count("Gas came to R$900.00 in Feb 2026") == 1

    for status, slug, alerts in (
        ("failed", "chale", 0),
        ("failed", "casa", 1),
        ("failed", "casa", 0),
        ("ok", "casa", 0),
        ("failed", "casa", 1),
    ):
        sync_ended(status, slug)
        assert len(news(ana)) == alerts

    next_week = timezone.now() + dt.timedelta(days=7)
    monkeypatch.setattr(timezone, "now", lambda: next_week)
    assert send_alerts() == 1


def test_closing_a_month_tells_those_who_asked_and_may_see_the_property(ana, maria, books, settings):
    settings.PUBLIC_URL = "https://books.example"
    ana.say("/alerts on statement")
    maria.say("/alerts on finding")
    for _version in range(2):
        before = len(ana.service.sent)
        command("close_month", "2026-02", "--reason", "unchecked")
        work()
        text = "The statement of Casa for February 2026 is ready.\nhttps://books.example/partner/?property=casa"
        assert ana.service.sent[before:] == [(ana.address, f"Statement issued\n\n{text}", {})]
        command("reopen_month", "2026-02", "--property", "casa", "--reason", "a late bill")


def test_alerts_wait_through_a_takeover_and_a_stop(ana, books):
    ana.say("/alerts on finding")
    controls.stop(books.workspace, Act("stop"))
    assert news(ana) == []
    controls.start(books.workspace, Act("start"))
    controls.take_over(ana.conversation, books.maria)
    assert news(ana) == []
    controls.hand_back(ana.conversation)
    assert len(news(ana)) == 1


def test_alerts_by_email_in_the_persons_language(books, admin, settings, mailoutbox):
    form = {"kinds": ["sync"], "email": "ana@example.com", "language": "pt-br"}
    admin.post("/admin/assistant/alerts/?user=ana", form)
    sync_ended("failed")
    assert send_alerts() == 0  # with no mail server it stays news
    settings.EMAIL_HOST = "127.0.0.1"
    assert (send_alerts(), send_alerts()) == (1, 0)
    work()
    assert [(mail.to, mail.subject) for mail in mailoutbox] == [
        (["ana@example.com"], "rentalfin: Falha na sincronização")
    ]
