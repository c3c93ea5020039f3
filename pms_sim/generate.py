"""Worlds from a seed. The same arguments give the same bytes, and a later `today` only adds to history."""

import datetime as dt
import unicodedata
from collections import Counter
from random import Random

from pms_sim import bills, traps, vocabulary
from pms_sim.bookings import Calendar
from pms_sim.world import Property, days, month_label, next_month, plain_line

TRAP_RATE = 0.2
_RESERVE_CENTS = 2_500_000


def generate_world(
    *, seed: int, properties: int, start: dt.date, today: dt.date, trap_rate: float = TRAP_RATE, extra_bills: int = 0
) -> list[Property]:
    return [
        _generate_property(f"{seed}/{index}", index, start, today, trap_rate, extra_bills)
        for index in range(properties)
    ]


def _generate_property(
    seed: str, index: int, start: dt.date, today: dt.date, trap_rate: float, extra_bills: int
) -> Property:
    rng = Random(seed)
    houses, places = vocabulary.HOUSES, vocabulary.PLACES
    name = f"{houses[index % len(houses)]} {places[index % len(places)]}"
    if lap := index // (len(houses) * len(places)):
        name += f" {lap + 1}"
    slug = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower().replace(" ", "-")
    home = Property(slug, name, start, today, commission_percent=rng.choice([15, 18, 20]))
    scale = rng.uniform(0.8, 1.2)
    Calendar(home, rng).fill(traps.TRAPS, trap_rate)

    takings: Counter[str] = Counter()
    for line in home.lines:
        takings[line.month] += line.wordings[0].cents
    cash, month = takings[month_label(start)], next_month(start)
    while month <= today:
        rng = Random(f"{seed}/{month}")
        lines = bills.month_of_bills(home, month, rng, scale, extra_bills)
        for line, trap in zip(rng.sample(lines, 4), rng.sample(bills.TRAPS, 4), strict=True):
            if rng.random() < trap_rate:
                home.traps.add(trap.__name__)
                lines += trap(line, rng)
        # Paid from what earlier months left, in whole thousands.
        if (payout := (cash - _RESERVE_CENTS) // 100_000 * 100_000) > 0:
            text = rng.choice(["Pagamento solicitado", "Repasse aos proprietários"])
            lines.append(plain_line("payout", "owner_payout", month + days(27), -payout, text))
        cash += takings[month_label(month)] + sum(line.wordings[0].cents for line in lines)
        home.lines += lines
        month = next_month(month)
    return home
