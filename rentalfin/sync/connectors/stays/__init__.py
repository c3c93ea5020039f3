"""Stays.net's External API, as docs/connectors.md describes it."""

import datetime as dt
import re
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from functools import cached_property
from itertools import count
from typing import Any
from urllib.parse import quote

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from ledger.months import add_months, month_label, month_of
from rentalfin.sync.connectors import fields, paging, records
from rentalfin.sync.connectors.http import Manners, Reader, StatusError, is_loopback, reader_for
from rentalfin.sync.connectors.platform import Access, Keys, Platform, Question
from rentalfin.sync.connectors.records import Harvest, inside
from rentalfin.sync.connectors.stays import bookings
from rentalfin.sync.connectors.stays.owner_ledger import OwnerLedger
from rentalfin.sync.snapshot import Ask, Connector, HeldRecord, Profile, Snapshot
from reservations.rows import Listing
from review.findings.terms import CommissionBase

PAGE = 20
HALF_YEARS_AHEAD = 6
HALF_YEARS_OF_SILENCE = 4  # after which a walk into the past ends
RECENT = dt.timedelta(days=120)  # before the last sync: the checkouts that every sync reads
_ROOT = "/external/v1"
_RESERVATIONS, _EXPORT = "/booking/reservations", "/booking/reservations-export"


@contextmanager
def connect(access: Access) -> Iterator[Connector]:
    pace = None if is_loopback(access.address) else (20, 10)  # Stays states no limit, so this is a courtesy
    manners = Manners(attempts=8, pace=pace, busy_seconds=3, posts=frozenset([_EXPORT]))
    with reader_for(access._replace(address=access.address.removesuffix(_ROOT) + _ROOT), manners) as reader:
        yield StaysConnector(reader, access.keys)


PLATFORM = Platform(
    "Stays.net",
    connect,
    (Question("client_id", gettext_lazy("Client id")), Question("client_secret", gettext_lazy("Client secret"))),
    hint=gettext_lazy("The manager makes the key in Stays, under App Center, Stays API, External API."),
    example="https://….stays.net",
)


def _half_year(day: dt.date, step: int = 0) -> dt.date:
    """Stays refuses a range of a year, so everything is read by the calendar's halves."""
    return add_months(dt.date(day.year, 1 if day.month < 7 else 7, 1), 6 * step)


def _last_day(half_year: dt.date) -> dt.date:
    return _half_year(half_year, 1) - dt.timedelta(days=1)


def _range(half_year: dt.date) -> dict[str, str]:
    return {"from": str(half_year), "to": str(_last_day(half_year))}


class StaysConnector:
    """A listing's id here is "owner/listing", since each owner has a ledger of their own."""

    def __init__(self, reader: Reader, keys: Keys) -> None:
        self._reader, self._keys = reader, keys

    def listings(self) -> dict[str, str]:
        return {
            f"{owner_id}/{listing_id}": f"{name} · {owner}" if len(owners) > 1 else name
            for listing_id, owners in self._owners.items()
            for owner_id, (name, owner) in owners.items()
        }

    @cached_property
    def _owners(self) -> dict[str, dict[str, tuple[str, str]]]:
        """The listing's name and the owner's, by listing and owner, over this half year and the last."""
        today, found = self._today(), defaultdict[str, dict[str, tuple[str, str]]](dict)
        with self._reader.expecting(path := "/finance/owners"):
            for step in (-1, 0):
                for owner in fields.as_list("owners", self._ask(path, _range(_half_year(today, step)))):
                    for listing in fields.as_list("listings", inside(owner, "listings") or []):
                        owner_id, listing_id = (fields.as_id("_id", inside(each, "_id")) for each in (owner, listing))
                        name, code = (fields.as_text(key, inside(listing, key)) for key in ("internalName", "id"))
                        whose = fields.as_text("name", inside(owner, "name"))
                        found[listing_id][owner_id] = f"{name} ({code})".strip(), whose
        return dict(found)

    def profile(self, remote_id: str) -> Profile:
        today = self._today()
        with self._reader.expecting(path := f"/finance/owners/{quote(remote_id)}"):
            ledger = fields.as_object("listing", self._ask(path, _range(_half_year(today))))
            name = fields.as_text("internalName", ledger.get("internalName")) or fields.as_id("id", ledger.get("id"))
            held = inside(ledger, "lifeBalance", "_mcval")
            only = next(iter(held)) if isinstance(held, dict) and len(held) == 1 else None
            currency = records.as_currency("deff_curr", ledger.get("deff_curr") or only)
        return Profile(name, currency, today, None, *self._contract(remote_id.partition("/")[2]))

    def snapshot(self, remote_id: str, profile: Profile, ask: Ask) -> Snapshot:
        harvest, listing_id = Harvest(), remote_id.partition("/")[2]
        ledger = self._ledger(remote_id, profile, ask, harvest)
        days = sorted(line.date for line in harvest.lines.values())
        first_line = min(days, default=None)
        if self._is_shared(remote_id, days):
            harvest.held.append(HeldRecord(fields.raw_text({"listing": profile.name}), "owners", "shared_listing"))
            listing, bookmark = Listing([], is_whole=False), ask.bookmark
        else:
            rows, windows, bookmark = self._walk(listing_id, ask, first_line)
            bookings.read(rows, profile, ask.day, harvest)
            listing = Listing(harvest.records, harvest.unread_stays, windows=windows)
            records.refuse_crowds(listing, self._reader, _RESERVATIONS)

        # Stays that ended before the ledger's first month were settled somewhere else.
        begins = month_of(first_line) if first_line else dt.date.min
        booked = [record.booked_on for record in harvest.records if record.check_out >= begins]
        start = min(filter(None, (first_line, *booked, ask.day)))
        statements = harvest.statements(min(start, ask.history_start or start), ask.day)
        gaps = ledger.gaps(statements.first_month, ask.day)
        return Snapshot(listing, statements, harvest.held, gaps=gaps, history_start=start, bookmark=bookmark)

    def _is_shared(self, remote_id: str, days: list[dt.date]) -> bool:
        """A stay's net is the whole listing's. An owner with no line beside ours, which are on `days`, has sold it."""
        owner_id, _slash, listing_id = remote_id.partition("/")
        owners = self._owners.get(listing_id, {})
        others = [other for other in owners if other != owner_id]
        if not (others and days and owner_id in owners):
            return bool(others)
        lately = {"from": str(max(days[0], days[-1] - RECENT)), "to": str(days[-1] + RECENT)}
        for other in others:
            with self._reader.expecting(path := f"/finance/owners/{quote(other, safe='')}/{quote(listing_id)}"):
                lines = fields.as_list("accounts", inside(self._ask(path, lately), "accounts"))
            if any(inside(line, "type") != "balance" for line in lines):
                return True
        return False

    def _walk(
        self, listing_id: str, ask: Ask, first_line: dt.date | None
    ) -> tuple[list[bookings.Booking], tuple[tuple[dt.date, dt.date], ...], str]:
        """From the future into the past. Returns the bookings, the ranges that were read, and the next bookmark."""
        read, silence, bookmark = [], 0, ask.bookmark
        recent = _half_year(min(ask.day, ask.last_day or ask.day) - RECENT)
        oldest = _half_year(min(filter(None, (ask.history_start, first_line, recent))))
        if ask.last_day and oldest < recent:  # one older half year at each sync, in turn
            before = _half_year(min(dt.date.fromisoformat(bookmark or str(recent)), recent), -1)
            bookmark = str(before if before >= oldest else _half_year(recent, -1))
        rows: dict[str, bookings.Booking] = {}
        for step in count(HALF_YEARS_AHEAD, -1):
            half_year = _half_year(ask.day, step)
            if half_year < oldest and (ask.last_day or silence >= HALF_YEARS_OF_SILENCE or half_year.year < 2000):
                break
            if half_year >= recent or not ask.last_day or str(half_year) == bookmark:
                ask.report(_("Reading the stays from %(month)s") % {"month": month_label(half_year)})
                rows |= (found := self._bookings(listing_id, half_year))
                silence = 0 if found or step >= 0 else silence + 1
                read.append((half_year, _last_day(half_year)))
        return list(rows.values()), tuple(read), bookmark

    def _ledger(self, remote_id: str, profile: Profile, ask: Ask, harvest: Harvest) -> OwnerLedger:
        """All of it at every sync: back until its lifetime totals are explained, or long after its last line."""
        ledger, silence = OwnerLedger(profile.currency, harvest), 0
        ask.report(_("Reading the owner's statement"))
        with self._reader.expecting(path := f"/finance/owners/{quote(remote_id)}"):
            for step in count(2, -1):
                half_year = _half_year(ask.day, step)
                has_lines = ledger.read(self._ask(path, _range(half_year)), half_year, _last_day(half_year))
                silence = 0 if has_lines or step >= 0 else silence + 1
                is_over = ledger.is_whole() or silence >= 2 * HALF_YEARS_OF_SILENCE or half_year.year < 2000
                if is_over and half_year <= min(ask.day, ask.history_start or ask.day):
                    break
        ledger.hold_debts_settled()
        return ledger

    def _bookings(self, listing_id: str, half_year: dt.date) -> dict[str, bookings.Booking]:
        query = {**_range(half_year), "dateType": "departure"}

        def page_at(skip: int) -> list[Any]:
            more = {"listingId": listing_id, "type": list(bookings.STATUSES), "skip": skip, "limit": PAGE}
            return fields.as_list("reservations", self._ask(_RESERVATIONS, query | more))

        with self._reader.expecting(_RESERVATIONS):
            rows = paging.every_row(self._reader, _RESERVATIONS, "_id", lambda: paging.by_offset(page_at, PAGE))
        listed = {str(inside(row, "_id") or index): row for index, row in enumerate(rows)}
        with self._reader.expecting(_EXPORT):
            body = {**query, "listingId": [listing_id]}
            export = fields.as_list("reservations", self._ask(_EXPORT, body=body)) if rows else []
        exported = defaultdict(list)
        for row in export:  # it has no pages, so it shows a stay that slipped between them
            exported[key := str(inside(row, "_id"))].append(row)
            if key not in listed and inside(row, "type") in bookings.FIRM and _is_id(key):
                listed[key] = self._ask(f"{_RESERVATIONS}/{key}", or_none=(404,))

        found = {}
        for key, row in listed.items():
            own = exported.get(key, [])
            if inside(row, "type") in (*bookings.FIRM, "canceled"):
                payments = self._ask(f"{_RESERVATIONS}/{key}/payments", or_none=(403, 404)) if _is_id(key) else None
                shared_by = bookings.shared_by(row, own, listing_id)
                found[key] = bookings.Booking(row, own[0] if own else None, payments, shared_by)
            elif row is not None and inside(row, "_idlisting") in (listing_id, None):
                found[key] = bookings.Booking(row, None, None)
        return found

    def _contract(self, listing_id: str) -> tuple[Decimal | None, str, dt.date | None]:
        contract = self._ask(f"/settings/listing/{quote(listing_id)}/owner-contract", or_none=(400, 403, 404))
        terms = inside(contract, "commission")
        percent = inside(terms, "_f_percent")
        is_stated = isinstance(percent, Decimal) and percent.is_finite() and 0 < percent < 100
        # Under global settings, the listing's own percentage is not the one that applies.
        applies = is_stated and inside(terms, "businessModel") == "fixed" and not inside(terms, "useGlobalSettings")
        after_fees = inside(terms, "discountChannelCommissionsBeforeCalculation") is True
        base = CommissionBase.AFTER_FEES if after_fees else CommissionBase.GROSS
        since = fields.if_readable(fields.as_date, inside(contract, "duration"), "from")
        return round(percent / 100, 6) if applies else None, base, since

    def _today(self) -> dt.date:
        setting = self._ask("/settings/global/timezone", or_none=(403, 404))
        return records.today_in(records.zone_named(inside(setting, "timeZone")))

    def _ask(self, path: str, query: Any = None, *, body: Any = None, or_none: tuple[int, ...] = ()) -> Any:
        pair = "{client_id}:{client_secret}".format_map(self._keys.values)
        headers = {"Authorization": f"Basic {b64encode(pair.encode()).decode()}"}
        try:
            if body:
                return self._reader.post(path, json=body, headers=headers).content
            return self._reader.get(path, query, headers=headers).content
        except StatusError as error:
            if error.status in or_none:
                return None
            if error.status in (401, 403):
                raise self._reader.refusal(path, error) from None
            raise


def _is_id(text: str) -> bool:
    """Only such a text goes into a path."""
    return bool(re.fullmatch("[a-f0-9]{24}", text))
