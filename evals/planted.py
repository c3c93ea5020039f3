"""Simulated expenses with anomalies planted in them, and the detector that ours is measured against."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from random import Random
from statistics import median
from typing import NamedTuple

from evals.memory_books import starter_chart
from ledger.entries import Entry, typed_entry
from ledger.money import CENT, ZERO, to_cents
from pms_sim.generate import generate_world
from pms_sim.vocabulary import OCCASIONAL_BILLS
from reservations.forecast.nights import first_day, month_number
from reservations.rows import Stay
from review.anomalies.floors import Floors

CHART = starter_chart()
_CATEGORY = {row.id: row for row in CHART.categories}
_METERED = ("electricity", "water", "laundry")
_FIXED = ("internet", "professional_services", "staff")
_BOUGHT = ("maintenance", "pool", "supplies", "hospitality", "furnishings")
_WINDOW = 6

Alert = tuple[str, int]  # category and month


class Case(NamedTuple):
    today: dt.date
    entries: list[Entry]
    stays: list[Stay]
    planted: set[Alert]
    either_way: set[Alert]  # a bill that the simulator doubled or withdrew: neither asked for nor a false alarm

    @property
    def months(self) -> range:
        return range(month_number(self.today) - _WINDOW, month_number(self.today) + 1)


def case(seed: int, months_of_history: int) -> Case:
    """A metered bill two to three times its size, a fixed one likewise, and one large purchase."""
    rng = Random(f"planted/{seed}")
    start = first_day(month_number(dt.date(2022, 1, 1)) + rng.randrange(12))
    now = month_number(start) + months_of_history
    today = first_day(now) + dt.timedelta(days=rng.randrange(28))
    (home,) = generate_world(seed=seed, properties=1, start=start, today=today)
    lines = [(x.category, w.date, w.cents * CENT, w.description) for x in home.lines if (w := x.shown(today))]

    either_way, seen = set(), set()
    for line in home.lines:
        first = line.wordings[0]
        mark = (line.category, first.date, first.cents)
        if mark in seen or (first.date <= today and not line.shown(today)):
            either_way.add((line.category, month_number(first.date)))
        seen.add(mark)

    planted = set()
    for categories in (_METERED, _FIXED):
        choices = [
            index
            for index, (category, day, amount, _text) in enumerate(lines)
            if category in categories
            and now - _WINDOW <= month_number(day) < now
            and -amount >= Floors().amount
            and amount == min(x[2] for x in lines if x[0] == category and month_number(x[1]) == month_number(day))
        ]
        category, day, amount, text = lines[index := rng.choice(choices)]
        lines[index] = (category, day, to_cents(amount * rng.choice([200, 200, 250, 300]) / 100), text)
        planted.add((category, month_number(day)))
    category, day = rng.choice(_BOUGHT), first_day(now - rng.randint(1, _WINDOW)).replace(day=rng.randint(1, 28))
    dearest = max((high for slug, _texts, _low, high in OCCASIONAL_BILLS if slug == category), default=850)
    lines.append((category, day, -Decimal(rng.randint(3 * dearest, 8 * dearest)), "Compra avulsa"))
    planted.add((category, month_number(day)))

    entries = [
        typed_entry(number, CHART, 1, 1, day, amount, text, CHART.category_id[category])
        for number, (category, day, amount, text) in enumerate(lines, 1)
    ]
    stays = [
        Stay(0, 1, 1, "", "", "", v.status, v.check_in, v.check_out, None, None, v.net * CENT, "", "", v.since, [])
        for stay in home.stays
        for v in stay.listed(today)[-1:]
    ]
    return Case(today, entries, stays, planted, either_way - planted)


def baseline(case: Case, floors: Floors) -> Iterator[Alert]:
    """Median and MAD of the last twelve months, with the same floors and no seasons.

    It judges monthly totals where a category recurs and single bills elsewhere, and spares the running month a drop.
    """
    amounts: dict[str, dict[int, list[Decimal]]] = defaultdict(lambda: defaultdict(list))
    for entry in case.entries:
        if (category := _CATEGORY[entry.category_id]).kind == "expense":
            amounts[category.slug][month_number(entry.date)].append(-entry.amount)
    for slug, months in amounts.items():
        for month in set(case.months) & set(months):
            earlier = [months[m] for m in range(month - 12, month) if m in months]
            if recurring := len(earlier) >= 9:
                values, history = [sum(months[month], ZERO)], [sum(own, ZERO) for own in earlier]
            else:
                values, history = months[month], [amount for own in earlier for amount in own]
            if len(history) >= 4:
                middle = median(history)
                limit = Decimal("3.5") * Decimal("1.4826") * median(abs(x - middle) for x in history)
                drops = recurring and month != case.months[-1]
                if any(abs(x - middle) > limit and floors.reached(x, middle) and (x > middle or drops) for x in values):
                    yield slug, month
