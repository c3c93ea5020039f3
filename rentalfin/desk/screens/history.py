"""History as people read it: named fields, with money and dates in their language."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from itertools import groupby
from typing import Any, NamedTuple

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from ledger.models import Account, Batch, Category, Partner, Source, Transaction
from ledger.models.base import tracked_fields
from rentalfin.desk.screens.base import Desk, url
from rentalfin.reports import formats
from rentalfin.reports.revisions import Revision, revisions
from reservations.models import Reservation

MAX_REVISIONS = 200  # of each table, on one page
_UNSHOWN = {
    "id",
    "workspace",
    "property",
    "batch",
    "key",
    "evidence",
    "digest",
    "document",
    "media_type",
    "stated_schedule",
    "first_seen",
    "kind",
    "slug",
    "undone",
    "number",
    "user",
    "agent",
    "expires_at",
}
_SPLITS = {"by_category": Category, "by_payer": Account, "by_partner": Partner}
_PAGES = {Transaction: "transaction", Reservation: "stay"}


class Change(NamedTuple):
    record: str
    link: str
    verb: str
    fields: list[tuple[str, str, str]]  # name, old, new


class Event(NamedTuple):
    at: dt.datetime
    by: str
    reason: str
    batch_id: int | None
    changes: list[Change]


def of_record(desk: Desk, record: Any, *parts: tuple[Any, str]) -> list[Event]:
    """With the history of its parts, each a model and the field that points at the record. Newest first."""
    tables = [
        (type(record), record.history.all()),
        *((model, model.history.filter(**{field: record.pk})) for model, field in parts),
    ]
    found = [revision for model, rows in tables for revision in revisions(model, rows)]
    return events(found, {field for _model, field in parts})[::-1]


def events(found: list[Revision], known: Iterable[str] = ()) -> list[Event]:
    """`known` are fields that the page has said already."""
    unshown = _UNSHOWN | set(known)
    shown = [(revision, _fields(revision, unshown)) for revision in found]
    names = _names(shown)
    batches = Batch.objects.select_related("user").in_bulk(
        {revision.row.history_batch_id for revision in found} - {None}
    )
    first_seen: dict[int | None, dt.datetime] = {}
    for revision in sorted(found, key=lambda revision: revision.row.history_date):
        first_seen.setdefault(revision.row.history_batch_id, revision.row.history_date)

    def moment(pair: tuple[Revision, Any]) -> tuple[dt.datetime, int]:
        row = pair[0].row
        return (
            (first_seen[row.history_batch_id], row.history_batch_id) if row.history_batch_id else (row.history_date, 0)
        )

    result = []
    for (at, batch_id), own in groupby(sorted(shown, key=moment), moment):
        pairs, batch = list(own), batches.get(batch_id)
        by = batch.author() if batch else str(pairs[0][0].row.history_user or _("the operator"))
        changes = [_change(revision, fields, names) for revision, fields in pairs if fields]
        result.append(
            Event(
                at,
                capfirst(by) if not (batch and batch.user) else by,
                reason_of(batch) if batch else "",
                batch_id or None,
                changes,
            )
        )
    return [event for event in result if event.changes]


def reason_of(batch: Batch) -> str:
    """A sync's is written when it is read, and so in the reader's language."""
    if batch.kind != "sync":
        return batch.reason
    return _("Sync as of %(day)s") % {"day": formats.date(batch.as_of)} if batch.as_of else _("Sync")


def _fields(revision: Revision, unshown: set[str]) -> list[tuple[Any, Any, Any]]:
    is_edit, changes = revision.row.history_type == "~", revision.changes()
    fields = [
        (field, *changes[field.attname])
        for field in tracked_fields(revision.model)
        if field.attname in changes and field.name not in unshown
    ]
    if is_edit:
        return fields
    # A record's first values repeat its source's, and most of its flags are off.
    return [
        (field, old, new)
        for field, old, new in fields
        if (old or new) and not field.name.startswith("source_") and field.name != "listed"
    ]


def _names(shown: list[tuple[Revision, list[tuple[Any, Any, Any]]]]) -> dict[Any, dict[int, str]]:
    wanted: dict[Any, set[int]] = defaultdict(set)
    for _revision, fields in shown:
        for field, *values in fields:
            for value in filter(None, values):
                if field.name in _SPLITS:
                    wanted[_SPLITS[field.name]].update(map(int, value))
                elif field.is_relation:
                    wanted[field.related_model].add(value)
    names = {}
    for model, ids in wanted.items():
        if model is Source:
            names[model] = {
                s.pk: f"{s.account} ({s.get_kind_display()})"
                for s in Source.objects.filter(pk__in=ids).select_related("account")
            }
        else:
            names[model] = {
                pk: getattr(record, "description", "") or str(record)
                for pk, record in model.objects.in_bulk(ids).items()
            }
    return names


def _change(revision: Revision, fields: list[tuple[Any, Any, Any]], names: dict[Any, dict[int, str]]) -> Change:
    def shown(field: Any, value: Any) -> str:
        if value is None or value == "":
            return ""
        if field.name in _SPLITS:
            return "; ".join(
                f"{names[_SPLITS[field.name]][int(pk)]} {formats.number(abs(Decimal(part)))}"
                for pk, part in value.items()
            )
        if field.is_relation:
            return names[field.related_model].get(value, str(value))
        if isinstance(value, bool):
            return _("yes") if value else _("no")
        if isinstance(value, dt.date):
            return formats.date(value)
        if field.name == "commission_rate":
            return formats.number(value, "0.####%")
        return formats.number(value) if isinstance(value, Decimal) else str(dict(field.flatchoices).get(value, value))

    row, model = revision.row, revision.model
    record = model(**{field.attname: getattr(row, field.attname) for field in tracked_fields(model)})
    name = getattr(record, "description", None) or (
        "" if hasattr(record, "date") or "__str__" not in vars(model) else str(record)
    )
    verb = {"+": _("added"), "~": _("changed"), "-": _("removed")}[row.history_type]
    return Change(
        f"{capfirst(model._meta.verbose_name)} {name}".strip(),
        url(_PAGES[model], row.id) if model in _PAGES else "",
        verb,
        [(capfirst(field.verbose_name), shown(field, old), shown(field, new)) for field, old, new in fields],
    )
