import os
import sys
from argparse import ArgumentParser
from getpass import getpass
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from ledger.errors import RentalfinError, refuse_unless
from ledger.models import Property, Source
from ledger.scope import operator_scope
from ledger.text import fold
from rentalfin.desk import connections as services
from rentalfin.management import base
from rentalfin.reports.tables import console, table
from rentalfin.sync.connectors import platforms
from rentalfin.sync.portfolio import Connectors, connections
from rentalfin.sync.register import workspace_for_real_data
from rentalfin.sync.terminal import print_outcomes, raise_failures, sync_with_progress

CALENDAR = "calendar"


class Command(base.BooksCommand):
    help = (
        "Connect a manager's platform or a calendar, and sync it. "
        "Keys and a calendar's address are asked for, or read from RENTALFIN_<PLATFORM>_<NAME>."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("platform", choices=[*(name for name, each in platforms().items() if each.is_offered), CALENDAR])
        add("--url", help=_("The platform's address."))
        add("--listing", action="append", help=_("Its id, or part of its name. Without one, they are listed."))
        add("--property", help=_("Connect this property, instead of adding one for each listing."))
        add("--from", dest="day", type=base.day, metavar="DAY", help=_("A new manager takes over on this day."))
        add("--manager", help=_("The new manager's name"))
        add("--balance", type=base.amount, help=_("Handed to the new manager. Default: all that the old one holds."))
        base.add_workspace_option(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        name, slug = options["platform"], options["property"]
        property = operator_scope(options["workspace"]).properties(slug)[0] if slug else None
        if options["day"] or options["manager"] or options["balance"] is not None:
            is_whole = property and options["day"] and options["manager"] and name != CALENDAR
            refuse_unless(is_whole, _("A change of manager needs a platform, --property, --from and --manager."))
        if name != CALENDAR:
            sources = connections(Source.objects.filter(property__in=self._connect(name, property, options)))
        elif property and not options["url"]:
            address = _secret(name, "address", _("Address of the calendar"))
            sources = [services.add_calendar(property, address, None, guarded=False)]
        else:
            raise RentalfinError(_("A calendar needs --property, and no --url: its address is a secret."))
        if sources:
            with Connectors() as connectors:
                outcomes = sync_with_progress(sources, connectors)
            print_outcomes(outcomes, self.stdout._out)
            raise_failures(outcomes)

    def _connect(self, name: str, property: Property | None, options: dict[str, Any]) -> list[Property]:
        platform = platforms()[name]
        refuse_unless(address := options["url"] or platform.address, _("Give the platform's address with --url."))
        values = {each.name: _secret(name, each.name, each.label, each.default) for each in platform.questions}
        access = services.access_to(name, address, values, guarded=False)
        with platform.connect(access) as connector:
            listed = connector.listings()
            refuse_unless(listed, _("The PMS lists no properties."))
            if not options["listing"]:
                console(self.stdout._out).print(table([_("Name"), "id"], [[listed[each], each] for each in listed]))
                self.stdout.write(_("The connection works. Choose with --listing."))
                return []
            chosen = dict.fromkeys(_named(text, listed) for text in options["listing"])
            offers = [services.Offer(name, access, each, connector.profile(each)) for each in chosen]
        refuse_unless(not property or len(offers) == 1, _("A property takes one listing."))
        if not platform.has_payouts:
            text = _(
                "%(platform)s has no record of payouts to the owners. "
                "Take them from the bank's statement, or enter them by hand."
            )
            self.stdout.write(text % {"platform": platform.label})
        if not property:
            with transaction.atomic():
                return services.add_listings(workspace_for_real_data(options["workspace"]), offers, None)
        if options["day"]:
            handover = services.Handover(options["day"], options["manager"][:150], options["balance"])
            services.change_manager(property, offers[0], handover, None)
        else:
            services.connect(property, offers[0], None)
        return [property]


def _secret(platform: str, name: str, label: object, default: str = "") -> str:
    """Never an argument, which other users of the machine and the shell's history would see."""
    variable = f"RENTALFIN_{platform}_{name}".upper()
    value = os.environ.get(variable) or default or (getpass(f"{label}: ") if sys.stdin.isatty() else "")
    refuse_unless(value.strip(), _("Set %(variable)s, or run this in a terminal.") % {"variable": variable})
    return value.strip()


def _named(text: str, listed: dict[str, str]) -> str:
    found = [text] if text in listed else [each for each, name in listed.items() if fold(text) in fold(name or each)]
    message = _("“%(text)s” names %(count)s listings. Run this without --listing to see their ids.")
    refuse_unless(len(found) == 1, message % {"text": text, "count": len(found)})
    return found[0]
