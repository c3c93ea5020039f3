"""A payout and its deposit in another of the property's accounts are one transfer, whichever is read first."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from ledger.categories.categorizer import Categorizer
from ledger.choices import AccountKind, CategoryKind, Confidence, TransactionStatus
from ledger.entries import Chart, Entry
from ledger.shares import in_proportion
from reservations.offsets import INCOME
from review.reconcile.pairs import Item, Status
from review.reconcile.payouts import match_payouts

_ROUTES = (
    (AccountKind.CHANNEL, "transfer", (AccountKind.BANK, AccountKind.MANAGER)),
    (AccountKind.MANAGER, "owner_payout", (AccountKind.BANK,)),
)


def item_of(entry: Entry) -> Item:
    """A line that came after its month was closed is posted later, but others have it on its own day."""
    return Item(str(entry.id), entry.adjusts_day or entry.date, entry.amount, entry.description)


def pair_transfers(entries: list[Entry], chart: Chart, categorizer: Categorizer) -> list[Entry]:
    kinds = chart.kind_of_source
    if {AccountKind.BANK, AccountKind.CHANNEL}.isdisjoint(kinds.values()):
        return entries
    by_id = {entry.id: entry for entry in entries}
    slugs: dict[str, str] = {origin: slug for origin, slug, _destinations in _ROUTES}

    for entry in (entry for entry in entries if _is_ours(entry) and not chart.is_closed(entry.date)):
        # What offsets a line that cannot change is worked out afresh, since its month may be open again.
        if _takes_back_income(entry, by_id, chart) and (slug := slugs.get(kinds[entry.source_id])):
            by_id[entry.id] = _filed_as(entry, chart.category_id[slug])._replace(other_side_id=None)
        elif entry.other_side_id and by_id[entry.other_side_id].status != TransactionStatus.POSTED:
            by_id[entry.id] = entry = entry._replace(other_side_id=None)
            if kinds[entry.source_id] != AccountKind.CHANNEL:
                by_id[entry.id] = _filed_by_its_words(entry, categorizer)
        elif _offsets_a_closed_payout(entry, chart):
            by_id[entry.id] = _filed_by_its_words(entry, categorizer)
            if entry.adjusts_day and not entry.edited:
                by_id[entry.id] = by_id[entry.id]._replace(adjusts_day=None)
    taken = {entry.other_side_id for entry in by_id.values() if entry.status == TransactionStatus.POSTED}
    for origin, slug, destinations in _ROUTES:
        free = [e for e in by_id.values() if not e.other_side_id and _may_pair(e, chart) and e.id not in taken]
        category_id = chart.category_id[slug]
        payouts = [
            item_of(e) for e in free if e.amount < 0 and e.category_id == category_id and kinds[e.source_id] == origin
        ]
        deposits = [item_of(e) for e in free if e.amount > 0 and kinds[e.source_id] in destinations] if payouts else []
        for pair in match_payouts(payouts, deposits) if deposits else ():
            if pair.status == Status.OK:
                sent, arrived = ([by_id[int(item.key)] for item in side] for side in (pair.report, pair.books))
                taken.update(entry.id for entry in arrived)
                by_id.update((entry.id, entry) for entry in _joined(sent, arrived, chart))
    return list(by_id.values())


def _is_ours(entry: Entry) -> bool:
    return not entry.categorized_by_person and entry.status == TransactionStatus.POSTED


def _may_pair(entry: Entry, chart: Chart) -> bool:
    """A person who filed a bank's line as rent had no payout to go by."""
    return _is_ours(entry) or (
        entry.status == TransactionStatus.POSTED
        and entry.statement_month is not None
        and chart.kind_of_source[entry.source_id] == AccountKind.BANK
        and chart.category_kind[entry.category_id] == CategoryKind.RENT
    )


def _takes_back_income(entry: Entry, by_id: dict[int, Entry], chart: Chart) -> bool:
    """A payout that points at its deposit, which could not be changed to point back."""
    if entry.amount > 0 or not entry.other_side_id:
        return False
    return not by_id[entry.other_side_id].other_side_id or chart.category_kind[entry.category_id] in INCOME


def _filed_by_its_words(entry: Entry, categorizer: Categorizer) -> Entry:
    return entry._replace(**categorizer.decide(entry.description, is_credit=entry.amount > 0)._asdict())


def _filed_as(entry: Entry, category_id: int) -> Entry:
    return entry._replace(category_id=category_id, rule_id=None, confidence=Confidence.HIGH)


def _joined(sent: list[Entry], arrived: list[Entry], chart: Chart) -> Iterator[Entry]:
    def is_fixed(entry: Entry) -> bool:
        return entry.categorized_by_person or chart.is_closed(entry.date)

    if not any(map(is_fixed, (*sent, *arrived))):
        for own, others in ((sent, arrived), (arrived, sent)):
            for entry in own:
                yield _filed_as(entry, chart.category_id["transfer"])._replace(other_side_id=others[0].id)
        return
    # One side cannot change, so the other takes its category. The two cancel, and the deposit adds no income.
    income = [entry for entry in arrived if is_fixed(entry) and chart.category_kind[entry.category_id] in INCOME]
    if income and not any(map(is_fixed, sent)):
        yield from (_filed_as(entry, income[0].category_id)._replace(other_side_id=income[0].id) for entry in sent)
        yield from (_filed_as(entry, income[0].category_id) for entry in arrived if not is_fixed(entry))
        return
    payout = sent[0]
    for entry in (entry for entry in arrived if not is_fixed(entry)):
        entry = _filed_as(entry, payout.category_id)
        if payout.category_id == chart.category_id["owner_payout"]:  # back from the partners who were charged it
            day = entry.adjusts_day or payout.adjusts_day or payout.date
            entry = entry._replace(adjusts_day=day, by_partner=entry.by_partner or _charged_to(sent))
        yield entry


def _charged_to(payouts: list[Entry]) -> dict[str, str] | None:
    """By partner. None, which means by share, unless every one of them was assigned."""
    parts: dict[str, Decimal] = defaultdict(Decimal)
    for payout in payouts:
        if not payout.by_partner:
            return None
        for partner, part in in_proportion(-payout.amount, payout.by_partner).items():
            parts[partner] += part
    return {partner: str(part) for partner, part in parts.items()}


def _offsets_a_closed_payout(entry: Entry, chart: Chart) -> bool:
    """A deposit with a payout's category, which neither a rule, its source nor a transfer gave it."""
    return (
        entry.amount > 0
        and not (entry.other_side_id or entry.rule_id or entry.source_role)
        and any(
            entry.category_id == chart.category_id[slug] and chart.kind_of_source[entry.source_id] in destinations
            for _origin, slug, destinations in _ROUTES
        )
    )
