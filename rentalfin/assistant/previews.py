"""Showing a draft, and acting on the person's yes or no. No model has a part in either."""

import datetime as dt

from django.utils import timezone
from django.utils.translation import gettext as _

from ledger.scope import NotFoundError
from rentalfin.assistant import reading, tools
from rentalfin.assistant.turn import Outcome, Reply, Turn
from rentalfin.desk import entries
from rentalfin.desk.bookkeeping import Movement
from rentalfin.desk.drafts import listed, movement_of
from rentalfin.reports import formats
from review.models import Draft, DraftAction, DraftStatus

PREVIEW_LASTS = dt.timedelta(hours=24)


def _lines(movement: Movement, currency: str) -> list[tuple[str, str]]:
    return [
        (_("Description"), f"“{movement.description[:300]}”"),
        (_("Amount"), formats.money(abs(movement.amount), currency)),
        (_("Date"), formats.date(movement.date)),
        (_("Category"), listed(movement.categories, currency)),
        (_("Paid by") if movement.amount < 0 else _("Received by"), listed(movement.payers, currency)),
    ]


def summary(draft: Draft) -> str:
    currency = draft.property.currency
    now = _lines(movement_of(draft), currency)
    was = _lines(movement_of(draft.target), currency) if draft.target else now
    lines = [
        f"{label}: {new if new == old else f'{old} → {new}'}"
        for (label, new), (_same, old) in zip(now, was, strict=True)
    ]
    if draft.receipts:
        lines.append(_("Receipts: %(count)s") % {"count": len(draft.receipts)})
    if draft.target:
        heading = _("Void transaction %(id)s") if draft.action == DraftAction.VOID else _("Correct transaction %(id)s")
        heading %= {"id": draft.target_id}
    else:
        heading = _("New debit") if draft.amount < 0 else _("New credit")
    return "\n".join([f"{heading} · {draft.property}", *lines])


def offer(turn: Turn, draft: Draft) -> Reply:
    draft.user, draft.agent, draft.expires_at = turn.conversation.user, turn.agent, timezone.now() + PREVIEW_LASTS
    warning = entries.check_against_the_books(draft)
    draft.save()
    turn.note("draft", str(draft.pk))
    return _preview(turn, draft, warning)


def _preview(turn: Turn, draft: Draft, warning: str = "") -> Reply:
    asking = _("Shall I post it?") if turn.scope.is_accountant else _("Shall I send it to the accountant?")
    buttons = [(f"confirm:{draft.pk}", _("Confirm")), (f"discard:{draft.pk}", _("Cancel"))]
    return Reply("\n\n".join(filter(None, [summary(draft), warning, asking])), buttons)


def _own_draft(turn: Turn, pk: str) -> Draft:
    own = turn.scope.of(Draft).filter(user=turn.conversation.user, agent=turn.agent)
    if draft := own.filter(pk=reading.as_id(pk)).first():
        return draft
    raise NotFoundError(_("That button no longer works."))


def show_again(turn: Turn, pk: str) -> Reply:
    draft = _own_draft(turn, pk)
    return _preview(turn, draft) if draft.status == DraftStatus.PREVIEWED else Reply(standing(draft))


def standing(draft: Draft) -> str:
    if draft.status == DraftStatus.AWAITING_APPROVAL:
        return _("It is in the accountant's queue. I will tell you what they decide.")
    if draft.status != DraftStatus.POSTED:
        return _("Cancelled. Nothing was posted.")
    texts = {
        DraftAction.ENTER: _("Posted as transaction %(id)s."),
        DraftAction.CORRECT: _("Transaction %(id)s is corrected."),
        DraftAction.VOID: _("Transaction %(id)s is void."),
    }
    return texts[DraftAction(draft.action)] % {"id": draft.transaction_id or draft.target_id}


def _forget(turn: Turn, draft: Draft) -> None:
    if turn.state.get("wish", {}).get("draft") == draft.pk:
        turn.state = {}


def confirm(turn: Turn, pk: str) -> Outcome:
    shown = _own_draft(turn, pk)
    turn.require(tools.CORRECT if shown.target_id else tools.ENTER)

    def change() -> Reply:
        draft = entries.confirm(shown, may_post=turn.scope.is_accountant, conversation=turn.conversation.pk)
        _forget(turn, draft)
        is_new = shown.status == DraftStatus.PREVIEWED
        turn.note("draft", pk, result=draft.status)
        undo = [(f"/void {draft.transaction_id}", _("Void it"))] if is_new and draft.transaction_id else []
        return Reply(standing(draft), undo, draft if is_new and draft.status == DraftStatus.AWAITING_APPROVAL else None)

    return change


def discard(turn: Turn, pk: str) -> Outcome:
    shown = _own_draft(turn, pk)

    def change() -> Reply:
        _forget(turn, shown)
        return Reply(standing(entries.withdraw(shown)))

    return change
