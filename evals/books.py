"""Books synced from a simulated PMS over HTTP, and thrown away afterwards."""

import datetime as dt
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import transaction

from ledger.errors import RentalfinError
from ledger.models import Source
from ledger.scope import Scope
from pms_sim.server import running
from pms_sim.world import Served
from rentalfin.api.local import read
from rentalfin.sync.portfolio import Connectors, connections, sync_property
from rentalfin.sync.register import register


class ScratchBooks:
    def __init__(self, scope: Scope, connectors: Connectors) -> None:
        self.scope = scope
        self._connectors = connectors

    def sync(self, as_of: dt.date | None = None, step_days: int | None = None) -> dict[str, int]:
        (source,) = connections(self.scope.of(Source))
        *_steps, outcome = sync_property(source, self._connectors, as_of=as_of, step_days=step_days)
        if outcome.error:
            raise RentalfinError(outcome.error)
        return dict(outcome.counts)

    def report(self, name: str, **options: object) -> dict[str, Any]:
        return read(f"/{name}", self.scope, {option: str(value) for option, value in options.items()})

    def rows(self, name: str, field: str) -> Sequence[dict[str, Any]]:
        rows: list[dict[str, Any]] = []
        while True:
            page = self.report(name, limit=500, offset=len(rows))
            rows += page[field]
            if page["next_offset"] is None:
                return rows


@contextmanager
def scratch_books(property: Served) -> Iterator[ScratchBooks]:
    """A workspace of its own, inside a database transaction that is never committed."""
    with running([property]) as server, Connectors() as connectors, transaction.atomic():
        connectors.note_reader = None  # offline, whatever is configured
        connector = connectors.get("native", server.url)
        slug = f"evals-{secrets.token_hex(4)}"
        workspace = register(connector, platform="native", address=server.url, workspace_slug=slug).workspace
        yield ScratchBooks(Scope(workspace), connectors)
        transaction.set_rollback(True)
