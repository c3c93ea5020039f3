from argparse import ArgumentParser
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from ledger.acts import Act
from ledger.errors import RentalfinError
from ledger.months import month_label
from ledger.scope import operator_scope
from rentalfin.closing.periods import read_month
from rentalfin.management import base, files
from rentalfin.models import Comparison
from rentalfin.reconcile.settle import reconcile
from rentalfin.reports.paging import Window
from rentalfin.reports.reconciliation import describe_comparison
from rentalfin.sync.imports import summary
from rentalfin.sync.imports.uploads import new_upload


class Command(base.BooksCommand):
    help = "Compare a manager's report, a bank statement or a channel's export with the books. Nothing is posted."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--property", required=True)
        add("--month", metavar="YYYY-MM", help=_("Default: the months that the file covers."))
        kinds = (Comparison.REPORT.value, Comparison.BANK.value)
        add("--as", dest="kind", choices=kinds, default="", help=_("What a statement is. Default: told from the file."))
        files.add_file_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        (property,) = operator_scope(options["workspace"]).properties(options["property"])
        month = month_label(read_month(options["month"])) if options["month"] else ""
        try:
            data, content, choices = files.read_given(options, property, month=month)
            with transaction.atomic():
                upload = new_upload(property, options["file"].name, data, choices)
                upload.comparison = options["kind"]
                result = reconcile(upload, content, Act(_("Compared with %(name)s") % {"name": upload.name}))
                transaction.set_rollback(property.workspace.is_demo)  # real data never stays in the demo's workspace
        except RentalfinError as error:
            raise files.with_options_named(error) from None
        answer = describe_comparison(upload, result, Window(len(result.pairs) + 1)).model_dump(mode="json")
        answer |= {
            "notes": content.assumptions + result.part.notes,
            "warnings": summary.set_aside(result.part.unreadable) + summary.warnings(content, None),
        }
        self.show("reconciliation", answer, as_json=options["json"])
