"""Stays.net's External API v1: Basic authentication, bare arrays, `skip` and `limit`, ranges under a year.

A stay's native code is its `partnerCode`, and `id` is a short id of Stays' own form. A payout to the owner is a
`balance` line. Where the documents are silent or disagree, the harder reading is served: the export leaves out
cancellations and blocks, every range is limited, a 429 has no Retry-After, and a 500 is not JSON.
"""

import base64
import datetime as dt
from collections.abc import Collection
from typing import Any

from pms_sim.dialects import private
from pms_sim.dialects import stays_records as records
from pms_sim.dialects.listing import Booking, Listing, digest
from pms_sim.dialects.parameters import Parameters, Refusal, found
from pms_sim.dialects.platform import Platform
from pms_sim.wire import Answer, Request
from pms_sim.world import Json

_LIVE_TYPES = ("reserved", "booked", "contract")
_TYPES = (*_LIVE_TYPES, "blocked", "maintenance", "canceled")
_DATE_TYPES = ("arrival", "departure", "creation", "creationorig", "included")


class Stays(Platform):
    prefix = "/external/v1"
    client_id = "5a1e0c7d"
    client_secret = "simulated-stays-secret"
    reading_posts = ("/booking/reservations-export",)

    signed_amounts = False  # debits and settlements are negative: the documents do not give their sign
    forbidden: tuple[str, ...] = ()  # paths that begin so, such as "/finance", get a 403

    def listing_id(self, property_id: str) -> str:
        return records.long_id(digest(property_id))

    def refusal(self, status: int, message: str) -> Answer:
        return Answer({"message": message}, status)

    def failure(self, status: int) -> Answer:
        if status == 429:
            return self.refusal(status, "Too many requests")
        return Answer(b"<html><h1>Internal Server Error</h1></html>", status, {"Content-Type": "text/html"})

    def route(self, request: Request, parts: list[str]) -> Answer:
        key = base64.b64encode(f"{self.client_id}:{self.client_secret}".encode()).decode()
        if request.headers.get("authorization") != f"Basic {key}":
            raise Refusal(401, "Unauthorized")
        if request.path.removeprefix(self.prefix).startswith(self.forbidden):
            raise Refusal(403, "Route not allowed")
        if request.method == "POST":
            return Answer(self._export(Parameters.of_json(request)))
        return Answer(self._get(parts, Parameters.of_query(request)))

    def _get(self, parts: list[str], query: Parameters) -> Any:
        match parts:
            case ["settings", "global", "timezone"]:
                return {"timeZone": "America/Sao_Paulo"}
            case ["settings", "listing", listing, "owner-contract"]:
                return records.contract(self._listing(listing))
            case ["booking", "reservations"]:
                return self._reservations(query)
            case ["booking", "reservations", booking]:
                return records.reservation(self._booking(booking))
            case ["booking", "reservations", booking, "payments"]:
                return records.payments(self._booking(booking))
            case ["finance", "owners"]:
                return [self._summary(listings, query) for listings in self._by_owner().values()]
            case ["finance", "owners", owner]:
                listings = self._owned_by(owner)
                ledgers = [self._ledger(listing, query) for listing in listings]
                return {**self._summary(listings, query), "address": {"street": private.ADDRESS}, "listings": ledgers}
            case ["finance", "owners", owner, listing]:
                owned = (each for each in self._owned_by(owner) if _is_called(each, [listing]))
                return self._ledger(found(owned, "Listing"), query)
        raise Refusal(404, "Route not found")

    def _listing(self, name: str) -> Listing:
        return found((listing for listing in self.listings() if _is_called(listing, [name])), "Listing")

    def _booking(self, name: str) -> Booking:
        bookings = (booking for listing in self.listings() for booking in listing.bookings)
        return found((each for each in bookings if each.code == name or _is_called(each, [name])), "Reservation")

    def _search(self, asked: Parameters, listing_ids: Collection[str], types: Collection[str]) -> list[Booking]:
        (first, last), date_type = _range(asked), asked.choice("dateType", _DATE_TYPES)

        def in_range(booking: Booking) -> bool:
            if date_type == "included":
                return booking.check_in <= last and first <= booking.check_out
            day = {"arrival": booking.check_in, "departure": booking.check_out}.get(date_type, booking.booked_on)
            return first <= day <= last

        return [
            booking
            for listing in self.listings()
            if not listing_ids or _is_called(listing, listing_ids)
            for booking in listing.bookings
            if records.type_of(booking) in types
            and in_range(booking)
            and asked.allows("_idclient", records.client_id(booking))
        ]

    def _reservations(self, query: Parameters) -> list[Json]:
        types, page = query.every("type") or _LIVE_TYPES, _page(query)
        if not set(types) <= set(_TYPES):
            raise Refusal(400, f"type must be one of: {', '.join(_TYPES)}")
        bookings = self._search(query, query.every("listingId"), types)
        return [
            records.reservation(each) for each in self.last_touched_first(bookings, later_page=page.start > 0)[page]
        ]

    def _export(self, body: Parameters) -> list[Json]:
        ids = body.get("listingId", [])
        if body.every("listingId") and not (isinstance(ids, list) and 1 <= len(ids) == len(set(map(str, ids))) <= 50):
            raise Refusal(400, "listingId must be an array of 1 to 50 different ids")
        bookings = self._search(body, ids, _LIVE_TYPES)
        return [records.export_row(booking) for booking in bookings if body.allows("partnerCode", booking.code)]

    def _by_owner(self) -> dict[str, list[Listing]]:
        owners: dict[str, list[Listing]] = {}
        for listing in self.listings():
            owners.setdefault(records.owner(listing)["_id"], []).append(listing)
        return owners

    def _owned_by(self, owner: str) -> list[Listing]:
        return found((listings for name, listings in self._by_owner().items() if name == owner), "Owner")

    def _summary(self, listings: list[Listing], query: Parameters) -> Json:
        first, last = _range(query)
        totals = records.totals(listings, first, last, self.totals_gap)
        return {
            **records.owner(listings[0]),
            "credit": totals["credit"],
            "debit": totals["debit"],
            "dateRange": {"from": str(first), "to": str(last)},
            "listings": [records.names(listing) for listing in listings],
        }

    def _ledger(self, listing: Listing, query: Parameters) -> Json:
        return records.ledger(listing, *_range(query), gap=self.totals_gap, signed=self.signed_amounts)


def _is_called(thing: Listing | Booking, names: Collection[str]) -> bool:
    return records.long_id(thing.key) in names or records.short_id(thing.key) in names


def _page(query: Parameters) -> slice:
    skip = query.number("skip", 0)
    return slice(skip, skip + query.number("limit", 20, 1, 100))


def _range(asked: Parameters) -> tuple[dt.date, dt.date]:
    first, last = asked.date("from"), asked.date("to")
    if last < first:
        raise Refusal(400, "from must not be after to")
    if (last - first).days + 1 >= 365:
        raise Refusal(422, "Date range cannot be greater than 1 year")
    return first, last
