from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from ledger.errors import RentalfinError
from ledger.people import issue_login
from ledger.scope import operator_scope
from rentalfin.management import base


class Command(base.BooksCommand):
    help = "Make an accountant's login for the admin, or give one a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        base.add_workspace_option(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        workspace = operator_scope(options["workspace"]).workspace
        if workspace is None:
            raise RentalfinError(_("There is no workspace yet. Run `sync --url URL` or `demo` first."))
        name = options["name"]
        password = issue_login(workspace=workspace, username=name)
        message = _("Workspace: %(workspace)s\nLogin:     %(name)s\nPassword:  %(password)s")
        self.stdout.write(message % {"workspace": workspace.slug, "name": name, "password": password})
