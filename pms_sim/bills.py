"""A property's expenses, month by month, and what managers do to their statements afterwards."""

import datetime as dt
import re
from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import Any

from pms_sim import vocabulary
from pms_sim.bookings import DEMAND
from pms_sim.world import Line, Property, days, month_label, next_month, plain_line


def month_of_bills(home: Property, month: dt.date, rng: Random, scale: float, extra_bills: int) -> list[Line]:
    prices = scale * 1.05 ** (month.year - home.start.year)
    demand = DEMAND[month.month]
    salary = round(2000 * prices)
    bills = [
        ("staff", 5, salary, "Salário do caseiro"),
        ("staff", 7, salary * 0.08, "FGTS"),
        (
            "electricity",
            8,
            750 * prices * demand * rng.uniform(0.9, 1.1),
            rng.choice(["Conta de luz", "Pag. solicitado Energia"]),
        ),
        (
            "water",
            11,
            190 * prices * demand * rng.uniform(0.9, 1.1),
            rng.choice(["Água e esgoto", "Pag. solicitado Água"]),
        ),
        ("internet", 10, round(160 * prices) - 0.1, "Internet"),
        ("professional_services", 15, round(300 * prices), "Honorários contábeis"),
        ("laundry", 20, 600 * prices * demand * rng.uniform(0.8, 1.2), "Lavanderia"),
    ]
    if 2 <= month.month <= 11:
        bills.append(("taxes", 10, 231.7 * prices, f"IPTU {month.year} parcela {month.month - 1}/10"))
    if month.month == 7:
        bills.append(("staff", 1, salary * 4 / 3, "Férias do caseiro"))
    if month.month in (11, 12):
        bills.append(("staff", 19, salary / 2, f"13º salário - {month.month - 10}ª parcela"))
    for _ in range(rng.randint(3, 7) + extra_bills):
        category, wordings, low, high = rng.choice(vocabulary.OCCASIONAL_BILLS)
        bills.append((category, rng.randint(1, 28), rng.uniform(low, high) * prices, rng.choice(wordings)))
    if rng.random() < 0.15:
        bills.append(("other", rng.randint(1, 28), rng.uniform(20, 200), rng.choice(vocabulary.VAGUE_BILLS)))

    def numbered(text: str) -> str:
        return f"{rng.randint(0, 9)}. {text}" if rng.random() < 0.3 else text

    return [
        plain_line("expense", category, month.replace(day=day), -round(amount * 100), numbered(text))
        for category, day, amount, text in bills
    ]


def _reword(line: Line, rng: Random, **changes: Any) -> None:
    first = line.wordings[0]
    line.wordings.append(replace(first, since=first.since + days(rng.randint(5, 150)), **changes))


def charged_twice_in_a_day(line: Line, rng: Random) -> list[Line]:
    return [replace(line, wordings=list(line.wordings))]


def differs_only_at_the_end(line: Line, rng: Random) -> list[Line]:
    first = line.wordings[0]
    text = f"{first.description} - conforme nota e autorização por mensagem, unidade"
    line.wordings = [replace(first, description=f"{text} 1")]
    return [replace(line, wordings=[replace(first, description=f"{text} 2")])]


def repeated_next_month(line: Line, rng: Random) -> list[Line]:
    line.repeated_on = next_month(line.wordings[0].date) + days(rng.randint(0, 20))
    return []


def amount_corrected(line: Line, rng: Random) -> list[Line]:
    _reword(line, rng, cents=line.wordings[0].cents + rng.choice([-1, 1]) * rng.randint(1, 1500))
    return []


def repeated_and_corrected(line: Line, rng: Random) -> list[Line]:
    return repeated_next_month(line, rng) + amount_corrected(line, rng)


def date_corrected(line: Line, rng: Random) -> list[Line]:
    day = line.wordings[0].date
    _reword(line, rng, date=day + days(2 if day.day < 15 else -2))
    return []


def description_corrected(line: Line, rng: Random) -> list[Line]:
    _reword(line, rng, description=f"{line.wordings[0].description} (com nota)")
    return []


def renumbered(line: Line, rng: Random) -> list[Line]:
    text = re.sub(r"^\d\. ", "", line.wordings[0].description)
    _reword(line, rng, description=f"{rng.randint(10, 30)}. {text}")
    return []


def entered_late(line: Line, rng: Random) -> list[Line]:
    since = next_month(line.wordings[0].date) + days(rng.randint(0, 25))
    line.month, line.wordings = month_label(since), [replace(line.wordings[0], since=since)]
    return []


def added_months_later(line: Line, rng: Random) -> list[Line]:
    line.wordings = [replace(line.wordings[0], since=line.wordings[0].since + days(rng.randint(60, 200)))]
    return []


def withdrawn(line: Line, rng: Random) -> list[Line]:
    line.withdrawn_on = line.wordings[0].since + days(rng.randint(5, 150))
    return []


# Each alters a line, and returns any lines that it adds.
TRAPS: list[Callable[[Line, Random], list[Line]]] = [
    charged_twice_in_a_day,
    differs_only_at_the_end,
    repeated_next_month,
    amount_corrected,
    repeated_and_corrected,
    date_corrected,
    description_corrected,
    renumbered,
    entered_late,
    added_months_later,
    withdrawn,
]
