from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from ledger.people import add_partner
from ledger.scope import operator_scope
from rentalfin.management import base


class Command(base.BooksCommand):
    help = "Make someone a partner in a property, with a login that reads it and nothing else."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--property", required=True)
        parser.add_argument("--login", help=_("Give the partner this login, or a new password for it."))
        base.add_workspace_option(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        (property,) = operator_scope(options["workspace"]).properties(options["property"])
        password = add_partner(property=property, name=options["name"], username=options["login"])
        self.stdout.write(_("%(name)s is a partner in %(property)s.") % {"name": options["name"], "property": property})
        if password:
            message = _("Page:     /partner/\nLogin:    %(name)s\nPassword: %(password)s")
            self.stdout.write(message % {"name": options["login"], "password": password})
