"""Connecting a property to its manager's platform and to calendars, and changing its manager."""

import datetime as dt
from decimal import Decimal
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.text import slugify
from django.utils.translation import gettext as _

from ledger.acts import Act, save
from ledger.balances import balances_on
from ledger.choices import AccountKind, SourceKind
from ledger.errors import refuse_unless
from ledger.locks import Lock, lock_until_commit
from ledger.models import Account, Credential, Property, Source, Workspace
from ledger.money import ZERO
from ledger.setup import add_connection, managers_account, typed_source
from ledger.statements.lines import Role
from rentalfin.desk import bookkeeping
from rentalfin.desk.properties import add_account, new_property
from rentalfin.reports import formats
from rentalfin.sync.calendars import clean_feed_address, feed_prefix, fetch_calendar
from rentalfin.sync.connectors import platforms
from rentalfin.sync.connectors.http import is_loopback
from rentalfin.sync.connectors.platform import Access, Keys
from rentalfin.sync.edits import editing
from rentalfin.sync.register import clean_address, present_connection
from rentalfin.sync.snapshot import KeyRefusedError, Profile
from review.models import Contract


class Offer(NamedTuple):
    """A listing that a platform has shown, and how it was reached."""

    platform: str
    access: Access
    remote_id: str
    profile: Profile


class Handover(NamedTuple):
    day: dt.date  # stays that arrive from this day on are the new manager's
    manager: str
    balance: Decimal | None = None  # handed to the new manager. None: all that the books show the old one to hold


def access_to(platform: str, address: str, values: dict[str, str], *, guarded: bool) -> Access:
    address = clean_address(address)
    parts = urlsplit(address)
    is_near = is_loopback(address) or {parts.hostname, parts.netloc} & settings.PRIVATE_HOSTS
    is_safe = parts.scheme == "https" or is_near or not platforms()[platform].questions
    refuse_unless(is_safe, _("A key is sent only to an address that starts with https://."))
    return Access(address, guarded, Keys(values))


@transaction.atomic
def add_listings(workspace: Workspace, offers: list[Offer], user: User | None) -> list[Property]:
    """Each becomes a property, unless it is one already, which then gets this key."""
    lock_until_commit(Lock.SETUP)
    properties, credential = [], _store_key(workspace, offers[0].access)
    for offer in offers:
        name, currency = offer.profile.name[:200], offer.profile.currency
        if known := _connected_to(workspace, offer):
            property = known.property
        else:
            # The native protocol's ids are names, and other platforms' are not.
            slug = (slugify(name)[:100] if platforms()[offer.platform].questions else "") or offer.remote_id
            property = new_property(workspace, user, slug=slug, name=name, currency=currency)
        _connect(property, offer, credential, user)
        properties.append(property)
    return properties


@transaction.atomic
def connect(property: Property, offer: Offer, user: User | None) -> None:
    lock_until_commit(Lock.SETUP)
    _connect(property, offer, _store_key(property.workspace, offer.access), user)


def _connect(property: Property, offer: Offer, credential: Credential | None, user: User | None) -> None:
    _check(property, offer)
    act, address = Act(_("Connected to %(name)s") % {"name": offer.profile.name}, user), offer.access.address
    if not (source := present_connection(property)):
        add_connection(property=property, act=act, **_where(offer, credential))
        return
    is_same = (source.platform, source.remote_id) == (offer.platform, offer.remote_id)
    refuse_unless(is_same, _("A connection cannot move to another listing. Record a change of manager instead."))
    old = source.credential
    if source.address != address or not offer.access.guarded:
        source.address_is_guarded = offer.access.guarded
    # The listings that shared the old key all need the new one.
    sharing = old.sources.exclude(pk=source.pk).filter(address=address) if old else Source.objects.none()
    source.address, source.is_stopped = address, False
    for each in (source, *sharing):
        each.credential = credential
        save(each, act)
    _forget(old)


@transaction.atomic
def change_manager(property: Property, offer: Offer, handover: Handover, user: User | None) -> None:
    lock_until_commit(Lock.SETUP)
    lock_until_commit(Lock.BOOKS, property.pk)
    old, day = present_connection(property), handover.day
    refuse_unless(old, _("The property has no connection to end."))
    assert old
    _check(property, offer)
    refuse_unless(_connected_to(property.workspace, offer) != old, _("That is the present manager's listing."))
    refuse_unless(not old.starts_on or day > old.starts_on, _("The present manager took over after that day."))
    bookkeeping.check_day(property, day)
    act = Act(_("%(name)s manages from %(day)s") % {"name": handover.manager, "day": formats.date(day)}, user)
    old.ends_on = day - dt.timedelta(days=1)
    save(old, act)
    account = add_account(property, handover.manager, AccountKind.MANAGER, act)
    where = _where(offer, _store_key(property.workspace, offer.access)) | {"history_start": day}
    save(Source(property=property, account=account, kind=SourceKind.CONNECTION, starts_on=day, **where), act)
    if not property.contracts.filter(starts_on=day).exists():
        terms = {"commission_rate": offer.profile.commission_rate, "base": offer.profile.commission_base}
        save(Contract(property=property, starts_on=day, **terms), act)

    if (balance := handover.balance) is None:
        held = balances_on(old.ends_on, [property], [AccountKind.MANAGER])
        balance = next((each.amount for each in held if each.account_id == old.account_id), ZERO)
    if balance:
        origin, destination = (old.account, account) if balance > 0 else (account, old.account)
        made = bookkeeping.transfer(origin, destination, day, abs(balance), _("Balance handed to the new manager"), act)
        with editing(property, act) as edit:
            edit.revise([made, edit.entry(made).other_side_id or 0], source_role=Role.HANDOVER.value)


@transaction.atomic
def record_payout(account: Account, day: dt.date, amount: Decimal, act: Act) -> None:
    """Entered as a settlement, not under a chosen category, so that it pairs with its deposit in a bank file."""
    bookkeeping.check_day(account.property, day)
    bookkeeping.check_amount(amount)
    source = typed_source(account)
    with editing(account.property, act) as edit:
        category_id = edit.books.chart.category_id["owner_payout"]
        made = bookkeeping.add_entry(edit, source.pk, day, -amount, act.reason, category_id)
        edit.revise([made], categorized_by_person=False, source_role=Role.SETTLEMENT.value)


def add_calendar(property: Property, address: str, user: User | None, *, guarded: bool) -> Source:
    """The address is a secret, so only its host is shown."""
    refuse_unless(not property.workspace.is_demo, _("Real data never goes into the demo's workspace."))
    fetch_calendar(address := clean_feed_address(address), guarded=guarded)
    with transaction.atomic():
        lock_until_commit(Lock.SETUP)
        feeds = property.sources.filter(kind=SourceKind.CALENDAR, is_stopped=False).select_related("credential")
        refuse_unless(not any(_is_at(feed, address) for feed in feeds), _("The property has that calendar already."))
        source = Source(
            property=property,
            account=managers_account(property),
            kind=SourceKind.CALENDAR,
            address=urlsplit(address).netloc,
            address_is_guarded=guarded,
            credential=_store_key(property.workspace, Access("", keys=Keys({"address": address}))),
        )
        save(source, Act(_("Add a calendar"), user))
    return source


def _is_at(feed: Source, address: str) -> bool:
    try:
        return Keys(stored=feed.credential).values["address"] == address
    except KeyRefusedError:
        return False


@transaction.atomic
def stop_reading(source: Source, user: User | None) -> None:
    """The key is forgotten. A platform's books stay, and a calendar's evidence goes."""
    lock_until_commit(Lock.SETUP)
    with editing(source.property, act := Act(_("Stop reading"), user)) as edit:
        source.refresh_from_db()
        old, source.credential, source.is_stopped = source.credential, None, True
        save(source, act)
        _forget(old)
        edit.sightings = [row for row in edit.sightings if not row.key.startswith(feed_prefix(source))]


def _check(property: Property, offer: Offer) -> None:
    refuse_unless(not property.workspace.is_demo, _("Real data never goes into the demo's workspace."))
    currencies = {"theirs": offer.profile.currency, "ours": property.currency}
    message = _("The PMS now reports %(theirs)s, and these books are in %(ours)s.") % currencies
    refuse_unless(offer.profile.currency == property.currency, message)
    known = _connected_to(property.workspace, offer)
    message = _("“%(name)s” is connected to another property already.") % {"name": offer.profile.name}
    refuse_unless(not known or known.property_id == property.pk, message)


def _connected_to(workspace: Workspace, offer: Offer) -> Source | None:
    sources = Source.objects.filter(property__workspace=workspace, kind=SourceKind.CONNECTION, ends_on=None)
    return sources.filter(platform=offer.platform, address=offer.access.address, remote_id=offer.remote_id).first()


def _where(offer: Offer, credential: Credential | None) -> dict[str, Any]:
    return {
        "platform": offer.platform,
        "address": offer.access.address,
        "address_is_guarded": offer.access.guarded,
        "remote_id": offer.remote_id,
        "history_start": offer.profile.history_start,
        "credential": credential,
    }


def _store_key(workspace: Workspace, access: Access) -> Credential | None:
    return Credential.objects.create(workspace=workspace, sealed=access.keys.sealed()) if access.keys.values else None


def _forget(credential: Credential | None) -> None:
    if credential and not credential.sources.exists():
        credential.delete()
