"""History as differences: what each write changed in a record."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db.models import OuterRef, QuerySet, Subquery

from ledger.models.base import tracked_fields


class Revision(NamedTuple):
    model: Any
    row: Any  # of the history table
    before: Any  # the row before it, unless this one created the record

    def changes(self) -> dict[str, tuple[Any, Any]]:
        """Old and new values, by column."""
        was, now = (self.row, None) if self.row.history_type == "-" else (self.before, self.row)
        pairs = (
            (f.attname, getattr(was, f.attname, None), getattr(now, f.attname, None))
            for f in tracked_fields(self.model)
        )
        return {name: (old, new) for name, old, new in pairs if old != new}


def revisions(model: Any, rows: QuerySet[Any], limit: int | None = None) -> list[Revision]:
    """`rows` are of the model's history. Oldest first, in two queries."""
    earlier = model.history.filter(id=OuterRef("id"), history_id__lt=OuterRef("history_id")).order_by("-history_id")
    found = list(rows.annotate(before_id=Subquery(earlier.values("history_id")[:1])).order_by("history_id")[:limit])
    before = model.history.in_bulk([row.before_id for row in found if row.before_id])
    return [Revision(model, row, before.get(row.before_id)) for row in found]


def net_revisions(found: Iterable[Revision]) -> dict[int, Revision]:
    """For each record, its last row against what there was before the first."""
    net: dict[int, Revision] = {}
    for revision in found:
        net[revision.row.id] = revision._replace(before=net.get(revision.row.id, revision).before)
    return net
