from argparse import ArgumentParser
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from ledger.models import Source
from ledger.people import issue_login
from ledger.scope import Scope
from rentalfin.api.local import read
from rentalfin.management import base
from rentalfin.ops import serving
from rentalfin.reports.terminal import print_report
from rentalfin.sync.connectors import demo
from rentalfin.sync.portfolio import Connectors, connections
from rentalfin.sync.register import register
from rentalfin.sync.terminal import print_outcomes, raise_failures, sync_with_progress

USERNAME = "demo"
STEP_DAYS = 30


class Command(base.BooksCommand):
    help = "Sync a simulated portfolio into a workspace of its own, print its balances and serve the admin."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--no-serve", action="store_true", help=_("Stop after printing the balances."))
        parser.add_argument("--port", type=base.port, help=_("Default: 8000, or a free port if that is taken."))

    def handle(self, *args: Any, **options: Any) -> None:
        earlier = Source.objects.filter(platform="demo").first()
        address = earlier.address if earlier else demo.address(timezone.localdate())
        with Connectors() as connectors:
            connector = connectors.get("demo", address)
            workspace = register(connector, platform="demo", address=address, workspace_slug=None).workspace
            assert workspace
            scope = Scope(workspace)
            outcomes = sync_with_progress(connections(scope.of(Source)), connectors, step_days=STEP_DAYS)
        print_outcomes(outcomes, self.stdout._out)
        raise_failures(outcomes)
        print_report("balance", read("/balance", scope, {}), self.stdout._out)

        password = issue_login(workspace=workspace, username=USERNAME)
        login = _("Login:    %(name)s\nPassword: %(password)s") % {"name": USERNAME, "password": password}
        if options["no_serve"]:
            address = f"http://{serving.HOST}:{serving.DEFAULT_PORT}/admin/"
            self.stdout.write(_("\nRun `serve`, then open %(url)s") % {"url": address} + f"\n{login}")
            return

        def announce(url: str) -> None:
            self.stdout.write(
                _("\nAdmin:    %(url)s/admin/\n%(login)s\nCtrl-C stops it.") % {"url": url, "login": login}
            )
            self.stdout.flush()

        self.stdout.flush()
        port = options["port"]
        serving.serve(serving.free_port(serving.DEFAULT_PORT) if port is None else port, announce)
