"""Reading a property's stays into plain values, and writing changes back."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from ledger import bulk
from ledger.models import Batch, Property
from ledger.rows import Changes, diff_by_id, diff_by_key
from reservations.choices import CallOutcome
from reservations.models import Alias, GuestPayment, Installment, ModelCall, Reservation, StayLink
from reservations.notes.terms import InvalidScheduleError, Terms
from reservations.rows import AliasRow, InstallmentRow, LinkRow, PaymentRow, Stay, StayBook
from reservations.schedule import NoteContext, note_digest


@dataclass(frozen=True)
class StayChanges:
    stays: Changes[Stay]
    aliases: Changes[AliasRow]
    installments: Changes[InstallmentRow]
    payments: Changes[PaymentRow]
    links: Changes[LinkRow]


def load_stays(property_id: int) -> StayBook:
    stays = bulk.load(Reservation, Stay, "property_id = %s", property_id)
    if not stays:
        return StayBook()
    theirs = of_stays(stay.id for stay in stays)
    return StayBook(
        stays,
        bulk.load(Alias, AliasRow, *theirs),
        bulk.load(Installment, InstallmentRow, *theirs),
        bulk.load(GuestPayment, PaymentRow, *theirs),
        bulk.load(StayLink, LinkRow, *theirs),
    )


def of_stays(stay_ids: Iterable[int]) -> tuple[str, str]:
    return "reservation_id = ANY(%s::bigint[])", bulk.id_array(stay_ids)


def note_context(property: Property) -> NoteContext:
    return NoteContext(property.locale == "en_US", partial(_recall, property.workspace_id))


def _recall(workspace_id: int, notes: Collection[str]) -> dict[str, Terms]:
    by_digest = {note_digest(note): note for note in notes}
    calls = ModelCall.objects.filter(workspace=workspace_id, note_digest__in=by_digest, outcome=CallOutcome.ACCEPTED)
    recalled = {}
    for digest, answer in calls.order_by("pk").values_list("note_digest", "answer"):
        from reservations.notes.model import terms_from  # pydantic is slow to import, and most books have no answers

        with suppress(InvalidScheduleError):
            if terms := terms_from(answer, by_digest[digest]):
                recalled[by_digest[digest]] = terms
    return recalled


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
