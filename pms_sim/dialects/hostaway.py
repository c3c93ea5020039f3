"""Hostaway's Public API v1: bearer tokens, an envelope, `afterId` and `offset` paging, 15 requests in 10 seconds.

A stay's native code is its `channelReservationId`. The owner's net is a formula, found only in the finance endpoints.
Nothing records rent passed on or a payout to the owner. Each listing also has an inquiry and a deleted expense, which
count for nothing. The documents give no error for a wrong key, so it is OAuth 2.0's `invalid_client`.
"""

import datetime as dt
import secrets
from collections.abc import Callable, Sequence
from typing import Any

from pms_sim.dialects import hostaway_finance as finance
from pms_sim.dialects import hostaway_records as records
from pms_sim.dialects.listing import Booking, Entry, digest
from pms_sim.dialects.parameters import Parameters, Refusal, found
from pms_sim.dialects.platform import Platform
from pms_sim.wire import Answer, Request
from pms_sim.world import Json, World

_DATES: dict[str, Callable[[Booking], dt.date]] = {
    "arrivalDate": lambda booking: booking.check_in,
    "departureDate": lambda booking: booking.check_out,
    "reservationDate": lambda booking: booking.booked_on,
}
_ORDERS = ("arrivalDate", "arrivalDateDesc", "latestActivity", "latestActivityDesc", "updatedOn")


class Hostaway(Platform):
    prefix = "/v1"
    client_id = str(records.ACCOUNT)
    client_secret = "simulated-hostaway-secret"
    reading_posts = ("/accessTokens", "/finance/report/consolidated")
    rate_limit: tuple[int, float] | None = (15, 10)

    token_delay = 1.0  # seconds before a new token works
    token_seconds = 15_897_600
    token_uses: int | None = None  # a token dies after this many requests, whatever its `expires_in` said
    reservations_a_page = 500  # a lower cap brings paging to a small world
    formulas = finance.Formulas()

    def __init__(self, world: World, port: int = 0) -> None:
        self.tokens: dict[str, tuple[float, int]] = {}  # when issued, and how often used; clear it to revoke them
        super().__init__(world, port)

    def listing_id(self, property_id: str) -> str:
        return str(records.number(digest(property_id)))

    def refusal(self, status: int, message: str) -> Answer:
        return Answer({"status": "fail", "message" if status == 429 else "result": message}, status)

    def failure(self, status: int) -> Answer:
        return self.refusal(status, "Too many requests" if status == 429 else "Internal server error")

    def route(self, request: Request, parts: list[str]) -> Answer:
        if (request.method, parts) == ("POST", ["accessTokens"]):
            return self._issue_token(Parameters.of_form(request))
        self._spend_token(request.headers.get("authorization", ""))
        if request.method == "POST":
            return self._report(Parameters.of_form(request))
        return Answer({"status": "success", **self._get(parts, Parameters.of_query(request))})

    def _issue_token(self, form: Parameters) -> Answer:
        if form.get("grant_type") != "client_credentials":
            return Answer({"error": "unsupported_grant_type"}, 400)
        if (form.get("client_id"), form.get("client_secret")) != (self.client_id, self.client_secret):
            return Answer({"error": "invalid_client", "error_description": "Client authentication failed"}, 401)
        if form.get("scope") != "general":
            return Answer({"error": "invalid_scope"}, 400)
        token = secrets.token_urlsafe()
        self.tokens[token] = (self.clock(), 0)
        return Answer({"token_type": "Bearer", "expires_in": self.token_seconds, "access_token": token})

    def _spend_token(self, authorization: str) -> None:
        scheme, _, token = authorization.partition(" ")
        if scheme == "Bearer" and token in self.tokens:
            issued, uses = self.tokens[token]
            worn_out = self.token_uses is not None and uses >= self.token_uses
            if issued + self.token_delay <= self.clock() < issued + self.token_seconds and not worn_out:
                self.tokens[token] = (issued, uses + 1)
                return
        raise Refusal(403, "The resource owner or authorization server denied the request.")

    def _get(self, parts: list[str], query: Parameters) -> Json:
        match parts:
            case ["listings"]:
                named = [each for each in self.listings() if query.get("match", "").lower() in each.name.lower()]
                return _page(named, records.listing_record, query.number("offset", 0), _limit(query))
            case ["listings", name]:
                listing = found((each for each in self.listings() if str(records.number(each.key)) == name), "Listing")
                return {"result": records.listing_record(listing)}
            case ["reservations"]:
                return self._reservations(query)
            case ["reservations", name]:
                return {"result": _reservation(self._booking(name), query)}
            case ["financeCalculatedField", "reservation", name]:
                return {"result": finance.calculated_fields(self._booking(name), self.formulas)}
            case ["guestPayments", "charges"]:
                charges = [
                    charge
                    for booking in self._bookings(query, "listingMapId")
                    if query.allows("reservationId", records.number(booking.key))
                    for charge in records.charges(booking)
                ]
                return _page(charges, dict, query.number("offset", 0), _limit(query))
            case ["expenses"]:
                # No filter and no count: the documents show neither.
                offset = query.number("offset", 0)
                entries = self.last_touched_first(self._expenses(), later_page=offset > 0)
                return {"result": [records.expense(entry) for entry in entries[offset : offset + _limit(query)]]}
            case ["ownerStatements"]:
                return {"result": [statement.heading() for statement in self._statements()]}
            case ["ownerStatement", name]:
                statement = found(
                    (each for each in self._statements() if str(each.heading()["id"]) == name), "Statement"
                )
                return {"result": statement.in_full(self.formulas, self.totals_gap)}
        raise Refusal(404, "Resource not found")

    def _bookings(self, asked: Parameters, listing_filter: str) -> list[Booking]:
        listings = (each for each in self.listings() if asked.allows(listing_filter, records.number(each.key)))
        return [booking for listing in listings for booking in records.with_inquiry(listing)]

    def _booking(self, name: str) -> Booking:
        bookings = (booking for listing in self.listings() for booking in records.with_inquiry(listing))
        return found((each for each in bookings if str(records.number(each.key)) == name), "Reservation")

    def _expenses(self) -> list[Entry]:
        entries = [
            entry for each in self.listings() for entry in (*records.expenses_of(each), records.deleted_expense(each))
        ]
        return sorted(entries, key=lambda entry: (entry.date, entry.key), reverse=True)

    def _statements(self) -> list[finance.Statement]:
        return [statement for listing in self.listings() for statement in finance.statements(listing)]

    def _reservations(self, query: Parameters) -> Json:
        bookings = [
            booking
            for booking in self._bookings(query, "listingId")
            if query.allows("channelId", records.channel_of(booking)[0])
            and query.spans("arrivalStartDate", "arrivalEndDate", booking.check_in)
            and query.spans("departureStartDate", "departureEndDate", booking.check_out)
            and query.spans("latestActivityStart", "latestActivityEnd", records.latest_activity(booking))
        ]
        order = query.choice("sortOrder", _ORDERS, "latestActivityDesc")
        after, offset = query.number("afterId", 0), query.number("offset", 0)
        if order.startswith("arrivalDate"):
            bookings.sort(key=lambda booking: (booking.check_in, booking.key), reverse=order.endswith("Desc"))
        else:
            bookings.sort(key=lambda booking: (booking.booked_on, booking.key), reverse=True)
            bookings = self.last_touched_first(bookings, later_page=bool(after or offset))
            if not order.endswith("Desc"):
                bookings.reverse()
        if after:
            offset = found((n for n, each in enumerate(bookings, 1) if records.number(each.key) == after), "afterId")
        limit = min(_limit(query), self.reservations_a_page)
        return _page(bookings, lambda booking: _reservation(booking, query), offset, limit)

    def _report(self, form: Parameters) -> Answer:
        as_json = form.choice("format", ("json", "csv")) == "json"
        date_of = _DATES[form.choice("dateType", _DATES, "arrivalDate")]
        bookings = [
            booking
            for booking in self._bookings(form, "listingMapIds")
            if form.spans("fromDate", "toDate", date_of(booking))
            and form.allows("statuses", records.status_of(booking))
            and form.allows("channelIds", records.channel_of(booking)[0])
        ]
        bookings.sort(
            key=_DATES.get(form.get("sortBy"), date_of),
            reverse=form.choice("sortOrder", ("asc", "desc"), "asc") == "desc",
        )
        table = finance.report(bookings, self.formulas, self.totals_gap)
        if as_json:
            return Answer({"status": "success", "result": table})
        delimiter = "\t" if form.choice("delimiter", ("comma", "tab"), "comma") == "tab" else ","
        return Answer(finance.as_csv(table, delimiter), headers={"Content-Type": "text/csv"})


def _limit(query: Parameters) -> int:
    return min(query.number("limit", 100, 1), 500)


def _reservation(booking: Booking, query: Parameters) -> Json:
    resources, payments = (query.get(flag) == "1" for flag in ("includeResources", "includePayments"))
    return records.reservation(booking, resources=resources, payments=payments)


def _page(rows: Sequence[Any], render: Callable[[Any], Json], offset: int, limit: int) -> Json:
    return {
        "result": [render(row) for row in rows[offset : offset + limit]],
        "count": len(rows),
        "limit": limit,
        "offset": offset or None,
    }
