"""Stays.net's objects. Its schemas require nothing, so an empty field is left out; and real answers add fields."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable
from string import ascii_uppercase as LETTERS

from pms_sim.dialects import private
from pms_sim.dialects.listing import Booking, Entry, Listing, digest
from pms_sim.world import Json

_TYPES = {"cancelled": "canceled"}
_PARTNERS = {"airbnb": "API airbnb", "booking": "API booking.com", "site": "website"}
_CLEANING = "Taxa de Limpeza"


def long_id(key: int) -> str:
    return f"{key:024x}"


def short_id(key: int) -> str:
    return f"{LETTERS[key % 26]}{LETTERS[(key >> 8) % 26]}{(key >> 16) % 10_000:04d}{LETTERS[(key >> 48) % 26]}"


def type_of(booking: Booking) -> str:
    return _TYPES.get(booking.status, booking.status)


def client_id(booking: Booking) -> str:
    return long_id(digest("client", booking.guest))


def owner(listing: Listing) -> Json:
    name = private.OTHER_OWNER if isinstance(listing.served, private.Neighbour) else "Proprietário Exemplo"
    return {"_id": long_id(digest(name)), "name": name}


def _present(record: Json) -> Json:
    return {name: value for name, value in record.items() if value not in (None, "")}


def names(listing: Listing) -> Json:
    return {"_id": long_id(listing.key), "id": short_id(listing.key), "internalName": listing.name}


def contract(listing: Listing) -> Json:
    rate = listing.commission_rate
    own_terms = {
        "businessModel": "fixed",  # a fixed percentage; under "overprice" the owner has a price list of their own
        "_f_percent": round((rate or 0) * 100, 4),
        "calculationMethod": "totalDailyRates",
        "discountChannelCommissionsBeforeCalculation": False,
    }
    return {
        "owner": owner(listing),
        "duration": {"from": str(listing.start)},
        "commission": {"useGlobalSettings": rate is None, **({} if rate is None else own_terms)},
    }


def _common(booking: Booking) -> Json:
    return {
        "_id": long_id(booking.key),
        "id": short_id(booking.key),
        "type": type_of(booking),
        "partnerCode": booking.code,
        "checkInDate": str(booking.check_in),
        "checkOutDate": str(booking.check_out),
        "creationDate": str(booking.booked_on),
        # Late in the evening, when the date in UTC is already the next one.
        "creationTime": "22:30",
        "creationDateTime": f"{booking.booked_on}T22:30:00-03:00",
    }


def reservation(booking: Booking) -> Json:
    record = {**_common(booking), "_idlisting": long_id(booking.listing.key)}
    record |= {"checkInTime": "15:00", "checkOutTime": "11:00"}
    if type_of(booking) in ("blocked", "maintenance"):
        return _present({**record, "internalNote": booking.guest})
    contact = {"name": booking.guest, "email": private.EMAIL, "phones": [{"iso": private.PHONE}]}
    partner = _PARTNERS.get(booking.channel)
    return _present(
        {
            **record,
            "_idclient": client_id(booking),
            "price": {
                "currency": booking.listing.currency,
                "_f_total": booking.total / 100,
                "_f_expected": booking.total / 100,
                "hostingDetails": {
                    "_f_nightPrice": booking.gross / 100,
                    "_f_total": booking.total / 100,
                    "fees": [{"name": _CLEANING, "_f_val": booking.cleaning_fee / 100}] if booking.cleaning_fee else [],
                    "discounts": [],
                },
                "extrasDetails": {"_f_total": 0, "fees": [], "discounts": [], "extraServices": []},
            },
            "stats": {"_f_totalPaid": booking.paid / 100},
            "partner": partner and {"_id": long_id(digest(partner)), "name": partner},
            "guests": 2,
            "guestsDetails": {
                "adults": 2,
                "children": 0,
                "infants": 0,
                "list": [{"type": "adult", "name": "adult_1"}, {"type": "adult", "primary": True, **contact}],
            },
            "bookerDetails": contact,
            "isMaster": False,
            "_t_notInTheSchema": {"version": 2},
        }
    )


def export_row(booking: Booking) -> Json:
    first_name, _, last_name = booking.guest.partition(" ")
    fees = [{"val": booking.cleaning_fee / 100, "desc": _CLEANING}] if booking.cleaning_fee else []
    return _present(
        {
            **_common(booking),
            "currency": booking.listing.currency,
            "forwardingDate": str(booking.check_out),
            "observation": booking.note,
            "nightCount": booking.nights,
            "guestTotalCount": 2,
            "pricePerNight": booking.gross // max(1, booking.nights) // 100,
            "reserveTotal": booking.total / 100,
            "listingInvoiceTotal": booking.total / 100,
            "extraServicesTotal": 0,
            "baseAmountForwarding": booking.total / 100,
            "fee": fees,
            "ownerFee": fees,
            "totalForwardFee": booking.cleaning_fee / 100,
            "sellPriceCorrected": booking.gross / 100,
            "companyCommision": booking.commission / 100,
            # Subtracted as floats, which leaves tails such as 307.09999999999997.
            "buyPrice": (booking.net + booking.commission) / 100 - booking.commission / 100,
            "ownerFeeAfter": [],
            "totalForwardFeeAfter": 0,
            "totalForwardFeeAll": booking.cleaning_fee / 100,
            "listing": {"id": short_id(booking.listing.key), "internalName": booking.listing.name, "groups": []},
            "client": {
                "_id": client_id(booking),
                "name": booking.guest,
                "firstName": first_name,
                "lastName": last_name,
                "email": private.EMAIL,
                "phoneNumber": private.PHONE,
            },
            "partnerName": _PARTNERS.get(booking.channel),
            "hasReview": False,
            "documents": [{"type": "cpf", "number": private.DOCUMENT}],
        }
    )


def payments(booking: Booking) -> list[Json]:
    return [
        _present(
            {
                "_id": long_id(digest(booking.key, number)),
                "_idreserve": long_id(booking.key),
                "type": "credit" if part.cents > 0 else "debit",
                "_f_val": abs(part.cents) / 100,
                "expirationDate": str(part.due),
                "status": "completed" if part.paid_on else "pending",
                "paymentDate": part.paid_on and str(part.paid_on),
                "name": f"Parcela {number}" if part.cents > 0 else "Estorno",
                "readonly": False,
            }
        )
        for number, part in enumerate(booking.installments(), 1)
    ]


def totals(listings: Iterable[Listing], first: dt.date, last: dt.date, gap: int) -> Json:
    """Money paid out to the owner counts among the debits, so a settled period nets to zero."""
    sums: dict[str, Counter[str]] = {"credit": Counter(), "debit": Counter(), "balance": Counter()}
    for listing in listings:
        amounts = [entry.cents for entry in listing.entries if first <= entry.date <= last]
        sums["credit"][listing.currency] += gap + sum(cents for cents in amounts if cents > 0)
        sums["debit"][listing.currency] -= sum(cents for cents in amounts if cents < 0)
        sums["balance"][listing.currency] += gap + sum(amounts)
    return {side: {"_mcval": {code: cents / 100 for code, cents in by.items()}} for side, by in sums.items()}


def ledger(listing: Listing, first: dt.date, last: dt.date, *, gap: int, signed: bool) -> Json:
    settled = max((entry.date for entry in listing.entries if entry.kind == "payout"), default=dt.date.min)
    life = totals([listing], dt.date.min, dt.date.max, gap)
    return {
        **names(listing),
        "deff_curr": listing.currency,
        **totals([listing], first, last, gap),
        **{f"life{side.title()}": total for side, total in life.items()},
        "accounts": [_line(entry, settled, signed) for entry in listing.entries if first <= entry.date <= last],
    }


def _line(entry: Entry, settled: dt.date, signed: bool) -> Json:
    kind = "balance" if entry.kind == "payout" else "credit" if entry.cents > 0 else "debit"
    status = "inbalance" if kind != "balance" and entry.date <= settled else "await" if kind == "credit" else "paid"
    return _present(
        {
            "_id": long_id(entry.key),
            "date": str(entry.date),
            "transactionName": entry.description,
            "type": kind,
            "status": status,
            "reserveId": entry.booking and long_id(entry.booking.key),
            "paymentDate": str(entry.date) if status == "paid" else None,
            "_mcval": {entry.listing.currency: (entry.cents if signed else abs(entry.cents)) / 100},
        }
    )
