"""Keeping a comparison, and a person's decisions on its differences."""

import hashlib
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from functools import partial

from django.db import transaction
from django.utils.translation import gettext as _

from ledger import bulk
from ledger.acts import Act, save
from ledger.errors import refuse_unless
from ledger.locks import Lock, lock_until_commit
from ledger.months import month_of, months_between
from ledger.setup import managers_account, typed_source
from rentalfin.desk.bookkeeping import add_entry, check_day
from rentalfin.models import Comparison, ReconciledMonth, Upload
from rentalfin.reconcile.compare import Reconciliation, compare, decisions_in_force
from rentalfin.reconcile.grid import month_sums
from rentalfin.sync.edits import editing
from rentalfin.sync.imports.accounts import middle_day
from rentalfin.sync.imports.uploads import remember_choices
from reservations.files.content import FileContent
from review.models import MatchDecision, Sighting, Verdict
from review.reconcile.pairs import Pair, Status
from review.sightings import follow_sightings


@transaction.atomic
def reconcile(upload: Upload, content: FileContent, act: Act) -> Reconciliation:
    """Compare, keep the file, and note how each of its months stands. Nothing is posted."""
    lock_until_commit(Lock.BOOKS, upload.property_id)
    result = compare(upload, content)
    if (upload.comparison, upload.first_day, upload.last_day) != (result.kind, *result.period) or not upload.pk:
        upload.comparison, (upload.first_day, upload.last_day) = result.kind, result.period
        upload.signature = content.signature
        save(upload, act)
        remember_choices(upload, content, result.part, act)
        if result.kind == Comparison.CHANNEL:
            _note_stays(upload, result, act)
    _note_months(upload, result, act)
    return result


def _note_stays(upload: Upload, result: Reconciliation, act: Act) -> None:
    with editing(upload.property, act) as edit:
        seen = [(stay.record, stay.has_money) for stay in result.part.stays]
        edit.sightings = follow_sightings(edit.sightings, seen, upload.property_id, partial(bulk.reserve_ids, Sighting))


def _note_months(upload: Upload, result: Reconciliation, act: Act) -> None:
    first, last = map(month_of, result.period)
    unsettled, sums = Counter(map(result.month_of, result.unsettled())), month_sums([upload.property_id], first, last)
    same = {"property": upload.property, "comparison": result.kind}
    stored = {row.month: row for row in ReconciledMonth.objects.filter(**same, month__range=(first, last))}
    for month in months_between(first, last):
        row = stored.get(month) or ReconciledMonth(**same, month=month)
        standing = (upload.pk, unsettled[month], *sums[upload.property_id, month])
        is_superseded = row.pk and row.upload_id > upload.pk
        if not is_superseded and standing != (row.upload_id, row.open_differences, row.books_count, row.books_sum):
            row.upload_id, row.open_differences, row.books_count, row.books_sum = standing
            save(row, act)


def pair_key(pair: Pair) -> str:
    """With the difference, so that nobody accepts one that they did not see."""
    keys = [[item.key for item in side] for side in (pair.report, pair.books)]
    return hashlib.blake2s(f"{keys} {pair.difference:.2f}".encode(), digest_size=8).hexdigest()


def _shown(result: Reconciliation, keys: Collection[str]) -> list[Pair]:
    keys = set(keys)
    pairs = [pair for pair in (*result.pairs, *result.spare) if pair_key(pair) in keys]
    refuse_unless(keys, _("Tick the lines first."))
    refuse_unless(len(pairs) == len(keys), _("These lines changed after you opened the page. Check them again."))
    return pairs


@transaction.atomic
def decide(upload: Upload, content: FileContent, verdict: str, keys: Collection[str], note: str, act: Act) -> None:
    """`keys` are of pairs, by `pair_key`. Matching makes one pair of them all."""
    lock_until_commit(Lock.BOOKS, upload.property_id)
    result = compare(upload, content)
    pairs = _shown(result, keys)
    if verdict == Verdict.MATCH:
        pairs = [Pair(sum((pair.report for pair in pairs), ()), sum((pair.books for pair in pairs), ()))]
        refuse_unless(pairs[0].report and pairs[0].books, _("Tick a line of the file and a line of the books."))
    elif verdict == Verdict.UNMATCH:
        refuse_unless(all(pair.report and pair.books for pair in pairs), _("Only matched lines can be unmatched."))
    else:
        refuse_unless(note, _("Write a note that says why the difference is accepted."))
    for pair in pairs:
        ours, theirs = ([item.key for item in side] for side in pair[:2])
        for earlier in result.decisions:
            is_replaced = earlier.verdict == verdict or Verdict.ACCEPT not in (earlier.verdict, verdict)
            if is_replaced and set(earlier.report_keys) <= set(ours) and set(earlier.book_keys) <= set(theirs):
                _retire(earlier, act)
        facts = {"report_keys": ours, "book_keys": theirs, "difference": pair.difference, "note": note}
        save(MatchDecision(property=upload.property, verdict=verdict, **facts), act)
    if verdict == Verdict.ACCEPT:
        _note_months(upload, replace(result, decisions=decisions_in_force(upload)), act)
    else:  # the lines that it frees may match others
        _note_months(upload, compare(upload, content, result.books), act)


@transaction.atomic
def reopen(upload: Upload, content: FileContent, keys: Collection[str], act: Act) -> None:
    lock_until_commit(Lock.BOOKS, upload.property_id)
    result = compare(upload, content)
    for accepted in filter(None, map(result.acceptance, _shown(result, keys))):
        _retire(accepted, act)
    _note_months(upload, replace(result, decisions=decisions_in_force(upload)), act)


def _retire(decision: MatchDecision, act: Act) -> None:
    decision.is_active = False
    save(decision, act)


@transaction.atomic
def enter_missing(upload: Upload, content: FileContent, keys: Collection[str], act: Act) -> None:
    """Lines that only the manager's report has become entries in the manager's account."""
    property = upload.property
    lock_until_commit(Lock.BOOKS, property.pk)
    result = compare(upload, content)
    pairs = _shown(result, keys)
    can_enter = result.kind == Comparison.REPORT and all(pair.status == Status.ONLY_IN_REPORT for pair in pairs)
    refuse_unless(can_enter, _("Only a line that the report has and the books lack can be entered."))
    source = typed_source(managers_account(property, middle_day(result.part.movements)))
    with editing(property, act) as edit:
        for item in (item for pair in pairs for item in pair.report):
            check_day(property, item.date)
            filed = edit.books.categorizer.decide(item.description, is_credit=item.amount > 0)
            made = add_entry(edit, source.pk, item.date, item.amount, item.description, filed.category_id)
            edit.revise([made], **filed._asdict(), categorized_by_person=False)
    _note_months(upload, compare(upload, content), act)
