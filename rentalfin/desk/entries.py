"""Entries made by hand: checked, previewed, confirmed once and, where the workspace wants it, approved."""

import datetime as dt
from decimal import Decimal
from typing import Literal

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from ledger.acts import Act, save
from ledger.choices import ENTRY_ACCOUNTS, CategoryKind, Direction, TransactionStatus
from ledger.doubts import evidence
from ledger.errors import EntryRefusedError, refuse_unless
from ledger.locks import Lock, lock_until_commit
from ledger.models import Account, Document, Property
from ledger.money import CENT
from ledger.scope import NotFoundError, Scope
from ledger.setup import managers_account
from ledger.text import fold, wording
from ledger.typed import SAME_MONEY_WITHIN
from rentalfin.desk.bookkeeping import check_amount, check_day, correct, enter, void
from rentalfin.desk.drafts import check_target, movement_of, request_in_full
from rentalfin.desk.filing import find_category
from rentalfin.desk.receipts import add_receipt
from rentalfin.reports.base import Money, Report
from rentalfin.reports.freshness import report_day
from review.models import Draft, DraftAction, DraftStatus, ReviewItem, ReviewStatus

PREVIEW_LASTS = dt.timedelta(minutes=10)

_SAME_ENTRY = (
    "property_id",
    "user_id",
    "agent",
    "account_id",
    "category_id",
    "date",
    "amount",
    "description",
    "reason",
)
_DEBIT_KINDS = (CategoryKind.EXPENSE, CategoryKind.DEDUCTION)


class EntryPreview(BaseModel):
    property: str
    account: str
    date: dt.date
    description: str
    amount: Money
    currency: str
    type: Direction
    category: str
    reason: str


class EntryResult(Report):
    status: Literal["pending_confirmation", "pending_approval", "created"]
    summary: str = Field(description="The entry in one sentence, with any warning, to show to the person.")
    entry: EntryPreview
    previewed_before: bool
    confirm_by: dt.datetime | None = Field(description="While it waits for confirmation.")
    transaction: int | None = Field(description="Its id, once created.")


def draft_entry(
    scope: Scope,
    *,
    date: dt.date,
    description: str,
    amount: Decimal,
    type: str,
    category: str,
    reason: str,
    property: str | None = None,
    account: str | None = None,
    user: User | None = None,
    agent: str = "",
) -> Draft:
    """An unsaved draft, checked as far as it can be without the books."""
    check_amount(amount)
    refuse_unless(amount == amount.quantize(CENT), _("The amount has more than two decimals."))
    refuse_unless(description.strip(), _("Give a description."))
    refuse_unless(reason.strip(), _("Give a reason for the entry."))
    try:
        properties, filed = scope.properties(property), find_category(scope, category)
    except NotFoundError as error:
        raise EntryRefusedError(str(error)) from error
    slugs = ", ".join(each.slug for each in properties[:20])
    refuse_unless(len(properties) == 1, _("Say which property: %(slugs)s.") % {"slugs": slugs})
    refuse_unless(filed.slug != "opening_balance", _("An opening balance is set with the start date."))
    refuse_unless(filed.kind != CategoryKind.TRANSFER, _("A transfer has two sides: enter it in the admin."))
    wanted = Direction.DEBIT if filed.kind in _DEBIT_KINDS or filed.slug == "owner_payout" else Direction.CREDIT
    refuse_unless(
        type == wanted, _("An entry under %(category)s must be a %(type)s.") % {"category": category, "type": wanted}
    )
    return Draft(
        property=properties[0],
        user=user,
        agent=agent,
        account=_account(properties[0], account) if account else managers_account(properties[0], date),
        category=filed,
        date=date,
        amount=amount.quantize(CENT) * (1 if type == Direction.CREDIT else -1),
        description=description.strip(),
        reason=reason.strip(),
        expires_at=timezone.now() + PREVIEW_LASTS,
    )


def _account(property: Property, name: str) -> Account:
    accounts = list(property.accounts.filter(kind__in=ENTRY_ACCOUNTS).order_by("pk"))
    found = [each for each in accounts if fold(each.name) == fold(name)]
    refuse_unless(len(found) == 1, _("Say which account: %(names)s.") % {"names": ", ".join(a.name for a in accounts)})
    return found[0]


@transaction.atomic
def submit(wanted: Draft, *, confirmed: bool) -> EntryResult:
    lock_until_commit(Lock.BOOKS, wanted.property_id)
    warning = check_against_the_books(wanted)
    previews = Draft.objects.filter(status=DraftStatus.PREVIEWED, expires_at__gt=timezone.now())
    earlier = previews.filter(**{name: getattr(wanted, name) for name in _SAME_ENTRY}).first()
    draft = earlier or wanted
    if not earlier:
        draft.save()
    elif confirmed and draft.agent and draft.property.workspace.entries_need_approval:
        _ask_for_approval(draft, f"{draft.user or ''} {draft.agent}".strip())
    elif confirmed:
        _post(draft, Act(draft.reason, draft.user, draft.agent), by_agent=bool(draft.agent))
    return _result(draft, warning, previewed_before=bool(earlier))


def same_money(
    property: Property, day: dt.date, amount: Decimal, besides: Draft | None = None
) -> list[tuple[dt.date, str]]:
    """The dates and descriptions of what an entry may repeat."""
    near = {"amount": amount, "date__range": (day - SAME_MONEY_WITHIN, day + SAME_MONEY_WITHIN)}
    posted = property.transactions.filter(status=TransactionStatus.POSTED, **near)
    waiting = property.drafts.filter(status=DraftStatus.AWAITING_APPROVAL, target=None, **near).exclude(
        pk=besides.pk or 0 if besides else 0
    )
    return sorted([*posted.values_list("date", "description"), *waiting.values_list("date", "description")])


def check_against_the_books(draft: Draft) -> str:
    """Refuses what cannot be posted, and returns a warning about what merely looks like a repeat."""
    property = Property.objects.get(pk=draft.property_id)
    if draft.target_id:
        check_target(draft, property)
        return ""
    check_day(property, draft.date)
    similar = same_money(property, draft.date, draft.amount, besides=draft)
    for day, description in similar:
        is_duplicate = (day, wording(description)) == (draft.date, wording(draft.description))
        refuse_unless(
            not is_duplicate,
            _("It is a duplicate: “%(text)s” of %(day)s has that amount.") % {"text": description, "day": day},
        )
    if not similar:
        return ""
    return _("It may repeat “%(text)s” of %(day)s, which has the same amount.") % {
        "text": similar[0][1],
        "day": similar[0][0],
    }


def _post(draft: Draft, act: Act, *, by_agent: bool) -> None:
    if not draft.target:
        draft.transaction_id = enter(draft.property, movement_of(draft), act, by_agent=by_agent)
    elif draft.action == DraftAction.VOID:
        void(draft.target, act)
    else:
        correct(draft.target, movement_of(draft), act)
    for document_id, name in draft.receipts:
        content = bytes(Document.objects.get(pk=document_id).content)
        add_receipt(draft.property, (name, content), act, to=draft.transaction_id)
    draft.status = DraftStatus.POSTED
    save(draft, act)


@transaction.atomic
def confirm(draft: Draft, *, may_post: bool, conversation: int) -> Draft:
    """A person's own yes to their preview. It posts or, without the right to, asks an accountant. Only once."""
    lock_until_commit(Lock.BOOKS, draft.property_id)
    draft = Draft.objects.get(pk=draft.pk)
    if draft.status == DraftStatus.PREVIEWED:
        refuse_unless(timezone.now() < draft.expires_at, _("That preview has expired. Send it again."))
        check_against_the_books(draft)
        if may_post:
            _post(draft, Act(draft.reason, draft.user, draft.agent), by_agent=False)
        else:
            _ask_for_approval(draft, str(draft.user), conversation=conversation, **request_in_full(draft))
    return draft


@transaction.atomic
def withdraw(draft: Draft) -> Draft:
    lock_until_commit(Lock.BOOKS, draft.property_id)
    draft = Draft.objects.get(pk=draft.pk)
    if draft.status == DraftStatus.PREVIEWED:
        draft.status = DraftStatus.REJECTED
        draft.save()
    return draft


def _ask_for_approval(draft: Draft, author: str, **details: object) -> None:
    draft.status = DraftStatus.AWAITING_APPROVAL
    draft.save()
    ReviewItem.objects.create(
        property=draft.property,
        kind="entry_for_approval",
        key=str(draft.pk),
        status=ReviewStatus.OPEN,
        amount=abs(draft.amount),
        transaction_id=draft.target_id,
        evidence=evidence(
            author=author,
            date=draft.date,
            description=draft.description,
            category=draft.category.slug,
            reason=draft.reason,
            **details,
        ),
    )


def approve(draft: Draft, act: Act) -> None:
    """Call with the property's books locked."""
    check_against_the_books(draft)
    _post(draft, act, by_agent=False)


def _result(draft: Draft, warning: str, *, previewed_before: bool) -> EntryResult:
    day, freshness = report_day([draft.property])
    entry = EntryPreview(
        property=draft.property.slug,
        account=draft.account.name,
        date=draft.date,
        description=draft.description,
        amount=abs(draft.amount),
        currency=draft.property.currency,
        type=Direction.CREDIT if draft.amount > 0 else Direction.DEBIT,
        category=draft.category.slug,
        reason=draft.reason,
    )
    sentence = _(
        "A %(type)s of %(currency)s %(amount)s on %(date)s at %(property)s: “%(description)s”, "
        "under %(category)s, in the account “%(account)s”."
    )
    is_pending, is_posted = draft.status == DraftStatus.PREVIEWED, draft.status == DraftStatus.POSTED
    return EntryResult(
        as_of=day,
        freshness=freshness,
        status="pending_confirmation" if is_pending else "created" if is_posted else "pending_approval",
        summary=f"{sentence % dict(entry)} {warning}".strip(),
        entry=entry,
        previewed_before=previewed_before,
        confirm_by=draft.expires_at if is_pending else None,
        transaction=draft.transaction_id,
    )
