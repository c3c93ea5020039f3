"""Previewing a file and importing it, by one plan."""

import itertools
from dataclasses import replace

from django.utils.translation import gettext as _

from ledger import bulk
from ledger.acts import Act, save
from ledger.choices import BatchKind, SourceKind
from ledger.errors import RentalfinError
from ledger.files.content import Unreadable
from ledger.models import Account, Property, Source
from ledger.money import ZERO
from rentalfin.models import Upload
from rentalfin.reports.base import consistent
from rentalfin.reports.formats import number
from rentalfin.reports.freshness import report_day
from rentalfin.sync.books import Books, load_books
from rentalfin.sync.edits import Edit, editing
from rentalfin.sync.imports.choices import ACCOUNT, Choices, UndecidedError, remember
from rentalfin.sync.imports.payouts import take_deposits_as_payouts
from rentalfin.sync.imports.plan import ImportPlan
from rentalfin.sync.imports.routes import Preview, plan_file
from rentalfin.sync.imports.uploads import note_first_statements, remember_choices
from reservations.files.content import FileContent
from reservations.files.read import is_pdf

_ROWS_NAMED = 10


class PreviewChangedError(RentalfinError):
    pass


def may_be_misread(content: FileContent, unreadable: list[Unreadable], choices: Choices, data: bytes) -> bool:
    """A PDF whose rows do not give its totals, with no unreadable row to explain it, and nobody's word for it."""
    return is_pdf(data) and bool(content.gaps) and not (choices.accept_gaps or unreadable)


def refuse_obstacles(content: FileContent, unreadable: list[Unreadable], choices: Choices, data: bytes) -> None:
    """A file goes in whole or not at all, unless a person says otherwise."""
    if unreadable and not choices.set_aside:
        named = [_("Row %(row)s: %(problem)s") % {"row": row.place, "problem": row.cause} for row in unreadable]
        first = _("Rows that cannot be read: %(count)s. Mend them, or set them aside.") % {"count": len(named)}
        raise UndecidedError("\n".join([first, *named[:_ROWS_NAMED]]), "set_aside")
    if may_be_misread(content, unreadable, choices, data):
        gap = content.gaps[0]
        message = _("The PDF states %(stated)s at “%(label)s”, and its rows give %(computed)s. A row may be misread.")
        figures = {"stated": number(gap.stated), "label": gap.label, "computed": number(gap.computed or ZERO)}
        raise UndecidedError(message % figures, "accept_gaps")


@consistent
def preview(property: Property, data: bytes, content: FileContent, choices: Choices) -> Preview:
    numbers = itertools.count(2**62)
    books = load_books(property)
    plan = ImportPlan(
        books, choices, report_day([property])[0], 0, lambda _model, n: list(itertools.islice(numbers, n))
    )
    return plan_file(property, data, content, plan, lambda account: _file_source(account) or -next(numbers))


def import_file(upload: Upload, content: FileContent, act: Act, previewed: str | None = None) -> Preview:
    """With `previewed`, the digest of a preview, it does exactly what that showed or nothing."""
    property, choices, data = upload.property, Choices(**upload.options), bytes(upload.document.content)
    with editing(property, replace(act, kind=BatchKind.IMPORT, undoable=True)) as edit:
        if upload.pk and Upload.objects.filter(pk=upload.pk).exclude(batch=None).exists():
            raise RentalfinError(_("This file was imported already."))

        def source_of(account: Account) -> int:
            if not account.pk:
                save(account, edit.act)
            if not (source_id := _file_source(account)):
                save(source := Source(property=property, account=account, kind=SourceKind.FILE), edit.act)
                source_id = source.pk
            return source_id

        plan = ImportPlan(edit.books, choices, edit.today, edit.batch.pk, bulk.reserve_ids)
        result = plan_file(property, data, content, plan, source_of)
        refuse_obstacles(content, result.part.unreadable, choices, data)
        if previewed not in (None, result.digest()):
            raise PreviewChangedError(_("The preview has changed, so nothing was saved. Check it, then import."))
        _adopt(edit, plan.books)
        take_deposits_as_payouts(edit)
        edit.doubts = plan.doubts
        _record(upload, result, edit)
    return result


def _adopt(edit: Edit, wanted: Books) -> None:
    edit.entries, edit.echoes, edit.stays = wanted.entries, wanted.echoes, wanted.stays
    edit.items, edit.sightings = wanted.items, list(wanted.sightings)
    note_first_statements(edit)


def _file_source(account: Account) -> int | None:
    sources = Source.objects.filter(account=account.pk, kind=SourceKind.FILE)
    return sources.values_list("pk", flat=True).first() if account.pk else None


def _record(upload: Upload, result: Preview, edit: Edit) -> None:
    days = [outcome.date for outcome in result.plan.outcomes]
    upload.batch, upload.signature = edit.batch, result.content.signature
    upload.first_day, upload.last_day = min(days, default=None), max(days, default=None)
    upload.relies_on_earlier = any(not outcome.is_new for outcome in result.plan.outcomes)
    save(upload, edit.act)
    remember_choices(upload, result.content, result.part, edit.act)
    for account, _rows, memo in result.destinations:
        if memo and account.pk:
            remember(upload.property, ACCOUNT, memo, account.pk, edit.act)
