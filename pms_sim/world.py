"""What really happened at each property, and what the PMS shows of it on a given day.

Amounts are whole cents.
"""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

Json = dict[str, Any]
LineKind = Literal["rent", "deduction", "expense", "payout", "damage", "deposit", "deposit_return"]


def days(count: int) -> dt.timedelta:
    return dt.timedelta(days=count)


def month_label(day: dt.date) -> str:
    return day.isoformat()[:7]


def next_month(day: dt.date) -> dt.date:
    return (day.replace(day=1) + days(32)).replace(day=1)


@dataclass(frozen=True)
class Version:
    """How the PMS lists a stay from one day on."""

    since: dt.date
    id: str
    code: str
    guest: str
    check_in: dt.date
    check_out: dt.date
    gross: int
    commission: int
    status: str = "booked"

    @property
    def net(self) -> int:
        return self.gross - self.commission


@dataclass(eq=False)
class Stay:
    versions: list[Version]
    channel: str = "direto"
    note: str = ""
    schedule: list[tuple[dt.date | None, int]] = field(default_factory=list)
    payments: list[tuple[dt.date, int]] = field(default_factory=list)
    dates_payments: bool = False
    hidden: tuple[dt.date, dt.date] | None = None  # off the list from the first day until the second
    keeps_first_id: bool = False  # the first record stays listed beside the latest
    changes_guest: bool = False  # later records bear no trace of the first but its dates

    @property
    def first(self) -> Version:
        return self.versions[0]

    def listed(self, day: dt.date) -> list[Version]:
        if day < self.first.since or (self.hidden and self.hidden[0] <= day < self.hidden[1]):
            return []
        current = [version for version in self.versions if version.since <= day][-1]
        return [self.first, current] if self.keeps_first_id and current.id != self.first.id else [current]

    def paid(self, day: dt.date) -> int:
        return sum(cents for paid_on, cents in self.payments if paid_on <= day)

    def records(self, day: dt.date) -> list[Json]:
        payments = [{"date": str(on), "amount": cents / 100} for on, cents in self.payments if on <= day]
        return [
            {
                "id": version.id,
                "code": version.code,
                "guest_name": version.guest,
                "check_in": str(version.check_in),
                "check_out": str(version.check_out),
                "nights": (version.check_out - version.check_in).days,
                "gross_value": version.gross / 100,
                "commission": version.commission / 100,
                "net_value": version.net / 100,
                "channel": self.channel,
                "status": version.status,
                "booked_at": str(self.first.since),
                "observation": self.note,
                "paid_total": self.paid(day) / 100,
                **({"payments": payments} if self.dates_payments else {}),
            }
            for version in self.listed(day)
        ]


@dataclass(frozen=True)
class Wording:
    """What a statement line says from one day on. Credits are positive."""

    since: dt.date
    date: dt.date
    cents: int
    description: str


@dataclass(eq=False)
class Line:
    kind: LineKind
    category: str
    month: str
    wordings: list[Wording]
    shares: list[tuple[Stay, int]] = field(default_factory=list)
    withdrawn_on: dt.date | None = None
    repeated_on: dt.date | None = None  # that month's statement copies the first wording
    returns: "Line | None" = None  # the deposit that this line gives back

    def shown(self, day: dt.date) -> Wording | None:
        if day < self.wordings[0].since or (self.withdrawn_on and self.withdrawn_on <= day):
            return None
        return [wording for wording in self.wordings if wording.since <= day][-1]


def plain_line(kind: LineKind, category: str, day: dt.date, cents: int, description: str) -> Line:
    return Line(kind, category, month_label(day), [Wording(day, day, cents, description)])


class Served(Protocol):
    """What the server needs of a property."""

    id: str

    def meta(self) -> Json: ...

    def reservations(self, day: dt.date) -> list[Any]: ...

    def statements(self, day: dt.date) -> Json: ...


@dataclass
class Property:
    id: str
    name: str
    start: dt.date
    today: dt.date
    commission_percent: int
    currency: str = "BRL"
    stays: list[Stay] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    traps: set[str] = field(default_factory=set)

    def meta(self) -> Json:
        return {
            "property": self.name,
            "currency": self.currency,
            "as_of": str(self.today),
            "history_start": str(self.start),
            "commission_rate": self.commission_percent / 100,
        }

    def reservations(self, day: dt.date) -> list[Any]:
        day = min(day, self.today)
        return [record for stay in self.stays for record in stay.records(day)]

    def statements(self, day: dt.date) -> Json:
        day = min(day, self.today)
        shown = [(line.month, wording) for line in self.lines if (wording := line.shown(day))]
        shown += [(month_label(on), line.wordings[0]) for line in self.lines if (on := line.repeated_on) and on <= day]
        months: Json = {}
        for month, wording in sorted(shown, key=lambda pair: (pair[0], pair[1].date, pair[1].description)):
            statement = months.setdefault(month, {"debits": [], "credits": []})
            statement["credits" if wording.cents > 0 else "debits"].append(
                {
                    "date": str(wording.date),
                    "description": wording.description,
                    "value": abs(wording.cents) / 100,
                }
            )
        return months


World = Sequence[Served]
