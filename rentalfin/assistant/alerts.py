"""Telling people what they chose to hear of, once each. The record of that commits with the message."""

import datetime as dt
import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import transaction
from django.db.models import F, OuterRef, Subquery
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from ledger.choices import BatchStatus
from ledger.models import Budget
from ledger.months import add_months, month_of
from ledger.scope import ForbiddenError, user_scope
from rentalfin.assistant import figures, outbox, previews, tools
from rentalfin.assistant.bots import connected
from rentalfin.assistant.turn import Turn
from rentalfin.assistant.waking import wake
from rentalfin.closing.periods import read_term
from rentalfin.models import Alerted, Controls, Conversation, IssuedStatement, Message, Subscription
from rentalfin.models.assistant import AlertKind
from rentalfin.models.chat import Author, ChatChannel
from rentalfin.reports import formats
from rentalfin.reports.budgets import budgets
from rentalfin.reports.freshness import latest_syncs
from review.anomalies.texts import ANOMALY_TEXTS
from review.findings.texts import FINDING_KINDS
from review.models import DraftStatus, ReviewItem, ReviewStatus

IN_ONE_MESSAGE = 8
DIGEST_HOUR = 8  # on Monday, where the property is
_WEEK = dt.timedelta(days=7)
_ITEM_KINDS = {
    AlertKind.FINDING: FINDING_KINDS - {"installment_overdue"},
    AlertKind.OVERDUE: {"installment_overdue"},
    AlertKind.ANOMALY: set(ANOMALY_TEXTS),
}

log = logging.getLogger(__name__)


class Alert(NamedTuple):
    key: str
    text: Callable[[], str]  # worded only if it is news


def _items(turn: Turn, kind: AlertKind) -> Iterator[Alert]:
    by_id = {property.pk: property for property in turn.properties}
    items = ReviewItem.objects.filter(
        property__among=turn.properties, status=ReviewStatus.OPEN, kind__in=_ITEM_KINDS[kind]
    )
    # One that was settled and has grown since is news again.
    settled = ReviewItem.history.filter(id=OuterRef("pk"), status=ReviewStatus.DISMISSED).order_by("-history_id")
    for item in items.annotate(settled=Subquery(settled.values("history_id")[:1])).order_by("-amount", "pk"):

        def text(item: ReviewItem = item) -> str:
            property = by_id[item.property_id]
            about = figures.sentence(turn, item.kind, item.evidence, property.currency)
            label = "" if kind == AlertKind.OVERDUE else f"{item} · "  # the heading has said it
            return f"{label}{formats.money(item.amount, property.currency)} · {property}\n{about}"

        yield Alert(f"item {item.pk} after {item.settled or 0}", text)


def _budgets(turn: Turn, kind: AlertKind) -> Iterator[Alert]:
    """Last month's too, since its statement may come late."""
    budgeted = set(Budget.objects.filter(property__among=turn.properties).values_list("property", flat=True))
    for property in (property for property in turn.properties if property.pk in budgeted):
        for month in (add_months(month_of(turn.today), -1), month_of(turn.today)):
            for line in budgets([property], month=month).budgets:
                if line.month.budget and line.month.left is not None and line.month.left < 0:
                    text = _(
                        "%(category)s at %(property)s: %(spent)s spent in %(month)s, of a budget of %(budget)s."
                    ) % {
                        "category": turn.categories[line.category],
                        "property": property,
                        "month": formats.month(month),
                        "spent": formats.money(line.month.actual, line.currency),
                        "budget": formats.money(line.month.budget, line.currency),
                    }
                    yield Alert(f"budget {property.pk} {line.category} {month}", text.strip)


def _syncs(turn: Turn, kind: AlertKind) -> Iterator[Alert]:
    """Once for each run of failures."""
    by_slug = {property.slug: property for property in turn.properties}
    for slug, last, applied in latest_syncs(turn.properties):
        if last and last.status == BatchStatus.FAILED:
            text = f"{by_slug[slug]}: " + _("the last sync failed. %(error)s") % {"error": last.error[:300]}
            yield Alert(f"sync {last.source_id} after {applied.pk if applied else 0}", text.strip)


def _digest(turn: Turn, kind: AlertKind) -> Iterator[Alert]:
    now = timezone.localtime(timezone=ZoneInfo(turn.properties[0].time_zone))
    year, week, _day = (now - dt.timedelta(hours=DIGEST_HOUR)).isocalendar()
    first, last = turn.today - _WEEK, turn.today - dt.timedelta(days=1)
    parts: tuple[tuple[str, str, dict[str, object]], ...] = (
        ("", "get_real_balance", {"limit": 1}),
        (_("The last seven days"), "get_transactions", {"from": first, "to": last}),
        (_("The next seven days"), "get_receivables", {"from": turn.today, "to": last + _WEEK}),
        ("", "get_findings", {}),
    )

    def text() -> str:
        shown, warnings = [], []
        for heading, tool, arguments in parts:
            with suppress(ForbiddenError):  # switched off
                lines = figures.lines(turn, tool, result := tools.read(turn, tool, **arguments))
                shown.append("\n".join([f"{heading} · {lines[0]}" if heading else lines[0], *lines[1:]]))
                warnings = figures.warnings(result)
        return "\n\n".join([*shown, *warnings])

    yield Alert(f"digest {year} {week}", text)


_SOURCES: dict[AlertKind, Callable[[Turn, AlertKind], Iterator[Alert]]] = {
    **dict.fromkeys(_ITEM_KINDS, _items),
    AlertKind.BUDGET: _budgets,
    AlertKind.SYNC: _syncs,
    AlertKind.DIGEST: _digest,
}


def _destinations(subscription: Subscription) -> list[Conversation]:
    own = {"workspace": subscription.workspace, "is_current": True}
    chats = Conversation.objects.filter(**own, user=subscription.user, bot__in=connected())
    found = list(chats.order_by(F("last_heard_at").desc(nulls_last=True))[:1]) if subscription.by_chat else []
    if subscription.email and settings.EMAIL_HOST:
        values = {"user": subscription.user, "language": subscription.language}
        address = f"{subscription.user_id}:{subscription.email}"  # two people may share a mailbox
        found.append(Conversation.objects.get_or_create(values, **own, channel=ChatChannel.EMAIL, address=address)[0])
    return found


def _listeners(**filters: object) -> Iterator[tuple[Subscription, Turn, list[Conversation]]]:
    """With their rights as they are now."""
    for subscription in Subscription.objects.filter(**filters).exclude(kinds=[]).select_related("user", "workspace"):
        controls, scope = Controls.of(subscription.workspace_id), user_scope(subscription.user, subscription.workspace)
        if scope.workspace and not controls.is_stopped and (destinations := _destinations(subscription)):
            turn = Turn(destinations[0], scope, controls, [])
            if turn.properties:
                yield subscription, turn, destinations


def _tell(subscription: Subscription, destinations: list[Conversation], kind: AlertKind, alerts: list[Alert]) -> bool:
    known = subscription.alerted.filter(key__in=[alert.key for alert in alerts])
    told = set(known.values_list("key", flat=True))
    if not (news := [alert for alert in alerts if alert.key not in told]):
        return False
    texts = [str(kind.label), *(alert.text() for alert in news[:IN_ONE_MESSAGE])]
    if len(news) > IN_ONE_MESSAGE:
        texts.append(_("…and %(count)s more.") % {"count": len(news) - IN_ONE_MESSAGE})
    with transaction.atomic():
        Subscription.objects.select_for_update(no_key=True).get(pk=subscription.pk)
        if known.count() != len(told):  # another worker was quicker; what it left waits for the next round
            return False
        Alerted.objects.bulk_create(Alerted(subscription=subscription, key=alert.key) for alert in news)
        for conversation in destinations:
            outbox.queue(conversation, "\n\n".join(texts), author=Author.ALERT)
            wake(conversation.pk)
    return True


def send_alerts() -> int:
    """Runs every few minutes. Returns how many alerts it queued."""
    sent = 0
    for subscription, turn, destinations in _listeners():
        with translation.override(subscription.language):
            for kind in (kind for kind in _SOURCES if kind in subscription.kinds):
                try:
                    sent += _tell(subscription, destinations, kind, list(_SOURCES[kind](turn, kind)))
                except Exception:  # one report's fault must not silence the rest
                    log.exception("The %s alert of subscription %s failed", kind, subscription.pk)
    return sent + _pass_on_verdicts()


def statements_issued(records: list[IssuedStatement]) -> None:
    """One message to each who may see any of them. Call it in the transaction that issues them."""
    workspaces = {record.property.workspace_id for record in records}
    for subscription, turn, destinations in _listeners(workspace__in=workspaces, kinds__contains=AlertKind.STATEMENT):
        theirs = [record for record in records if record.property in turn.properties]
        with translation.override(subscription.language):
            alerts = [Alert(f"statement {record.pk}", partial(_statement_is_ready, record)) for record in theirs]
            _tell(subscription, destinations, AlertKind.STATEMENT, alerts)


def _statement_is_ready(record: IssuedStatement) -> str:
    facts = {"property": record.property, "period": read_term(record.period)}
    link = f"\n{settings.PUBLIC_URL}/partner/?{urlencode({'property': record.property.slug})}"
    return _("The statement of %(property)s for %(period)s is ready.") % facts + (link if settings.PUBLIC_URL else "")


@transaction.atomic
def _pass_on_verdicts() -> int:
    """To partners whose drafts an accountant has decided."""
    decided = Message.objects.filter(awaits__status__in=[DraftStatus.POSTED, DraftStatus.REJECTED])
    stopped = Controls.objects.filter(is_stopped=True).values("workspace")
    messages = decided.exclude(conversation__workspace__in=stopped).select_for_update(skip_locked=True, of=["self"])
    for message in (told := list(messages.select_related("conversation"))):
        draft = message.awaits
        assert draft
        with translation.override(message.conversation.language):
            text = _("The accountant rejected “%(text)s”.")
            if draft.status == DraftStatus.POSTED:
                text = _("The accountant approved “%(text)s”.") + " " + previews.standing(draft)
            outbox.queue(message.conversation, text % {"text": draft.description[:100]}, author=Author.ALERT)
        Message.objects.filter(pk=message.pk).update(awaits=None)
        wake(message.conversation_id)
    return len(told)
