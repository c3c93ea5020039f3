"""Who owns how much of a property, on any day."""

import datetime as dt
import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, TypeVar

from ledger.models import Ownership, Share
from ledger.money import split

Weights = dict[int, int]  # by partner id
PLACES = Decimal("0.0001")  # of a percentage
_Key = TypeVar("_Key")


def in_proportion(amount: Decimal, weights: Mapping[_Key, Decimal | Fraction | int | str]) -> dict[_Key, Decimal]:
    """Whole cents that sum to the amount. Its opposite divides into the opposite parts."""
    parts = split(abs(amount), [abs(Fraction(weight)) for weight in weights.values()])
    return {key: -part if amount < 0 else part for key, part in zip(weights, parts, strict=True)}


def as_percents(weights: Mapping[int, Fraction | int]) -> dict[int, Decimal]:
    return {partner: part / 100 for partner, part in in_proportion(Decimal(10_000), weights).items()}


def as_weights(percents: Mapping[int, Decimal]) -> Weights:
    """33.3333% is a third, where all the shares are as close to simple fractions that make a whole."""
    exact = {partner: Fraction(percent) / 100 for partner, percent in percents.items()}
    simple = {partner: part.limit_denominator(100) for partner, part in exact.items()}
    are_close = all(part and abs(part - exact[partner]) * 100 < PLACES for partner, part in simple.items())
    parts = simple if are_close and sum(simple.values()) == 1 else exact
    whole = math.lcm(*(part.denominator for part in parts.values()))
    return {partner: int(part * whole) for partner, part in parts.items()}


class Shares(NamedTuple):
    """A property's partners, and each change of their weights in order. Before the first, they are equal."""

    partners: list[int]
    changes: list[tuple[dt.date, Weights]]

    def weights_on(self, day: dt.date) -> Weights:
        place = bisect_right(self.changes, day, key=lambda change: change[0])
        return self.changes[place - 1][1] if place else dict.fromkeys(self.partners, 1)

    def on(self, day: dt.date) -> dict[int, Decimal]:
        weights = self.weights_on(day)
        return {partner: Decimal(weight) / sum(weights.values()) for partner, weight in weights.items()}

    def divide(self, amount: Decimal, day: dt.date) -> dict[int, Decimal]:
        return in_proportion(amount, weights) if (weights := self.weights_on(day)) else {}


def load_shares(property_ids: Collection[int]) -> dict[int, Shares]:
    loaded = {property_id: Shares([], []) for property_id in property_ids}
    owners = Ownership.objects.filter(property__among=property_ids).order_by("partner")
    for property_id, partner in owners.values_list("property", "partner"):
        loaded[property_id].partners.append(partner)
    changes: dict[tuple[int, dt.date], dict[int, Decimal]] = defaultdict(dict)
    for share in Share.objects.filter(property__among=property_ids).order_by("starts_on", "partner"):
        changes[share.property_id, share.starts_on][share.partner_id] = share.percent
    for (property_id, day), percents in changes.items():
        loaded[property_id].changes.append((day, as_weights(percents)))
    return loaded
