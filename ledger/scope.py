"""Who may see what. Every query made for a user goes through `Scope.of`."""

from dataclasses import dataclass
from typing import TypeVar

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from ledger.errors import RentalfinError
from ledger.models import Ownership, Property, Workspace
from ledger.models.base import Scoped

_Model = TypeVar("_Model", bound=Scoped)


class NotFoundError(RentalfinError):
    pass


class ForbiddenError(RentalfinError):
    pass


@dataclass(frozen=True)
class Scope:
    workspace: Workspace | None
    partner_user: User | None = None  # set for a partner, who sees only their own properties

    def of(self, model: type[_Model]) -> QuerySet[_Model]:
        records = model._default_manager.all()
        if self.workspace is None:
            return records.none()
        if model.property_path is None:
            in_workspace = records.filter(**{model.workspace_path: self.workspace.pk})
            return in_workspace.none() if self.partner_user else in_workspace
        properties = Property.objects.filter(workspace=self.workspace)
        if self.partner_user:
            owned = Ownership.objects.filter(partner__user=self.partner_user)
            properties = properties.filter(pk__in=owned.values("property"))
        return records.filter(**{f"{model.property_path}__in": properties})

    def properties(self, slug: str | None = None) -> list[Property]:
        """The property with that slug, or all of them."""
        properties = self.of(Property).order_by("slug")
        if slug is None:
            return list(properties)
        if found := list(properties.filter(slug=slug)):
            return found
        raise NotFoundError(_("There is no property “%(slug)s” in this workspace.") % {"slug": slug})

    @property
    def is_accountant(self) -> bool:
        return self.workspace is not None and self.partner_user is None


def _by_precedence() -> QuerySet[Workspace]:
    return Workspace.objects.order_by("is_demo", "pk")


def operator_scope(slug: str | None = None) -> Scope:
    """A command's scope: the named workspace, else the first real one, else the demo's."""
    if slug is None:
        return Scope(_by_precedence().first())
    if workspace := Workspace.objects.filter(slug=slug).first():
        return Scope(workspace)
    raise NotFoundError(_("There is no workspace “%(slug)s”.") % {"slug": slug})


def user_scope(user: User | AnonymousUser, only: Workspace | None = None) -> Scope:
    """`only` is a token's workspace. The user's own rights there still decide."""
    if not isinstance(user, User) or not user.is_active:
        return Scope(None)
    candidates = _by_precedence().filter(pk=only.pk) if only else _by_precedence()
    if workspace := candidates.filter(memberships__user=user).first():
        return Scope(workspace)
    if user.is_superuser:
        return Scope(candidates.first())
    return Scope(candidates.filter(partners__user=user).first(), partner_user=user)
