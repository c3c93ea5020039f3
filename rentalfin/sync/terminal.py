"""A sync as a terminal shows it: a progress bar, then a summary."""

import sys
from typing import Any

from django.utils.translation import gettext as _
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from ledger.choices import BatchStatus
from ledger.errors import RentalfinError
from ledger.models import Source
from rentalfin.reports.tables import Cell, console, plain, table
from rentalfin.sync.plan import COUNT_LABELS
from rentalfin.sync.portfolio import Connectors, Outcome, sync_property

MAX_ROWS = 30  # past this, only the properties that need a look get a row of their own


def sync_with_progress(sources: list[Source], connectors: Connectors, **options: Any) -> list[Outcome]:
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
    )
    outcomes = []
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("", total=len(sources))
        for source in sources:
            name = plain(source.property.slug)
            bar.update(task, description=str(name))
            for outcome in sync_property(source, connectors, **options):
                bar.update(task, description=f"{name} {outcome.as_of or ''}")
            outcomes.append(outcome)
            bar.advance(task)
    return outcomes


def print_outcomes(outcomes: list[Outcome], stream: Any) -> None:
    shown = ("lines_new", "lines_changed", "lines_withdrawn", "stays_new", "stays_changed", "held_back")
    out = console(stream)
    rows: list[list[Cell]] = [
        [
            f"{o.property} ({o.source})" if o.source else o.property,
            str(o.as_of or ""),
            *(o.counts[name] for name in shown),
            _result(o),
        ]
        for o in outcomes
        if len(outcomes) <= MAX_ROWS or o.status != BatchStatus.OK
    ]
    if summed := len(outcomes) > MAX_ROWS:
        totals = (sum(outcome.counts[name] for outcome in outcomes) for name in shown)
        done = _("%(count)s done") % {"count": len(outcomes) - len(rows)}
        rows.append([_("All %(count)s") % {"count": len(outcomes)}, "", *totals, done])
    headers = [_("Property"), _("As of"), *(COUNT_LABELS[name].replace(" ", "\n") for name in shown), _("Result")]
    out.print(table(headers, rows, totals=summed))
    for outcome in outcomes:
        for note in outcome.notes:
            out.print(plain(f"{outcome.property}: {note[:400]}", "yellow"))
    if any(outcome.counts["held_back"] for outcome in outcomes):
        out.print(_("What was held back waits for review: see `report review`, and --accept-losses."))


def raise_failures(outcomes: list[Outcome]) -> None:
    if errors := [f"{outcome.property}: {outcome.error}" for outcome in outcomes if outcome.error]:
        raise RentalfinError("\n".join(errors))


def _result(outcome: Outcome) -> str:
    if outcome.status == BatchStatus.OK:
        return _("done") if outcome.counts else _("no change")
    return _("in part") if outcome.status == BatchStatus.PARTIAL else _("failed")
