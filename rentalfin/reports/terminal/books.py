"""Layouts of the reports on the books."""

from collections.abc import Callable, Iterator
from decimal import Decimal

from django.utils.translation import gettext as _
from rich.console import RenderableType

from rentalfin.reports.formats import number
from rentalfin.reports.tables import Cell, Json, plain, table


def _balance(report: Json) -> Iterator[RenderableType]:
    names = ("accounting", "confirmed", "projected", "in_doubt")
    totals = report["totals"] if len(report["properties"]) > 1 else []
    yield table(
        [_("Property"), "", _("Accounting"), _("Confirmed"), _("Projected"), _("In doubt")],
        (
            [row.get("property", _("Total")), row["currency"], *(Decimal(row[name]) for name in names)]
            for row in report["properties"] + totals
        ),
        totals=len(totals),
    )
    yield _("Accounting: what the books hold on %(day)s.") % {"day": report["as_of"]}
    yield _("Confirmed: that, plus what guests have paid and the manager has not passed on.")
    yield _("Projected: that, plus what guests have still to pay for booked stays.")
    if not report["confirmed_complete"]:
        yield plain(_("Confirmed is incomplete: a source does not report guest payments."), "yellow")
    if count := sum(total["open_items"] for total in report["totals"]):
        yield _("Items waiting for review: %(count)s. See `report review`.") % {"count": count}


def _transactions(report: Json) -> Iterator[RenderableType]:
    yield table(
        [_("Id"), _("Date"), _("Property"), _("Description"), _("Category"), "", _("Amount")],
        (
            [
                str(row["id"]),
                row["date"],
                row["property"],
                row["description"],
                row["category"] + ("" if row["confidence"] == "high" else "?"),
                row["currency"],
                Decimal(row["amount"]) * (1 if row["type"] == "credit" else -1),
            ]
            for row in report["transactions"]
        ),
    )
    yield from _net_sums(report)


def _net_sums(report: Json) -> Iterator[RenderableType]:
    for currency, net in report["net_sums"].items():
        yield _("Net of all that matched: %(currency)s %(net)s") % {
            "currency": currency,
            "net": number(Decimal(net)),
        }


def _reservations(report: Json) -> Iterator[RenderableType]:
    def status(row: Json) -> str:
        if row["missing_since"]:
            return _("missing")
        return _("duplicate?") if row["possible_duplicate_of"] else str(row["status"])

    names = ("net_value", "paid_by_guest", "passed_on")
    yield table(
        [
            _("Property"),
            _("Code"),
            _("Guest"),
            _("Check-in"),
            _("Checkout"),
            _("Status"),
            "",
            _("Net"),
            _("Paid"),
            _("Passed on"),
        ],
        (
            [
                *(row[name] for name in ("property", "code", "guest_name", "check_in", "check_out")),
                status(row),
                row["currency"],
                *(Decimal(row[name]) for name in names),
            ]
            for row in report["reservations"]
        ),
    )


def _monthly(report: Json) -> Iterator[RenderableType]:
    names = ("revenue", "expenses", "result", "owner_payouts", "balance")
    yield table(
        [_("Month"), "", _("Revenue"), _("Expenses"), _("Result"), _("To the owners"), _("Balance")],
        ([row["month"], row["currency"], *(Decimal(row[name]) for name in names)] for row in report["months"]),
    )


def _review(report: Json) -> Iterator[RenderableType]:
    yield table(
        [_("Property"), "", _("At stake"), _("Kind"), _("Transaction"), _("What")],
        (
            [
                row["property"],
                row["currency"],
                Decimal(row["amount"]),
                row["kind"],
                str(row["transaction"] or ""),
                row["text"],
            ]
            for row in report["items"]
        ),
    )


def _proposed_rules(report: Json) -> Iterator[RenderableType]:
    for rule in report["rules"]:
        text = _("File “%(phrases)s” under %(category)s, as people did %(decisions)s times:") % rule
        yield plain(text, "bold")
        yield from rule_preview(rule)
        yield plain(f"add_rule {rule['category']} {rule['phrases']}" + " --credits" * (rule["type"] == "credit"))
    if not report["rules"]:
        yield _("No rule is proposed. One is when people file the same word the same way three times.")


def rule_preview(rule: Json) -> Iterator[RenderableType]:
    yield _("Transactions that it changes: %(changes)s.") % rule
    if rule["examples"]:
        yield table(
            [_("Description"), _("Now"), _("Transactions")],
            ([row["description"], row["category"], row["transactions"]] for row in rule["examples"]),
        )


def _receivables(report: Json) -> Iterator[RenderableType]:
    names = ("due_date", "property", "code", "guest_name", "state", "currency")
    yield table(
        [_("Due"), _("Property"), _("Code"), _("Guest"), _("State"), "", _("Amount")],
        ([*(row[name] for name in names), Decimal(row["amount"])] for row in report["receivables"]),
    )
    yield from _net_sums(report)


def _explain_change(report: Json) -> Iterator[RenderableType]:
    periods = ["{first_day}..{last_day}".format(**report[name]) for name in ("period", "against")]
    for change in report["changes"]:
        rows: list[list[Cell]] = [
            [
                row["category"],
                *(Decimal(row[name]["total"]) for name in ("period", "against")),
                Decimal(row["change"]),
                next(
                    (x["description"] for x in row["against" if row["change"][0] == "-" else "period"]["transactions"]),
                    "",
                ),
            ]
            for row in change["categories"]
        ]
        totals = (Decimal(change[name]) for name in ("period_total", "against_total", "change"))
        yield table(
            [_("Category"), *periods, _("Change"), _("Largest")], [*rows, [change["currency"], *totals, ""]], totals=1
        )
    if report["period"]["unfinished"]:
        yield plain(_("The period is not over yet."), "yellow")


def _history(report: Json) -> Iterator[RenderableType]:
    yield table(
        [_("When"), _("By"), _("Reason"), _("Changes")],
        (
            [row["at"][:19], row["by"], row["reason"], "; ".join("{field}: {new}".format(**x) for x in row["changes"])]
            for row in report["versions"]
        ),
    )


def _plain_list(field: str, *names: str) -> Callable[[Json], Iterator[RenderableType]]:
    def layout(report: Json) -> Iterator[RenderableType]:
        headers = [name.replace("_", " ").capitalize() for name in names]
        yield table(headers, ([row[name] for name in names] for row in report[field]))

    return layout


LAYOUTS: dict[str, Callable[[Json], Iterator[RenderableType]]] = {
    "balance": _balance,
    "transactions": _transactions,
    "reservations": _reservations,
    "monthly": _monthly,
    "review": _review,
    "receivables": _receivables,
    "explain_change": _explain_change,
    "history": _history,
    "properties": _plain_list("properties", "property", "name", "currency", "time_zone", "start_date"),
    "sync_status": _plain_list("connections", "property", "status", "last_run", "synced_as_of", "error"),
    "proposed_rules": _proposed_rules,
}
