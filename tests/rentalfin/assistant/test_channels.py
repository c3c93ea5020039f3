"""Both chat services, through their stand-ins."""

import datetime as dt
import time

import pytest
from django.db import connection, transaction
from django.utils import timezone
from django_q.models import OrmQ

from evals.scripted_model import calling, prose
from ledger.errors import RentalfinError
from ledger.models import Membership, Receipt, Transaction
from ledger.people import issue_login
from ledger.setup import create_workspace
from rentalfin.assistant import bots, contacts, controls, outbox, pipeline, routing
from rentalfin.assistant.channels import polling
from rentalfin.models import Conversation, LinkCode, Message
from tests.rentalfin.assistant.conftest import PHOTO, later, work


def previewed(chat, **options):
    chat.say("paid 120 for gas today, Casa", **options)
    assert "Shall I post it?" in chat.press("Held by the manager")
    return chat.buttons["Confirm"]


def typed():
    return list(Transaction.objects.filter(statement_month=None).values_list("amount", flat=True))


def test_a_stranger_gets_one_fixed_line_and_a_code_works_once(phone, books):
    assert phone.say("/balance workspace=main") == "Este chat é privado. Peça um código ao seu contador e envie-o aqui."
    assert phone.say("/balance") == phone.say("ABCDEFGHJKLM") == ""
    assert not Message.objects.filter(author="person").exists()

    code = contacts.issue_code(books.workspace, books.ana, "en")
    assert "Hello" in phone.say(f"/start {code.lower()}")
    assert "R$244.50" in phone.press("Balance")
    assert "privado" in phone.other("77").say(code)
    assert not Message.objects.filter(text__icontains=code).exists()


def test_a_code_that_expired_or_is_another_workspaces_links_nobody(telegram, books):
    other = create_workspace(slug="other", name="Other")
    issue_login(workspace=other, username="outsider")
    codes = [contacts.issue_code(books.workspace, books.ana, "en")]
    LinkCode.objects.update(expires_at=timezone.now())
    codes.append(contacts.issue_code(other, Membership.objects.get(workspace=other).user, "en"))
    for code in codes:
        telegram.say(code)
        assert telegram.conversation.user is None
    with pytest.raises(RentalfinError, match="Another workspace"):
        bots.connect_telegram(other, telegram.service.TOKEN)


def test_someone_who_loses_access_gets_nothing_more_even_from_the_outbox(ana, books):
    ana.service.refusals.append(ana.service.TOO_FAST)
    ana.say("/balance")
    books.ana.partnerships.update(user=None)
    later()
    ana.say("/balance")
    assert len(ana.received) == 1
    assert "privado" in ana.received[0]


def test_redelivery_and_a_second_press_post_once_with_the_photo(phone, books):
    confirm = previewed(phone.link(books.maria), photo=PHOTO)
    event = phone.write(press=confirm)
    phone.deliver(event)
    work()
    phone.deliver(event)
    work()
    assert sum("Posted" in text for text in phone.received) == 1
    assert "Posted" in phone.say(press=confirm)
    assert typed() == [-120]
    receipt = Receipt.objects.get()
    assert (bytes(receipt.document.content), receipt.transaction.amount) == (PHOTO, -120)


def test_quick_messages_are_one_turn_in_the_order_they_were_written(phone, books, monkeypatch):
    phone.link(books.ana)
    phone.write("for gas", at=time.time() - 2)
    phone.write("paid 75", at=time.time() - 3)

    def meanwhile(seconds):
        phone.write("yesterday")
        monkeypatch.setattr(pipeline, "QUIET_SECONDS", 0)

    monkeypatch.setattr(pipeline, "QUIET_SECONDS", 3600)
    monkeypatch.setattr(pipeline, "time", type("Clock", (), {"sleep": meanwhile}))
    work()
    assert phone.received == ["Who paid?"]
    assert phone.conversation.state["wish"]["said"] == "paid 75\nfor gas\nyesterday"


def test_a_yes_written_before_the_preview_posts_nothing(phone, books):
    previewed(phone.link(books.maria))
    assert "Shall I post it?" in phone.say("yes", at=time.time() - 60)
    assert typed() == []
    assert "Posted" in phone.say("Yes!")


def test_after_a_429_replies_wait_and_keep_their_order(phone, books):
    phone.link(books.ana).service.refusals.append(phone.service.TOO_FAST)
    assert phone.say("/balance") == phone.say("/due") == ""
    first = Message.objects.filter(status="queued").earliest("pk")
    asked_for = 30 if phone.bot.channel == "telegram" else outbox.PAUSES[0]
    assert first.next_try_at - first.stored_at >= dt.timedelta(seconds=asked_for)
    later()
    assert [text.split()[0] for text in phone.received] == ["Balance", "To"]
    assert phone.conversation.due_at is None


@pytest.mark.parametrize("is_lasting", [True, False])
def test_a_dead_letter_shows_in_the_admin_and_can_be_retried(phone, books, admin, is_lasting):
    faults = [phone.service.BLOCKED] if is_lasting else [(502, b"<html>")] * (len(outbox.PAUSES) + 1)
    phone.link(books.ana).service.refusals += faults
    phone.say("/balance")
    for _try in faults:
        later()
    dead = Message.objects.get(status="dead")
    page = admin.get("/admin/messages/failed/").text
    assert (dead.attempts, dead.error in page, phone.service.TOKEN in page) == (len(faults), True, False)
    admin.post(f"/admin/messages/{dead.pk}/retry/")
    work()
    assert len(phone.received) == 1


def test_an_over_long_reply_arrives_whole_in_parts(phone, books, model):
    text = "\n".join(f"{'🏖' * 40} the balance is R$244.50 and {'x' * 60}" for _line in range(80))
    model.will("question", calling("get_real_balance"), prose(text))
    assert phone.link(books.ana).say("how are we doing?") == text
    assert len(phone.received) > 2
    outbox.queue(phone.conversation, "y" * 5000, [("/balance", "A label that is too long for a reply button")])
    outbox.deliver(phone.conversation.pk)
    assert "".join(phone.received).endswith("y" * 5000)
    assert list(phone.buttons.values()) == ["/balance"]


class Killed(BaseException):
    pass


def test_a_worker_killed_before_any_of_its_writes_loses_nothing_and_posts_once(phone, books):
    confirm, seen, kill_at = previewed(phone.link(books.maria)), [], 0
    event = phone.service.event(phone.address, press=confirm)

    def dying(execute, sql, *arguments):
        if sql.lstrip().startswith(("INSERT", "UPDATE", "WITH", "DELETE")):
            seen.append(sql)
            if len(seen) == kill_at:
                raise Killed
        return execute(sql, *arguments)

    while len(seen) >= kill_at:
        kill_at, seen[:], phone.service.sent[:] = kill_at + 1, [], []
        with transaction.atomic():
            try:
                with connection.execute_wrapper(dying):
                    phone.deliver(event)
                    work()
            except Killed:
                OrmQ.objects.all().delete()  # its task is lost with it
                phone.deliver(event)
                later()
            assert typed() == [-120], seen[-1]
            # Only a death between sending a reply and noting it repeats anything, and then only the reply.
            was_sending = len(seen) == kill_at and "remote_id" in seen[-1] and seen[-1].startswith("UPDATE")
            assert ["Posted" in text for text in phone.received] == [True] * (1 + was_sending), seen[-1]
            transaction.set_rollback(True)
    assert kill_at > 12


def test_a_message_that_keeps_killing_its_worker_does_not_block_the_rest(ana, monkeypatch):
    def die(turn):
        raise Killed

    with monkeypatch.context() as patch:
        patch.setattr(routing, "interpret", die)
        ana.write("/month")
        for _try in range(pipeline.MAX_ATTEMPTS):
            with pytest.raises(Killed):
                later()
    assert "could not handle" in (answer := ana.say("/balance"))
    assert "R$244.50" in answer
    assert Message.objects.get(status="dead").text == "/month"


def test_the_assistant_is_silent_while_an_accountant_has_the_conversation(phone, books, admin):
    here = f"/admin/conversations/{phone.link(books.ana).conversation.pk}/"
    admin.get(here)
    admin.post(f"{here}take/")
    assert phone.say("/balance") == phone.say("anyone?") == ""
    assert "2 unread" in admin.get("/admin/conversations/").text
    assert "anyone?" in admin.get(here).text
    assert "unread" not in admin.get("/admin/conversations/").text
    admin.post(f"{here}reply/", {"text": "I am here"})
    admin.post(f"{here}hand-back/")
    work()
    assert phone.received == ["maria: I am here"]
    assert "R$244.50" in phone.say("/balance")


def test_a_takeover_in_the_middle_of_a_turn_undoes_it(maria, books, monkeypatch):
    confirm, interpret = previewed(maria), routing.interpret
    monkeypatch.setattr(
        routing, "interpret", lambda turn: (interpret(turn), controls.take_over(maria.conversation, books.maria))[0]
    )
    assert (maria.say(press=confirm), typed()) == ("", [])


def test_telegram_is_told_of_an_update_only_after_it_is_stored_and_groups_get_nothing(ana):
    service, before = ana.service, Message.objects.count()
    junk = [{"update_id": 900, "message": "?"}, {"update_id": 901, "poll": {}}]
    service.updates[:] = [service.event("1001", "/balance", chat="group"), service.event("1001", press="/due"), *junk]
    assert polling.poll(ana.bot, None) == 902
    assert (Message.objects.count() - before, len(service.updates), len(service.answered)) == (1, 4, 1)
    assert (polling.poll(ana.bot, 902), service.updates) == (None, [])


def test_whatsapp_takes_nothing_with_a_bad_signature(whatsapp, books, client):
    service, before = whatsapp.link(books.ana).service, Message.objects.count()
    event = service.event(whatsapp.address, "/balance")
    answers = [
        service.post(client, event, "another secret"),
        client.post("/chat/whatsapp/", event, "application/json"),
        client.post("/chat/whatsapp/", event, "application/json", headers={"X-Hub-Signature-256": "sha256=é"}),
        client.post("/chat/whatsapp/", b"[" * 9999, "application/json"),
        client.get("/chat/whatsapp/", {"hub.mode": "subscribe", "hub.verify_token": "", "hub.challenge": "7"}),
    ]
    assert {answer.status_code for answer in answers} == {403}
    assert service.post(client, service.envelope(messages=[1, {}, {"id": []}], statuses="?")).status_code == 200
    assert Message.objects.count() == before
    handshake = {"hub.mode": "subscribe", "hub.verify_token": whatsapp.bot.verify_token, "hub.challenge": "7"}
    assert client.get("/chat/whatsapp/", handshake).text == "7"


def test_outside_whatsapps_window_one_template_goes_and_the_rest_waits(whatsapp, books):
    chat = whatsapp.other("BR.1502576394655843").link(books.ana)
    Conversation.objects.update(last_heard_at=timezone.now() - dt.timedelta(hours=25))
    for text in ("one", "two"):
        controls.reply(chat.conversation, books.maria, text)
        work()
    assert chat.received == ["template news en"]
    assert chat.say("hi") == "maria: one\nmaria: two"


@pytest.mark.parametrize(("code", "status"), [(131047, "held"), (131026, "dead"), (131056, "queued")])
def test_whatsapp_may_report_a_failure_after_accepting(whatsapp, books, code, status):
    whatsapp.link(books.ana).say("/balance")
    failure = {"id": whatsapp.service.last_id, "status": "failed", "errors": [{"code": code, "message": "no"}]}
    whatsapp.deliver(whatsapp.service.envelope(statuses=[failure]))
    assert Message.objects.get(text__startswith="Balance").status == status


def test_a_bot_is_checked_sealed_and_forgotten(telegram, books, admin):
    assert "Unauthorized" in admin.post("/admin/assistant/telegram/", {"token": "1:wrong"}).text
    assert "looks like" in admin.post("/admin/assistant/telegram/", {"token": "1:a/../b"}).text
    assert telegram.service.TOKEN not in str(vars(telegram.bot))
    assert (
        "https://t.me/books_bot?start="
        in admin.post("/admin/assistant/code/", {"user": books.ana.pk, "language": "en"}).text
    )
    admin.post(f"/admin/assistant/bots/{telegram.bot.pk}/disconnect/")
    assert not bots.connected().exists()
