"""Setting up from the admin: a workspace and its properties."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.text import slugify
from django.utils.translation import gettext as _

from ledger.acts import Act, save
from ledger.errors import refuse_unless
from ledger.locks import Lock, lock_until_commit
from ledger.models import Account, Membership, Property, Workspace
from ledger.scope import user_scope
from ledger.setup import create_property, create_workspace
from ledger.text import fold
from rentalfin.sync.register import DEFAULT_WORKSPACE


def real_workspace(user: User) -> Workspace:
    """The user's own, which is made if it is the first. Real data never goes into the demo's."""
    lock_until_commit(Lock.SETUP)
    workspace = user_scope(user).workspace
    if not workspace or workspace.is_demo:
        is_first = not Workspace.objects.filter(is_demo=False).exists()
        refuse_unless(is_first, _("This login is for the demo only. Ask the operator for one to the real books."))
        workspace = create_workspace(slug=DEFAULT_WORKSPACE, name=DEFAULT_WORKSPACE.capitalize())
        Membership.objects.create(workspace=workspace, user=user, may_reopen=True)
    return workspace


@transaction.atomic
def add_property(user: User, *, name: str, currency: str, slug: str = "") -> Property:
    slug = slug or slugify(name)[:100] or "property"
    return new_property(real_workspace(user), user, slug=slug, name=name, currency=currency)


def new_property(workspace: Workspace, user: User | None, *, slug: str, name: str, currency: str) -> Property:
    act = Act(_("New property: %(name)s") % {"name": name}, user)
    is_free = not workspace.properties.filter(slug=slug).exists()
    refuse_unless(is_free, _("There is a property called “%(name)s” already.") % {"name": name})
    return create_property(workspace=workspace, slug=slug, name=name, currency=currency, act=act)


def add_account(property: Property, name: str, kind: str, act: Act) -> Account:
    taken = {fold(text) for account in property.accounts.all() for text in (account.name, str(account))}
    refuse_unless(fold(name) not in taken, _("The property has an account called “%(name)s” already.") % {"name": name})
    save(account := Account(property=property, name=name, kind=kind), act)
    return account
