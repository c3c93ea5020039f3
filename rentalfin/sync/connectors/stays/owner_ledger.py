"""An owner's running ledger at Stays, and whether it adds up to the totals stated beside it."""

import datetime as dt
from collections.abc import Iterable
from decimal import Decimal
from typing import Any, NamedTuple

from ledger.money import ZERO
from ledger.statements.lines import Mark, Role
from rentalfin.sync.connectors import fields, records
from rentalfin.sync.connectors.fields import MalformedError, if_readable
from rentalfin.sync.connectors.records import Harvest, inside
from rentalfin.sync.snapshot import Gap


class _Row(NamedTuple):
    id: str
    type: str
    status: Any
    date: dt.date
    size: Decimal  # the sign is not documented, so the type gives the direction
    description: str
    stay: str
    paid_on: dt.date | None


def _total(rows: Iterable[_Row], *types: str) -> Decimal:
    return sum((row.size for row in rows if row.type in types), ZERO)


def _readings(rows: list[_Row]) -> list[tuple[Decimal, Decimal]]:
    """Credits and debits under each thing that Stays' totals may mean. The books' own reading is first."""
    settled = [row for row in rows if row.status != "await"]
    return [
        (_total(counted, "credit"), _total(counted, "debit") + _total(settlements, "balance"))
        for counted in (rows, settled)
        for settlements in ([row for row in rows if _is_paid_out(row)], counted, [])
    ]


def _is_paid_out(row: _Row) -> bool:
    """A settlement that is open, or was rolled into the next, has moved no money."""
    return row.type == "balance" and row.status not in ("await", "inbalance")


class OwnerLedger:
    def __init__(self, currency: str, harvest: Harvest) -> None:
        self._currency, self._harvest = currency, harvest
        self._rows: dict[str, _Row] = {}
        self._life: dict[str, Decimal | None] = {}
        self._gaps: list[Gap] = []

    def read(self, answer: Any, first: dt.date, last: dt.date) -> bool:
        """Takes the answer for one range, and says whether it had lines."""
        items = fields.as_list("accounts", fields.as_object("listing", answer).get("accounts"))
        rows, held = [], len(self._harvest.held)
        for item in items:
            try:
                rows.append(self._row(fields.as_object("line", item)))
            except MalformedError as error:
                kept, amount = ("type", "transactionName", "_mcval"), inside(item, "_mcval", self._currency)
                self._harvest.hold_line(item, error, "_id", "date", *kept, amount=amount)
        self._life = self._life or {
            name: self._stated(answer, f"life{name}") for name in ("Credit", "Debit", "Balance")
        }
        credit, debit = (self._stated(answer, name) for name in ("credit", "debit"))
        if len(self._harvest.held) == held:  # an unreadable line is in review already
            for side, (name, stated) in enumerate((("credits", credit), ("debits", debit))):
                sums = [reading[side] for reading in _readings(rows)]
                if stated is not None and abs(stated) not in sums:
                    self._gaps.append(Gap(name, first, last, abs(stated), sums[0]))
        counted_apart = debit is not None and abs(debit) == _readings(rows)[0][1]
        self._post([row for row in rows if row.id not in self._rows], may_repeat=not counted_apart)
        self._rows |= {row.id: row for row in rows}
        return bool(items)

    def is_whole(self) -> bool:
        credit, debit = self._life["Credit"], self._life["Debit"]
        rows = list(self._rows.values())
        return credit is not None and debit is not None and (abs(credit), abs(debit)) in _readings(rows)

    def hold_debts_settled(self) -> None:
        """A settlement has no direction. One that the owner's debt would cover may be money that the owner paid in."""
        balance, lines = ZERO, self._harvest.lines
        for mark, line in sorted(lines.items(), key=lambda pair: (pair[1].date, pair[0].role == Role.SETTLEMENT)):
            if mark.role == Role.SETTLEMENT and balance <= line.amount:
                item = {"_id": mark.id, "date": str(line.date), "transactionName": line.description}
                error = MalformedError("type", "unclear_settlement")
                self._harvest.hold_line(item, error, *item, amount=lines.pop(mark).amount)
                balance -= line.amount
            else:
                balance += line.amount

    def gaps(self, first: dt.date, day: dt.date) -> list[Gap]:
        rows, stated = list(self._rows.values()), self._life["Balance"]
        so_far = [row for row in rows if row.date <= day]
        sums = [credits - debits for some in (so_far, rows) for credits, debits in _readings(some)]
        if self._gaps or self._harvest.unread_lines or stated is None or stated in sums:
            return self._gaps
        return [Gap("balance", first, day, stated, sums[0])]

    def _post(self, rows: list[_Row], *, may_repeat: bool) -> None:
        """A payout may show both as a settlement and as a debit, and is then one line."""
        debits = [row for row in rows if row.type == "debit" and not row.stay] if may_repeat else []
        roles = {}
        for row in filter(_is_paid_out, rows):
            days = (row.date, row.paid_on)
            twins = (debit for debit in debits if debit.size == row.size and debit.date in days)
            roles[next((twin.id for twin in twins if twin.id not in roles), row.id)] = Role.SETTLEMENT.value
        for row in rows:
            if row.type != "balance" or row.id in roles:
                day = row.paid_on or row.date if row.type == "balance" else row.date
                amount = row.size if row.type == "credit" else -row.size
                self._harvest.add_line(Mark(row.id, row.stay, roles.get(row.id, "")), day, amount, row.description)

    def _row(self, item: dict[str, Any]) -> _Row:
        if item.get("type") not in ("credit", "debit", "balance"):
            raise MalformedError("type", "unknown_value")
        amounts = fields.as_object("_mcval", item.get("_mcval"))
        if amounts and self._currency not in amounts:
            raise MalformedError("_mcval", "other_currency")
        amount = fields.as_rounded("_mcval", amounts.get(self._currency))
        if amount < 0 and item["type"] == "credit":  # a reversal, perhaps, and no income under either use of signs
            raise MalformedError("_mcval", "negative")
        paid = if_readable(fields.as_rounded, item.get("_mcvalpaid"), self._currency)
        if item["type"] == "balance" and paid and abs(paid) != abs(amount):
            raise MalformedError("_mcvalpaid", "unclear_settlement")
        text = item.get("transactionName") or item.get("publicNote") or item.get("internalName")
        return _Row(
            fields.as_id("_id", item.get("_id")),
            item["type"],
            item.get("status"),
            fields.as_date("date", item.get("date")),
            abs(amount),
            records.as_description("transactionName", text),
            fields.as_code("reserveId", item.get("reserveId")),
            if_readable(fields.as_date, item, "paymentDate"),
        )

    def _stated(self, answer: Any, name: str) -> Decimal | None:
        return if_readable(fields.as_rounded, inside(answer, name, "_mcval"), self._currency)
