from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from rentalfin.management import base


class Command(base.BooksCommand):
    help = "Choose whether agents' entries wait for an accountant's approval."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("state", choices=["on", "off"])
        base.add_workspace_option(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        workspace = base.existing_workspace(options["workspace"])
        workspace.entries_need_approval = options["state"] == "on"
        workspace.save()
        waits = _("Agents' entries now wait for approval.")
        self.stdout.write(waits if workspace.entries_need_approval else _("Agents' entries now post when confirmed."))
