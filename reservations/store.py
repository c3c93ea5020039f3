"""Reading a property's stays into plain values, and writing changes back."""

from dataclasses import dataclass

from ledger import bulk
from ledger.models import Batch
from ledger.rows import Changes, diff_by_id, diff_by_key
from reservations.models import Alias, GuestPayment, Installment, Reservation, StayLink
from reservations.rows import AliasRow, InstallmentRow, LinkRow, PaymentRow, Stay, StayBook


@dataclass(frozen=True)
class StayChanges:
    stays: Changes[Stay]
    aliases: Changes[AliasRow]
    installments: Changes[InstallmentRow]
    payments: Changes[PaymentRow]
    links: Changes[LinkRow]


def load_stays(property_id: int) -> StayBook:
    stays = bulk.load(Reservation.objects.filter(property=property_id), Stay)
    if not stays:
        return StayBook()
    return StayBook(
        stays,
        bulk.load(Alias.objects.filter(reservation__property=property_id), AliasRow),
        bulk.load(Installment.objects.filter(reservation__property=property_id), InstallmentRow),
        bulk.load(GuestPayment.objects.filter(reservation__property=property_id), PaymentRow),
        bulk.load(StayLink.objects.filter(reservation__property=property_id), LinkRow),
    )


def diff_stays(stored: StayBook, wanted: StayBook) -> StayChanges:
    return StayChanges(
        diff_by_id(stored.stays, wanted.stays),
        diff_by_key(stored.aliases, wanted.aliases, lambda alias: alias[1:]),
        diff_by_key(stored.installments, wanted.installments, lambda row: (row.reservation_id, row.number)),
        diff_by_key(stored.payments, wanted.payments, lambda payment: payment[1:]),
        diff_by_key(stored.links, wanted.links, lambda link: (link.reservation_id, link.transaction_id)),
    )


def write_stays(changes: StayChanges, batch: Batch) -> None:
    bulk.write(Reservation, changes.stays, batch)
    bulk.write(Alias, changes.aliases, batch)
    bulk.write(Installment, changes.installments, batch)
    bulk.write(GuestPayment, changes.payments, batch)
    bulk.write(StayLink, changes.links, batch)
