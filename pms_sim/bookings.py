"""Bookings, guests' payments and the manager's payouts."""

import datetime as dt
import string
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from pms_sim import vocabulary
from pms_sim.world import Line, LineKind, Property, Stay, Version, days, plain_line

MAX_LEAD_DAYS = 200
# No stay that arrives later than this has left any trace by today, so a later date only adds to history.
HORIZON = days(MAX_LEAD_DAYS + 60)
# By month: southern summer and July are high season.
DEMAND = dict(zip(range(1, 13), (1.5, 1.3, 1.0, 0.9, 0.7, 0.7, 1.2, 0.8, 0.9, 1.0, 1.1, 1.5), strict=True))


class Calendar:
    """Fills a property's nights in order. A trap is a function that makes the next booking its own way."""

    def __init__(self, home: Property, rng: Random) -> None:
        self.home, self.rng = home, rng
        self.nightly = rng.randrange(1100, 2200)
        self.prefix = "".join(rng.sample(string.ascii_uppercase.replace("H", ""), 2))
        self.free_from = home.start + days(45)
        self.guests = [(first, last) for first in vocabulary.FIRST_NAMES for last in vocabulary.SURNAMES]
        rng.shuffle(self.guests)

    def fill(self, traps: Sequence[Callable[["Calendar"], None]], trap_rate: float) -> None:
        while self.free_from <= self.home.today + HORIZON:
            if self.rng.random() < trap_rate:
                trap = self.rng.choice(traps)
                self.home.traps.add(trap.__name__)
                trap(self)
            else:
                self.pass_on(self.book())
            self.free_from += days(round(self.rng.expovariate(DEMAND[self.free_from.month] ** 2 / 5)))

    def book(self, *, min_lead: int = 3, **fixed: Any) -> Stay:
        rng, number = self.rng, len(self.home.stays) + 1
        check_in, nights = self.free_from, rng.randint(3, 7)
        lead = min(MAX_LEAD_DAYS, max(min_lead, round(rng.lognormvariate(4, 0.6) * DEMAND[check_in.month])))
        drift = 1.05 ** (check_in.year - self.home.start.year)
        gross = nights * round(self.nightly * DEMAND[check_in.month] * drift * rng.uniform(90, 110))
        first, last = self.guests[number % len(self.guests)]
        middle = rng.choice(vocabulary.MIDDLE_NAMES) + " " if rng.random() < 0.3 else ""
        channel = rng.choice(vocabulary.CHANNELS)
        version = Version(
            since=max(self.home.start, check_in - days(lead)),
            id=f"r{number}-{rng.getrandbits(24):06x}",
            code=self._code(channel, number),
            guest=f"{first} {middle}{rng.choice(vocabulary.PARTICLES)}{last}",
            check_in=check_in,
            check_out=check_in + days(nights),
            gross=gross,
            commission=self._commission(gross),
        )
        stay = Stay([replace(version, **fixed)], channel, dates_payments=rng.random() < 0.2)
        self._agree_terms(stay)
        self.free_from = stay.first.check_out
        self.home.stays.append(stay)
        return stay

    def _code(self, channel: str, number: int) -> str:
        if channel == "airbnb":
            return "HM" + "".join(self.rng.choices(string.ascii_uppercase + string.digits, k=8))
        return str(self.rng.randrange(4 * 10**9, 7 * 10**9)) if channel == "booking" else f"{self.prefix}{number:03d}"

    def _commission(self, gross: int) -> int:
        return (gross * self.home.commission_percent + 50) // 100

    def _agree_terms(self, stay: Stay) -> None:
        terms, booked = self.rng.choice(vocabulary.TERMS), stay.first
        dues = [
            booked.since if d == "booking" else None if d is None else booked.check_in - days(d) for _, d in terms.parts
        ]
        amounts = [round(booked.net * share) for share, _ in terms.parts]
        amounts[-1] += booked.net - sum(amounts)
        stay.note = self.rng.choice(terms.wordings).format(date=f"{dues[-1] or booked.check_in:%d/%m}")
        stay.schedule = list(zip(dues, amounts, strict=True))
        stay.payments = sorted(
            (
                min(booked.check_in, max(booked.since, due or booked.check_in) + days(self.rng.randint(0, 3))),
                cents,
            )
            for due, cents in stay.schedule
        )

    def pass_on(self, stay: Stay, wording: str = "", delay: int = 0) -> list[Line]:
        wording = wording or self.rng.choice(vocabulary.PAYOUT_WORDINGS)
        return [
            self.post(
                "rent",
                "revenue",
                paid_on + days(delay + self.rng.randint(2, 7)),
                cents,
                wording.format(code=stay.first.code, number=number, guest=stay.first.guest),
                stay,
            )
            for number, (paid_on, cents) in enumerate(stay.payments, 1)
        ]

    def post(
        self, kind: LineKind, category: str, day: dt.date, cents: int, text: str, stay: Stay | None = None
    ) -> Line:
        line = plain_line(kind, category, day, cents, text)
        line.shares = [(stay, cents)] if stay else []
        self.home.lines.append(line)
        return line

    def before_arrival(self, stay: Stay) -> dt.date:
        return self.between(stay.versions[-1].since + days(1), stay.first.check_in - days(1))

    def between(self, first: dt.date, last: dt.date) -> dt.date:
        return first + days(self.rng.randint(0, max(0, (last - first).days)))

    def change(self, stay: Stay, since: dt.date, **changes: Any) -> None:
        stay.versions.append(replace(stay.versions[-1], since=since, **changes))

    def revalue(self, gross: int) -> dict[str, Any]:
        return {"gross": gross, "commission": self._commission(gross)}
