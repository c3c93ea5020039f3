"""What an accountant can decide about review items, each in one step."""

import datetime as dt
from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import groupby
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from ledger.acts import Act, save
from ledger.choices import AccountKind, TransactionStatus
from ledger.errors import refuse_unless
from ledger.locks import Lock, lock_until_commit
from ledger.models import Category, Receipt, Transaction
from ledger.money import ZERO, split
from ledger.setup import managers_account, typed_source
from rentalfin.closing.adjusting import follow_by_adjustment, needs_adjustment
from rentalfin.desk import bookkeeping, entries, filing, receipts, stays
from rentalfin.reports.formats import number
from rentalfin.sync.edits import Edit, editing
from rentalfin.sync.schedule import ask_for_sync
from reservations.choices import LinkMethod
from review import standing
from review.kinds import KINDS
from review.models import Draft, DraftStatus, ReviewItem, ReviewStatus

Step = Callable[[Any, Any, Any], None]  # an edit or the act, the item, and the value chosen


class Choice(NamedTuple):
    label: Any
    step: Step | None = None
    edits: bool = True  # whether the step takes an open edit
    dismisses: bool = False
    undoable: bool = True


def _dismissal(label: Any) -> dict[str, Choice]:
    return {"dismiss": Choice(label, dismisses=True)}


def _follow_source(edit: Edit, item: Any, value: Any) -> None:
    if needs_adjustment(edit, item):
        follow_by_adjustment(edit, item)
        return
    entry, now = edit.entry(item.transaction_id), item.evidence
    if "now_date" in now:
        day, amount, text = dt.date.fromisoformat(now["now_date"]), Decimal(now["now_amount"]), now["now_description"]
        entry = entry._replace(source_date=day, source_amount=amount, source_description=text)
    stated = {"date": entry.source_date, "amount": entry.source_amount, "description": entry.source_description}
    status = edit.books.chart.status_on(entry.source_date) if "now_date" in now else TransactionStatus.VOID
    sourced = {f"source_{name}": fact for name, fact in stated.items()}
    if edit.books.chart.is_closed(entry.source_date):
        stated["date"] = entry.date  # a late line that is withdrawn is voided where it was posted
    if (other := entry.other_side_id) and not edit.entry(other).statement_month:
        edit.revise([other], status=status, amount=-entry.source_amount)
    undone = {"by_category": None, "adjusts_day": None, "edited": bool(other and "now_date" in now)}
    edit.revise([entry.id], **stated, **sourced, **undone, status=status)
    edit.mark([item.pk], ReviewStatus.GONE)


def _replace_by_line(edit: Edit, item: Any, value: Any) -> None:
    """The statement's line takes the typed entry's place, with its category, transfer, stays and receipts."""
    typed, line = edit.entry(item.transaction_id), edit.entry(int(item.key.split(":")[1]))
    refuse_unless(typed.amount == line.amount, gettext("Several people paid it: correct it on its own page."))
    kept = {name: getattr(typed, name) for name in ("category_id", "by_category", "by_partner", "other_side_id")}
    edit.revise([line.id], **kept, **bookkeeping.BY_A_PERSON, edited=bool(typed.by_category or typed.other_side_id))
    edit.revise([typed.other_side_id or 0], other_side_id=line.id)
    edit.revise([typed.id], status=TransactionStatus.VOID, edited=True, other_side_id=None)
    links = (link for link in edit.stays.links if link.transaction_id == typed.id and link.method == LinkMethod.PERSON)
    if decided := {link.reservation_id: abs(link.amount) for link in links}:
        stays.link(edit, line.id, decided)
    for receipt in Receipt.objects.filter(transaction=typed.id, discarded=False):
        receipt.transaction_id = line.id
        save(receipt, edit.act)


def _rescale(edit: Edit, item: Any, value: Any) -> None:
    rows = sorted(row for row in edit.stays.installments if row.reservation_id == item.reservation_id)
    amounts = split(edit.stay(item.reservation_id).net, [int(row.amount * 100) for row in rows])
    stays.set_schedule(edit, item.reservation_id, list(zip(amounts, (row.due_date for row in rows), strict=True)))


def _all_due_on(day: str) -> Step:
    def step(edit: Edit, item: Any, value: Any) -> None:
        stay = edit.stay(item.reservation_id)
        stays.set_schedule(edit, stay.id, [(stay.net, getattr(stay, day))])

    return step


def _retain(edit: Edit, item: Any, amount: Decimal) -> None:
    refuse_unless(amount >= 0, gettext("The amount cannot be negative."))
    edit.revise_stay(item.reservation_id, retained=amount)


def _passed_on_before(edit: Edit, item: Any, amount: Decimal) -> None:
    """Kept like any line before the start date: it counts as passed on, and posts nothing."""
    stay, text = edit.stay(item.reservation_id), gettext("Passed on before the books start")
    refuse_unless(0 < amount <= item.amount, gettext("Give an amount up to %(most)s.") % {"most": number(item.amount)})
    source_id = typed_source(managers_account(item.property, stay.booked_on)).pk
    edit.reload_chart()
    made = bookkeeping.add_entry(edit, source_id, stay.booked_on, amount, text, edit.books.chart.category_id["revenue"])
    edit.revise([made], status=TransactionStatus.BEFORE_START)
    stays.link(edit, made, {stay.id: amount})


def _shares(edit: Edit, item: Any) -> dict[int, Decimal]:
    return {x.reservation_id: abs(x.amount) for x in edit.stays.links if x.transaction_id == item.transaction_id}


def _confirm_links(edit: Edit, item: Any, value: Any) -> None:
    if sum((shares := _shares(edit, item)).values()) == abs(edit.entry(item.transaction_id).amount):
        stays.link(edit, item.transaction_id, shares)
    else:  # a person's links cover a whole credit, and the rest of this one is commission, or waits for its stay
        edit.mark([item.pk], ReviewStatus.DISMISSED)


def _link_to(edit: Edit, item: Any, stay_id: int) -> None:
    refuse_unless(any(stay.id == stay_id for stay in edit.stays.stays), gettext("That belongs to another property."))
    # That item is about only the part that no stay took.
    others = {pk: part for pk, part in _shares(edit, item).items() if item.kind == "unmatched_payout" and pk != stay_id}
    rest = abs(edit.entry(item.transaction_id).amount) - sum(others.values())
    stays.link(edit, item.transaction_id, others | {stay_id: rest})


def _not_rent(edit: Edit, item: Any, value: Any) -> None:
    edit.revise(
        [item.transaction_id], category_id=edit.books.chart.category_id["other_income"], **bookkeeping.BY_A_PERSON
    )


def _other_money(edit: Edit, item: Any, value: Any) -> None:
    chart = edit.books.chart
    is_channels = chart.kind_of_source[edit.entry(item.transaction_id).source_id] == AccountKind.CHANNEL
    category_id = chart.category_id["transfer" if is_channels else "owner_payout"]
    edit.revise([item.transaction_id], category_id=category_id, other_side_id=None, **bookkeeping.BY_A_PERSON)


def _approve(act: Act, item: Any, value: Any) -> None:
    entries.approve(Draft.objects.get(pk=item.key), act)
    item.status = ReviewStatus.GONE
    save(item, act)


def _reject(edit: Edit, item: Any, value: Any) -> None:
    draft = Draft.objects.get(pk=item.key)
    draft.status = DraftStatus.REJECTED
    save(draft, edit.act)


def _place_receipt(act: Act, item: Any, record_id: int | None) -> None:
    record = Transaction.objects.filter(pk=record_id or 0, property=item.property_id).first()
    refuse_unless(record or not record_id, gettext("That belongs to another property."))
    receipts.place(Receipt.objects.get(pk=item.key), record, act)


def _accept_losses(act: Act, item: Any, value: Any) -> None:
    act.batch(item.property.workspace_id, item.property_id)
    ask_for_sync([item.property], accept_losses=True)


def _on_stay(action: Callable[[Edit, int], None]) -> Step:
    return lambda edit, item, value: action(edit, item.reservation_id)


_SEEN = _dismissal(_("Seen"))
_FILE = {"file": Choice(_("Filed")), **_dismissal(_("Leave as it is"))}
_LINK = {
    "link": Choice(_("Linked to a stay"), _link_to),
    **_dismissal(_("Leave as it is")),
    "not_rent": Choice(_("It is not rent"), _not_rent),
}
_LATER_TERMS = {
    **_dismissal(_("Keep the books")),
    "accept": Choice(_("Take the new one"), _on_stay(stays.accept_later_terms)),
}
_CANCEL = {"cancel": Choice(_("It was cancelled"), _on_stay(stays.cancel)), **_dismissal(_("Leave as it is"))}
_OUTAGE = {"gone": Choice(_("They are really gone"), _accept_losses, edits=False, undoable=False)}

# The first is the suggestion.
CHOICES: dict[str, dict[str, Choice]] = {
    "unsure_category": _FILE,
    "unsure_credit": _FILE,
    "statements_outage": _dismissal(_("Keep them")) | _OUTAGE,
    "stays_outage": _dismissal(_("Keep them")) | _OUTAGE,
    "edit_disputed": {**_dismissal(_("Keep my correction")), "follow": Choice(_("Follow the source"), _follow_source)},
    # Undoing would void the line, and no later sync would then ask about it.
    "closed_month_changed": {
        "adjust": Choice(
            _("Post an adjustment"), lambda edit, item, value: follow_by_adjustment(edit, item), undoable=False
        ),
        **_dismissal(_("Keep the books")),
    },
    "value_changed": _LATER_TERMS,
    "dates_changed": _LATER_TERMS,
    "possible_duplicate": {
        "merge": Choice(
            _("It is one stay"),
            lambda edit, item, value: stays.merge(edit, item.reservation_id, into=int(item.key.split(":")[1])),
        ),
        "apart": Choice(_("They are two stays"), _on_stay(stays.keep_apart)),
    },
    "stay_missing": _CANCEL,
    "stay_dropped": _CANCEL,
    "cancelled_with_money": {"retain": Choice(_("Retained"), _retain)},
    "booked_before_start": {
        **_dismissal(_("Nothing was passed on")),
        "before": Choice(_("Passed on before"), _passed_on_before, dismisses=True),
    },
    "unread_note": {
        **_dismissal(_("Keep half and half")),
        "at_booking": Choice(_("All at booking"), _all_due_on("booked_on")),
        "at_arrival": Choice(_("All at check-in"), _all_due_on("check_in")),
    },
    "schedule_outdated": {
        "rescale": Choice(_("Scale it to the net"), _rescale),
        "reread": Choice(_("Read the note again"), _on_stay(stays.read_note_again)),
    },
    "unmatched_payout": _LINK,
    "provisional_link": {"confirm": Choice(_("The link is right"), _confirm_links), **_LINK},
    "deposit_was_a_payout": {
        **_dismissal(_("It is the same money")),
        "other": Choice(_("It is other money"), _other_money),
    },
    "link_outdated": {
        "relink": Choice(_("Link it afresh"), lambda edit, item, value: stays.link(edit, item.transaction_id, {})),
        **_dismissal(_("Leave as it is")),
    },
    "agent_entry": {
        **_dismissal(_("Keep")),
        "void": Choice(_("Void it"), lambda edit, item, value: bookkeeping.void_entry(edit, item.transaction_id)),
    },
    "entered_twice": {
        "replace": Choice(_("Keep only the statement's"), _replace_by_line),
        **_dismissal(_("Keep both")),
    },
    "entry_for_approval": {
        "approve": Choice(_("Approve"), _approve, edits=False),
        "reject": Choice(_("Reject"), _reject, dismisses=True),
    },
    "receipt_alone": {
        "attach": Choice(_("Attached"), _place_receipt, edits=False),
        "discard": Choice(_("Discard"), _place_receipt, edits=False),
    },
}
# What must come with a choice.
VALUES: dict[str, type] = {"file": Category, "link": int, "attach": int, "retain": Decimal, "before": Decimal}


def choices_for(kind: str) -> dict[str, Choice]:
    return CHOICES.get(kind, _SEEN)


@transaction.atomic
def decide(items: Sequence[ReviewItem], name: str, value: Any = None, *, user: User | None, note: str = "") -> Act:
    """Settle items of one kind together."""
    kind = items[0].kind
    lock_until_commit(Lock.RULES, items[0].property.workspace_id)
    for property_id in sorted({item.property_id for item in items}):
        lock_until_commit(Lock.BOOKS, property_id)
    same = ReviewItem.objects.filter(pk__in=[item.pk for item in items], kind=kind, status=ReviewStatus.OPEN)
    fresh = list(same.select_related("property", "transaction__property").order_by("property", "pk"))
    choice = choices_for(kind).get(name)
    refuse_unless(len(fresh) == len(items), gettext("That was settled already."))
    refuse_unless(choice and isinstance(value, VALUES.get(name, type(None))), gettext("Choose how to settle it."))
    assert choice
    shown = value if isinstance(value, Category) else number(value + ZERO) if isinstance(value, Decimal) else ""
    reason = " · ".join(str(part) for part in (KINDS[kind].label, choice.label, shown, note) if part)
    act = Act(reason, user, undoable=choice.undoable)
    if name == "file":
        filing.categorize([item.transaction for item in fresh if item.transaction], value, act)
    elif choice.step and not choice.edits:
        for item in fresh:
            choice.step(act, item, value)
    else:
        for property, own in groupby(fresh, lambda item: item.property):
            with editing(property, act) as edit:
                for item in own:
                    if choice.step:
                        choice.step(edit, item, value)
                    if choice.dismisses:
                        edit.mark([item.pk], ReviewStatus.DISMISSED)
    return act


@transaction.atomic
def reopen(item: ReviewItem, user: User | None) -> None:
    refuse_unless(not KINDS[item.kind].ends_by_decision, gettext("That cannot be undone, or was already."))
    with editing(item.property, Act(gettext("Reopened: %(item)s") % {"item": item}, user)) as edit:
        edit.items = [standing.reopen(row) if row.id == item.pk else row for row in edit.items]
