"""Where one stay's money stands. The three balances are built from this."""

from decimal import Decimal
from typing import NamedTuple

from ledger.money import ZERO


class Position(NamedTuple):
    net: Decimal
    paid: Decimal = ZERO  # by the guest
    credited: Decimal = ZERO  # by the statements
    deducted: Decimal = ZERO  # refunds, commission and fees that name the stay
    undone: Decimal = ZERO  # what those undid when first seen, which a later payment does not bring back
    paid_undated: Decimal = ZERO  # as of a day before the first paid total was seen: it may have been paid by then

    @property
    def passed_on(self) -> Decimal:
        if not self.deducted:
            return self.credited
        # A deduction undoes only credits beyond what the guest paid, such as a payout made gross.
        return self.credited - min(self.deducted, max(self.undone, self.credited - self.paid - self.paid_undated))

    @property
    def outstanding(self) -> Decimal:
        return max(ZERO, self.net - self.passed_on)

    @property
    def held(self) -> Decimal:
        return min(self.outstanding, max(ZERO, self.paid - self.passed_on))
