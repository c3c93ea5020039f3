import json
import os
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from django.utils.translation import gettext as _

from ledger.models import Source
from ledger.scope import Scope, operator_scope
from rentalfin.management import base
from rentalfin.sync.portfolio import Connectors, Outcome, connections
from rentalfin.sync.register import clean_address, register
from rentalfin.sync.terminal import print_outcomes, raise_failures, sync_with_progress


class Command(base.BooksCommand):
    help = "Bring the books up to date with every connected PMS."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--url", default=os.environ.get("PMS_URL"), help=_("First register this native PMS and its properties."))
        add("--property", help=_("Only this property."))
        add("--as-of", type=base.day, metavar="DAY", help=_("Sync as of this day instead of the PMS's today."))
        add("--replay", action="store_true", help=_("Sync step by step from the start of the PMS's history."))
        add("--step-days", type=base.positive, default=15, help=_("Days between the steps of a replay."))
        add("--accept-losses", action="store_true", help=_("Agree that what an answer has lost is really gone."))
        add("--json", action="store_true", help=_("Print the summary as JSON."))
        base.add_workspace_option(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        slug, failures = options["property"], dict[str, str]()
        with Connectors() as connectors:
            if options["url"]:
                address = clean_address(options["url"])
                connector = connectors.get("native", address)
                registration = register(
                    connector, platform="native", address=address, workspace_slug=options["workspace"], only=slug
                )
                scope, failures = Scope(registration.workspace), registration.failures
            else:
                scope = operator_scope(options["workspace"])
            sources = scope.of(Source).exclude(property__slug__in=failures)
            if slug is not None and slug not in failures:
                sources = sources.filter(property__in=scope.properties(slug))
            outcomes = [Outcome(name, error=error) for name, error in failures.items()]
            if slug not in failures:
                outcomes += sync_with_progress(
                    connections(sources),
                    connectors,
                    as_of=options["as_of"],
                    step_days=options["step_days"] if options["replay"] else None,
                    accept_losses=options["accept_losses"],
                )

        if options["json"]:
            summary = [{**asdict(outcome), "counts": dict(outcome.counts)} for outcome in outcomes]
            self.stdout.write(json.dumps({"properties": summary}, default=str, indent=2))
        elif outcomes:
            print_outcomes(outcomes, self.stdout._out)
        else:
            self.stdout.write(_("No PMS is connected yet. Add one with `sync --url URL`."))
        raise_failures(outcomes)
