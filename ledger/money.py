import math
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

CENT = Decimal("0.01")
MAX_AMOUNT = Decimal(10**9)
ZERO = Decimal("0.00")


def to_cents(amount: Decimal) -> Decimal:
    return amount.quantize(CENT, ROUND_HALF_UP)


def split(total: Decimal, weights: Sequence[Fraction | int]) -> list[Decimal]:
    """Parts in proportion to `weights` that sum to `total`.

    Odd cents go to the largest remainders, and among equals to the earliest part.
    """
    scale = math.lcm(*(weight.denominator for weight in weights))  # whole numbers are far quicker than fractions
    scaled = [weight.numerator * (scale // weight.denominator) for weight in weights]
    cents, whole = int(total * 100), sum(scaled)
    shares = [divmod(cents * weight, whole) for weight in scaled]
    parts = [floor for floor, _ in shares]
    by_remainder = sorted(range(len(shares)), key=lambda index: -shares[index][1])
    for index in by_remainder[: cents - sum(parts)]:
        parts[index] += 1
    return [part * CENT for part in parts]
