"""Where a finding stands, and what a person's decision does to it."""

from __future__ import annotations

from decimal import Decimal
from typing import TYPE_CHECKING

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from ledger.doubts import Doubt
from ledger.money import ZERO
from review.anomalies.texts import ANOMALY_TEXTS
from review.findings.stake import is_claim
from review.findings.terms import ROUNDING
from review.models import ReviewItem, ReviewStatus

if TYPE_CHECKING:
    from review.queue import ItemRow

# In the evidence of a dismissed finding: the part of `recovered` that a person stated, and that reopening takes back.
_STATED = "stated_recovery"
_LEFT = "left_since"  # likewise: the least that has been missing since, if the books have shown money coming back
_NORMAL_WITHIN = Decimal("1.25")  # times the total that a person called normal


class Standing(TextChoices):
    OPEN = "open", _("Open")
    DISPUTED = "disputed", _("Disputed")
    RECOVERED = "recovered", _("Recovered")
    ACCEPTED = "accepted", _("Accepted")
    CLOSED = "closed", _("Its cause is gone")  # and no money came back


def standing(item: ItemRow | ReviewItem) -> Standing:
    if item.status == ReviewStatus.OPEN:
        return Standing.DISPUTED if item.disputed else Standing.OPEN
    if item.status == ReviewStatus.DISMISSED:
        return Standing.RECOVERED if _STATED in item.evidence else Standing.ACCEPTED
    return Standing.RECOVERED if item.recovered else Standing.CLOSED


def recover(item: ItemRow, amount: Decimal) -> ItemRow:
    facts = item.evidence | {_STATED: str(amount)}
    return item._replace(status=ReviewStatus.DISMISSED, recovered=item.recovered + amount, evidence=facts)


def reopen(item: ItemRow) -> ItemRow:
    """A stated recovery is taken back, but for the part that the books have shown since."""
    facts = dict(item.evidence)
    stated, left = Decimal(facts.pop(_STATED, ZERO)), Decimal(facts.pop(_LEFT, item.amount))
    recovered = item.recovered - max(ZERO, stated - (item.amount - left))
    return item._replace(status=ReviewStatus.OPEN, disputed=False, recovered=recovered, evidence=facts)


def follow_dismissed(item: ItemRow, doubt: Doubt | None, *, has_news: bool) -> ItemRow:
    """A decision covers the money that the person saw, and none that goes missing later."""
    if doubt and item.kind in ANOMALY_TEXTS:  # what is expected drifts, so it is the total that must rise
        was, now = (Decimal(one.evidence["value_amount"]) for one in (item, doubt))
        return reopen(item) if doubt.amount > item.amount and now > was * _NORMAL_WITHIN else item
    if not is_claim(doubt or item):
        return item
    left, missing = Decimal(item.evidence.get(_LEFT, item.amount)), doubt.amount if doubt else ZERO
    if missing >= left + ROUNDING:
        return reopen(item)._replace(amount=missing)
    return item._replace(evidence=item.evidence | {_LEFT: str(missing)}) if has_news and missing < left else item
