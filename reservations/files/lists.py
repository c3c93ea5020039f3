"""A list of reservations: a channel's, a manager's or the owner's own spreadsheet."""

from collections import Counter
from decimal import Decimal

from django.utils.translation import gettext as _

from ledger.files.content import ReadOptions
from ledger.files.tables import Table
from ledger.files.vocabulary import phrases, plain
from ledger.money import ZERO, to_cents
from ledger.text import without_contacts
from reservations.choices import StayStatus
from reservations.files.content import FileContent, FileStay
from reservations.files.layouts import PACKAGE, list_channel
from reservations.files.lines import Line, LineError, read_lines
from reservations.identity import NET_MARGIN
from reservations.names import compatible, is_placeholder
from reservations.rows import Record


def read_list(tables: list[Table], name: str, options: ReadOptions, content: FileContent) -> None:
    found: dict[tuple[str, ...], FileStay] = {}
    for table in tables:
        channel = list_channel(table.header)
        for line in read_lines(table, name, options, content, channel=channel):
            try:
                stay = _stay(line, channel, content)
            except LineError as error:
                line.refuse(content, str(error))
                continue
            if not stay:
                continue
            if (
                not stay.has_money
                and stay.record.status == StayStatus.BOOKED
                and table.match.columns.keys() & {"net", "gross"}
            ):
                content.assume(_("Some reservations have no value. They were read as stays with no money."))
            record = stay.record
            key: tuple[str, ...] = (
                record.external_id,
                record.status,
                str(record.check_in),
                str(record.check_out),
                stay.listing,
                stay.currency,
            )
            if key not in found:
                found[key] = stay
            elif found[key].record == record:
                line.skip(content, _("Repeats a reservation above."))
            elif _is_rewritten(found[key].record, record):
                content.assume(_("Rows of the same reservation with about the same value count once."))
                found[*key, stay.place] = stay
            else:
                content.assume(_("Rows of the same reservation were added together."))
                found[key] = _added(found[key], stay)
    # A code that several stays share, such as DIRECT, is no id.
    shared, seen = Counter(key[0] for key in found), Counter[str]()
    for key in sorted(found, key=lambda key: key[1] != StayStatus.BOOKED):
        external_id = ":".join((key[0], key[2])) if shared[key[0]] > 1 else key[0]
        seen[external_id] += 1
        external_id += f":{seen[external_id]}" if seen[external_id] > 1 else ""
        found[key] = found[key]._replace(record=found[key].record._replace(external_id=external_id))
    content.stays += found.values()


def _is_rewritten(first: Record, second: Record) -> bool:
    """A platform may list a stay's old record beside its new one. Its parts would differ in note, guest or value."""
    names = first.guest_name, second.guest_name
    is_one_guest = compatible(*names) or any(map(is_placeholder, names))
    return is_one_guest and first.note == second.note and abs(first.net - second.net) <= first.net * NET_MARGIN


def _added(first: FileStay, second: FileStay) -> FileStay:
    def total(name: str) -> Decimal | None:
        parts = [part for stay in (first, second) if (part := getattr(stay.record, name)) is not None]
        return sum(parts, ZERO) if parts else None

    record = first.record._replace(
        net=total("net") or ZERO,
        gross=total("gross"),
        commission=total("commission"),
        paid_total=total("paid_total"),
        note="; ".join(dict.fromkeys(filter(None, (first.record.note, second.record.note)))),
    )
    return first._replace(record=record, has_money=first.has_money or second.has_money)


def _stay(line: Line, channel: str, content: FileContent) -> FileStay | None:
    said = plain(line.text("status"))
    cancelled = phrases("cancelled", PACKAGE).search(said)
    if phrases("blocked", PACKAGE).search(said) or (
        not said
        and phrases("blocked", PACKAGE).match(plain(line.guest))
        and not line.money("net")
        and not line.money("gross")
    ):
        line.skip(content, _("A block, and not a stay."))
        return None
    if not cancelled and phrases("tentative", PACKAGE).search(said):
        line.skip(content, _("Not a confirmed stay."))
        return None
    if said and not cancelled and not phrases("booked", PACKAGE).search(said) and len(content.assumptions) < 20:
        content.assume(_("The status “%(status)s” was read as booked.") % {"status": line.text("status")[:60]})
    check_in, check_out = line.nights()
    net, gross, commission = _values(line, channel, content)
    if net is not None and net < 0 and not cancelled:
        raise LineError(_("The reservation's value is negative."))
    listing, code = line.text("listing"), line.code
    # "Paid" may be a column of yes and no.
    paid = line.money("paid") if any(map(str.isdigit, line.text("paid"))) else None
    record = Record(
        code or line.text("id") or ":".join(filter(None, (str(check_in), plain(line.guest), plain(listing)))),
        code,
        line.guest,
        (StayStatus.CANCELLED if cancelled else StayStatus.BOOKED).value,
        check_in,
        check_out,
        max(ZERO, net or ZERO),
        gross,
        commission,
        channel or line.text("channel"),
        without_contacts(line.text("note")),
        line.day("booked"),
        paid,
    )
    return FileStay(line.place, listing, line.currency, record, net is not None)


def _values(line: Line, channel: str, content: FileContent) -> tuple[Decimal | None, Decimal | None, Decimal | None]:
    net, gross = line.money("net"), line.money("gross")
    if line.text("commission").endswith("%"):
        commission, rate = None, line.percent("commission")
    else:
        commission, rate = line.money("commission"), line.percent("rate")
    if commission is None and rate is not None and gross is not None:
        commission = gross - net if net is not None else to_cents(gross * rate / 100)
    commission = None if commission is None else abs(commission)
    if net is None and gross is not None:
        net = gross - (commission or 0) - abs(line.money("fee") or ZERO)
        if commission is None:
            content.assume(_("Where no commission or net value is given, the whole value was read as the owner's."))
        elif channel:
            content.assume(_("Each value is the price less the stated commission and fees. The payout may differ."))
    return net, gross, commission
