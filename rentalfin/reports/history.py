"""Who changed a record, when, why and how."""

import datetime as dt
from typing import Any, Literal

from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from ledger.models import Transaction
from ledger.models.base import tracked_fields
from ledger.scope import NotFoundError, Scope
from rentalfin.reports.base import Report, consistent
from rentalfin.reports.freshness import report_day
from rentalfin.reports.paging import Paged, Window, page_of_list
from rentalfin.reports.transactions import category_slugs
from reservations.models import Reservation
from review.models import ReviewItem

RecordKind = Literal["transaction", "reservation", "review_item"]
_MODELS: dict[RecordKind, Any] = {"transaction": Transaction, "reservation": Reservation, "review_item": ReviewItem}
_INTERNAL = ("id", "property", "source", "batch", "key")


class FieldChange(BaseModel):
    field: str
    old: str | None
    new: str | None


class Version(BaseModel):
    number: int
    at: dt.datetime
    by: str = Field(description="A sync, a person, an agent or the operator.")
    reason: str
    changes: list[FieldChange] = Field(description="In the first version, every field that has a value.")


class History(Paged, Report):
    versions: list[Version] = Field(description="Oldest first.")


@consistent
def history(scope: Scope, kind: RecordKind, record_id: int, window: Window = Window()) -> History:
    model, properties = _MODELS[kind], scope.properties()
    hidden = (*_INTERNAL, "by_partner") if scope.partner_user else _INTERNAL  # it holds the other partners' parts
    owner = model.objects.filter(pk=record_id, property__among=properties).values_list("property", flat=True).first()
    if owner is None:
        raise NotFoundError(_("There is no such record."))
    day, freshness = report_day([property for property in properties if property.pk == owner])
    slugs = category_slugs(properties)
    rows = model.history.filter(id=record_id).select_related("history_user", "history_batch").order_by("history_id")

    versions, earlier = [], dict[str, str | None]()
    for number, row in enumerate(rows, 1):
        values = {
            field.name: getattr(row, field.attname) for field in tracked_fields(model) if field.name not in hidden
        }
        values |= {"category": slugs[values["category"]]} if "category" in values else {}
        shown = {name: None if value in (None, "", []) else str(value) for name, value in values.items()}
        changes = [FieldChange(field=k, old=earlier.get(k), new=v) for k, v in shown.items() if v != earlier.get(k)]
        reason = row.history_change_reason or ""
        versions.append(Version(number=number, at=row.history_date, by=_author(row), reason=reason, changes=changes))
        earlier = shown
    page, fields = page_of_list(versions, window, lambda version: f"{version.number:09d}")
    return History(as_of=day, freshness=freshness, versions=page, **fields)


def _author(row: Any) -> str:
    return row.history_batch.author() if row.history_batch else str(row.history_user or _("the operator"))
