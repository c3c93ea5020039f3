"""What a connector gives, and what it must be able to do."""

import datetime as dt
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple, Protocol

from ledger.errors import RentalfinError
from ledger.statements.lines import Statements
from reservations.rows import Listing
from review.findings.terms import CommissionBase


class SourceError(RentalfinError):
    """The source gave no usable answer."""


class KeyRefusedError(SourceError):
    """Trying again is of no use until someone enters another key."""


class Profile(NamedTuple):
    """What a source says about a property."""

    name: str
    currency: str
    today: dt.date
    history_start: dt.date | None = None  # None: it knows only the present, and cannot be replayed
    commission_rate: Decimal | None = None
    commission_base: str = CommissionBase.GROSS
    commission_since: dt.date | None = None  # earlier bookings may have had other terms


class Ask(NamedTuple):
    """What a sync wants of a connector, and what earlier ones left for it."""

    day: dt.date
    unless: str = ""  # the fingerprint of an answer that need not be given again
    history_start: dt.date | None = None
    last_day: dt.date | None = None  # of the last sync
    bookmark: str = ""  # of the last snapshot
    report: Callable[[str], object] = lambda text: None  # tells whoever is watching what is being read


class HeldRecord(NamedTuple):
    """A malformed record, as it came."""

    raw: str
    field: str
    problem: str  # a key of `review.kinds.CAUSES`
    month: dt.date | None = None
    amount: Decimal | None = None


class Gap(NamedTuple):
    """A total that the source states, and that its own records do not add up to."""

    total: str  # a key of `review.kinds.TOTALS`
    first: dt.date
    last: dt.date
    stated: Decimal
    listed: Decimal


@dataclass(frozen=True)
class Snapshot:
    listing: Listing
    statements: Statements
    held: list[HeldRecord]
    fingerprint: str = ""  # equal only for answers that mean the same
    gaps: Sequence[Gap] = ()
    history_start: dt.date | None = None  # where the profile has none
    bookmark: str = ""
    credits_stays: bool = True  # if its statements do not, each stay's net is credited at checkout


class Connector(Protocol):
    def listings(self) -> dict[str, str]:
        """Names by id. A name is empty where only the profile gives it."""

    def profile(self, remote_id: str) -> Profile: ...

    def snapshot(self, remote_id: str, profile: Profile, ask: Ask) -> Snapshot | None:
        """The property as the source saw it on `ask.day`, or None if its fingerprint would be `ask.unless`."""
