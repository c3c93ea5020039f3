"""Inviting people to a workspace, and ending their access."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from ledger.acts import Act, save
from ledger.errors import RentalfinError
from ledger.locks import Lock, lock_until_commit
from ledger.models import Membership, Partner, Workspace
from ledger.people import new_user


def people_of(workspace: Workspace) -> QuerySet[User]:
    members = Membership.objects.filter(workspace=workspace).values("user")
    partners = Partner.objects.filter(workspace=workspace).values("user")
    return User.objects.filter(Q(pk__in=members) | Q(pk__in=partners)).order_by("username")


def in_care_of(workspace: Workspace, accountant: User) -> QuerySet[User]:
    """Themselves and the partners. A token or a code for another accountant would let one act in the other's name."""
    partners = people_of(workspace).filter(is_staff=False, is_active=True)
    return partners | User.objects.filter(pk=accountant.pk)


def may_be_helped(workspace: Workspace) -> QuerySet[User]:
    """Those for whom an accountant may make a link: partners, and whoever has yet to accept an invitation.

    A link for a working accountant, or for someone with access elsewhere, would let one act in the other's name.
    """
    others = Workspace.objects.exclude(pk=workspace.pk)
    own = people_of(workspace).exclude(memberships__workspace__in=others).exclude(partnerships__workspace__in=others)
    return own.filter(Q(is_staff=False) | Q(password__startswith="!", last_login=None), is_superuser=False)


@transaction.atomic
def invite(workspace: Workspace, act: Act, *, username: str, email: str, partner: Partner | None) -> User:
    """A login with no password yet: an accountant's, or that partner's."""
    lock_until_commit(Lock.SETUP)
    user = new_user(username, is_staff=partner is None)
    user.email = email
    user.set_unusable_password()
    user.save()
    if partner is None:
        save(Membership(workspace=workspace, user=user), act)
        return user
    partner.refresh_from_db()
    if partner.user:
        raise RentalfinError(
            _("%(name)s has the login “%(login)s” already.") % {"name": partner, "login": partner.user}
        )
    partner.user = user
    save(partner, act)
    return user


@transaction.atomic
def remove(workspace: Workspace, user: User, act: Act) -> None:
    """Their sessions and tokens open nothing here from now on. The login stays, since history names it."""
    lock_until_commit(Lock.SETUP)
    members = Membership.objects.filter(workspace=workspace)
    if user == act.user:
        raise RentalfinError(_("You cannot remove your own access."))
    if members.filter(user=user).exists() and not members.exclude(user=user).exists():
        raise RentalfinError(_("A workspace keeps at least one accountant."))
    members.filter(user=user).delete()
    for partner in Partner.objects.filter(workspace=workspace, user=user):
        partner.user = None
        save(partner, act)
    act.batch(workspace.pk)


def readmit(workspace: Workspace, username: str) -> None:
    """If that login was an accountant here and was removed. For the operator, who then gives it a new password."""
    user = User.objects.filter(username=username).first()
    if user and Membership.history.filter(workspace=workspace, user=user).exists():
        Membership.objects.get_or_create(workspace=workspace, user=user)
