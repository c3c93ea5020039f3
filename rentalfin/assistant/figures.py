"""An operation's result in plain lines, written by code alone."""

import datetime as dt
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any

from django.utils.translation import gettext as _

from ledger.months import first_day_of
from rentalfin.assistant import tools
from rentalfin.assistant.grounding import vouches
from rentalfin.assistant.outbox import Button
from rentalfin.assistant.turn import Turn
from rentalfin.reports import formats
from rentalfin.reports.evidence import readable
from rentalfin.sync.language_model import Json
from review.kinds import describe as describe_item

SHOWN = 10
MAX_LINES = 30


def menu(turn: Turn) -> list[Button]:
    offers = [
        ("/balance", _("Balance"), "get_real_balance"),
        ("/month", _("This month"), "get_monthly_breakdown"),
        ("/due", _("To receive"), "get_receivables"),
        ("/findings", _("Findings"), "get_findings"),
        ("/forecast", _("Forecast"), "get_forecast"),
        ("/expense", _("New expense"), tools.ENTER),
        ("/alerts", _("Alerts"), ""),
    ]
    if turn.scope.is_accountant:
        offers.append(("/review", _("Review categories"), tools.REVIEW))
    return [(command, label) for command, label, tool in offers if tool not in turn.controls.tools_off]


def money(amount: str, currency: str) -> str:
    return formats.money(Decimal(amount), currency)


def _day(day: str) -> str:
    return formats.date(dt.date.fromisoformat(day))


def _month(month: str) -> str:
    return formats.month(first_day_of(month))


def sentence(turn: Turn, kind: str, evidence: dict[str, str], currency: str) -> str:
    category = str(turn.categories.get(evidence.get("category", ""), ""))
    return describe_item(kind, readable(evidence, currency) | {"category": category, "suggestions": ""})


def _names(turn: Turn) -> dict[str, str]:
    return {property.slug: property.name for property in turn.properties}


def _the_rest(result: Json, shown: int = SHOWN) -> Iterator[str]:
    if (left := result["total_records"] - min(shown, result["returned"])) > 0:
        yield _("…and %(count)s more.") % {"count": left}


def _balance(turn: Turn, result: Json) -> Iterator[str]:
    yield _("Balance on %(day)s") % {"day": _day(result["as_of"])}
    for total in result["totals"]:
        shown = {name: money(total[name], total["currency"]) for name in ("accounting", "confirmed", "projected")}
        yield _("Accounting, in the books now: %(accounting)s") % shown
        yield _("Confirmed, with what guests have paid: %(confirmed)s") % shown
        yield _("Projected, with all that is booked: %(projected)s") % shown
        if not total["confirmed_complete"]:
            yield _("Confirmed is incomplete: a source reports no guest payments.")
        if Decimal(total["in_doubt"]):
            yield _("In doubt until it is reviewed: %(amount)s") % {
                "amount": money(total["in_doubt"], total["currency"])
            }
    if 1 < len(result["properties"]) <= SHOWN:
        yield "\n" + _("Accounting, by property:")
        yield from (f"{own['name']}: {money(own['accounting'], own['currency'])}" for own in result["properties"])


def _monthly(turn: Turn, result: Json) -> Iterator[str]:
    for place, month in enumerate(months := result["months"][-12:]):
        currency, is_running = month["currency"], result["as_of"].startswith(month["month"])
        yield "\n" * bool(place) + (_("%(month)s, so far") if is_running else "%(month)s") % {
            "month": _month(month["month"])
        }
        yield f"{_('Revenue')}: {money(month['revenue'], currency)}"
        yield f"{_('Expenses')}: {money(month['expenses'], currency)}"
        for slug, amount in month["expenses_by_category"].items() if len(months) <= 2 else ():
            yield f"· {turn.categories[slug]}: {money(amount, currency)}"
        yield f"{_('Result')}: {money(month['result'], currency)}"
        if Decimal(month["owner_payouts"]):
            yield f"{_('Payouts to the owners')}: {money(month['owner_payouts'], currency)}"


def _totals(result: Json) -> Iterator[str]:
    yield from _the_rest(result)
    yield from (f"{_('Total')}: {money(amount, currency)}" for currency, amount in result["net_sums"].items())


def _receivables(turn: Turn, result: Json) -> Iterator[str]:
    yield _("To receive") if result["receivables"] else _("Nothing is due.")
    states = {"with_manager": _("with the manager"), "overdue": _("the guest is late")}
    for line in result["receivables"][:SHOWN]:
        when = _day(line["due_date"]) if line["due_date"] else _("no date")
        parts = (when, money(line["amount"], line["currency"]), f"{line['code']} “{line['guest_name'][:40]}”".strip())
        yield " · ".join(filter(None, (*parts, states.get(line["state"]))))
    yield from _totals(result)


def _transactions(turn: Turn, result: Json) -> Iterator[str]:
    yield _("Transactions") if result["transactions"] else _("No transaction matches.")
    for line in result["transactions"][:SHOWN]:
        amount = money(("-" if line["type"] == "debit" else "") + line["amount"], line["currency"])
        yield f"{_day(line['date'])} · {amount} · “{line['description'][:60]}”"
    yield from _totals(result)


def _findings(turn: Turn, result: Json) -> Iterator[str]:
    yield _("Findings") if result["findings"] else _("No finding is open.")
    for line in result["findings"][:5]:
        where = f" · {_names(turn)[line['property']]}" if len(turn.properties) > 1 else ""
        yield f"\n{line['title']} · {money(line['amount'], line['currency'])}{where}"
        yield sentence(turn, line["kind"], line["evidence"], line["currency"])
    yield from _the_rest(result, 5)
    for total in (total for total in result["totals"] if total["open"]):
        yield "\n" + _("At stake in all: %(amount)s") % {"amount": money(total["at_stake"], total["currency"])}


def _forecast(turn: Turn, result: Json) -> Iterator[str]:
    yield _("Balance at each month's end, if nothing is paid out, with its likely range")
    for month in result["months"]:
        low, middle, high = (
            money(month[name], month["currency"]) for name in ("balance_low", "balance", "balance_high")
        )
        yield f"{_month(month['month'])}: {middle} " + _("(%(low)s to %(high)s)") % {"low": low, "high": high}
    for total in result["totals"]:
        safe = money(total["safe_payout"]["amount"], total["currency"])
        yield "\n" + _("Safe to pay out today: %(amount)s") % {"amount": safe}
        if total["short_month"]:
            yield _("Cash may run short in %(month)s.") % {"month": _month(total["short_month"])}
    yield from result["cautions"][:3]


def _any(value: Any, path: str = "") -> Iterator[str]:
    """For an operation with no wording of its own: each figure with all that names it, totals before rows."""
    if isinstance(value, list):
        for member in value:
            yield from _any(member, path)
    elif isinstance(value, dict):
        texts = {key: text for key, text in value.items() if isinstance(text, str) and key not in _UNSAID}
        own = {key: text for key, text in texts.items() if "." in text and vouches(key, text)}
        lead = " ".join(
            filter(None, (path, *(f"“{text[:60]}”" for key, text in texts.items() if text and key not in own)))
        )
        if own:
            shown = (f"{key.replace('_', ' ')} {formats.number(Decimal(x), '#,##0.00##')}" for key, x in own.items())
            yield f"{lead}: {'; '.join(shown)}".removeprefix(": ")
        for key, member in sorted(value.items(), key=lambda pair: pair[0] != "totals"):
            if key not in _UNSAID:
                yield from _any(member, f"{lead} {key.replace('_', ' ')}".strip())


_UNSAID = ("as_of", "evidence", "freshness", "next_cursor", "text")
_WORDINGS: dict[str, Callable[[Turn, Json], Iterator[str]]] = {
    "get_real_balance": _balance,
    "get_monthly_breakdown": _monthly,
    "get_receivables": _receivables,
    "get_transactions": _transactions,
    "get_findings": _findings,
    "get_forecast": _forecast,
}


def warnings(result: Json) -> list[str]:
    return [f"⚠ {text}" for text in result.get("freshness", {}).get("warnings", [])[:3]]


def lines(turn: Turn, tool: str, result: Json) -> list[str]:
    if tool in _WORDINGS:
        return list(_WORDINGS[tool](turn, result))
    found = list(_any(result))
    more = [_("…and %(count)s more.") % {"count": len(found) - MAX_LINES}] if len(found) > MAX_LINES else []
    return [tool, *found[:MAX_LINES], *more]


def describe(turn: Turn, tool: str, result: Json, arguments: Json) -> str:
    """With what was asked for, since a figure for one property and one for all must not pass for each other."""
    filters = (value for name, value in arguments.items() if name not in ("limit", "months") and value is not None)
    asked = " · ".join(str(_names(turn).get(str(x)) or turn.categories.get(str(x)) or x)[:60] for x in filters)
    if len(turn.properties) > 1 and not arguments.get("property"):
        asked = " · ".join(filter(None, [_("All properties"), asked]))
    return "\n".join(filter(None, [asked and f"[{asked}]", *lines(turn, tool, result), *warnings(result)]))
