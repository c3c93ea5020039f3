from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from ledger.people import issue_login
from rentalfin.management import base


class Command(base.BooksCommand):
    help = "Make an accountant's login for the admin, or give one a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        base.add_workspace_option(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        workspace = base.existing_workspace(options["workspace"])
        name = options["name"]
        password = issue_login(workspace=workspace, username=name)
        message = _("Workspace: %(workspace)s\nLogin:     %(name)s\nPassword:  %(password)s")
        self.stdout.write(message % {"workspace": workspace.slug, "name": name, "password": password})
