"""What every screen shares: it shows one workspace, and changes nothing."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.contrib.admin.utils import unquote
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from simple_history.admin import SimpleHistoryAdmin
from unfold.admin import ModelAdmin, TabularInline
from unfold.sites import UnfoldAdminSite

from ledger.models import Category, Property
from ledger.scope import Scope, user_scope
from rentalfin.reports.formats import money


def scope_of(request: Any) -> Scope:
    if not hasattr(request, "books_scope"):
        request.books_scope = user_scope(request.user)
    scope: Scope = request.books_scope
    return scope


class Desk(UnfoldAdminSite):  # type: ignore[misc]
    index_title = _("Balances")

    def has_permission(self, request: HttpRequest) -> bool:
        operator = getattr(request.user, "is_superuser", False)  # who may come before any workspace does
        return bool(super().has_permission(request)) and (scope_of(request).is_accountant or operator)

    def get_urls(self) -> list[Any]:
        # Autocomplete and "view on site" look records up on their own, outside the workspace.
        return [url for url in super().get_urls() if getattr(url, "name", "") not in ("autocomplete", "view_on_site")]


site = Desk()


class _ReadOnly:
    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return scope_of(request).is_accountant

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission


class Screen(_ReadOnly, ModelAdmin):  # type: ignore[misc]
    list_per_page = 50
    show_full_result_count = False

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return scope_of(request).of(self.model).order_by(*self.ordering)


class ScreenWithHistory(SimpleHistoryAdmin, Screen):  # type: ignore[misc]
    history_list_display = ["Run"]  # the library shows the name as the heading

    def Run(self, record: Any) -> str:
        return str(record.history_batch or "")

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        # The library falls back on the history itself, which would show other workspaces' records.
        if self.get_object(request, unquote(object_id)) is None:
            raise Http404
        return super().history_view(request, object_id, extra_context)

    def history_form_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        # The library's page for one version reverts the record for anyone who posts to it.
        if request.method != "GET":
            raise PermissionDenied
        return redirect(f"admin:{self.opts.app_label}_{self.opts.model_name}_history", object_id)


class Rows(_ReadOnly, TabularInline):  # type: ignore[misc]
    extra = 0
    hide_title = True


class PropertyFilter(admin.SimpleListFilter):
    title = _("property")
    parameter_name = "of"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return list(scope_of(request).of(Property).order_by("name").values_list("slug", "name"))

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(**{f"{queryset.model.property_path}__slug": self.value()}) if self.value() else queryset


class CategoryFilter(admin.SimpleListFilter):
    title = _("category")
    parameter_name = "filed"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(category.slug, str(category)) for category in scope_of(request).of(Category).order_by("name")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(category__slug=self.value()) if self.value() else queryset


def money_column(field: str, label: Any) -> Callable[[Any, Any], str]:
    """An amount in its property's currency."""

    @admin.display(description=label, ordering=field)
    def column(screen: Any, record: Any) -> str:
        amount = getattr(record, field)
        return (
            "-"
            if amount is None
            else format_html('<span class="money">{}</span>', money(amount, record.property.currency))
        )

    return column
