"""What an accountant can decide about a review item, in one click."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from ledger.errors import RentalfinError
from ledger.locks import Lock, lock_until_commit
from rentalfin.desk import entries
from review.models import Draft, DraftStatus, ReviewItem, ReviewStatus


class Choice(NamedTuple):
    label: Any
    act: Callable[[ReviewItem, User], None]


def _close(item: ReviewItem, status: ReviewStatus, user: User, reason: str) -> None:
    item.status = status
    vars(item).update(_history_user=user, _change_reason=reason)
    item.save()


def _keep(item: ReviewItem, user: User) -> None:
    _close(item, ReviewStatus.DISMISSED, user, gettext("Kept"))


def _void(item: ReviewItem, user: User) -> None:
    assert item.transaction
    entries.void(record=item.transaction, reason=gettext("Voided in review: %(kind)s") % {"kind": item}, user=user)


def _approve(item: ReviewItem, user: User) -> None:
    entries.approve(Draft.objects.get(pk=item.key), user)
    _close(item, ReviewStatus.GONE, user, gettext("Approved"))


def _reject(item: ReviewItem, user: User) -> None:
    draft = Draft.objects.get(pk=item.key)
    draft.status = DraftStatus.REJECTED
    draft.save()
    _close(item, ReviewStatus.DISMISSED, user, gettext("Rejected"))


_KEEP_OR_VOID = {"keep": Choice(_("Keep"), _keep), "void": Choice(_("Void"), _void)}

CHOICES: dict[str, dict[str, Choice]] = {
    "agent_entry": _KEEP_OR_VOID,
    "entered_twice": _KEEP_OR_VOID,
    "entry_for_approval": {"approve": Choice(_("Approve"), _approve), "reject": Choice(_("Reject"), _reject)},
}


@transaction.atomic
def decide(*, item: ReviewItem, choice: str, user: User) -> None:
    lock_until_commit(Lock.BOOKS, item.property_id)
    item.refresh_from_db()
    if item.status != ReviewStatus.OPEN or choice not in CHOICES.get(item.kind, {}):
        raise RentalfinError(gettext("That item was settled already, or cannot be settled that way."))
    CHOICES[item.kind][choice].act(item, user)
