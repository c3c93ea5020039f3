"""What every screen shares: it shows one workspace, and changes nothing."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from django.contrib import admin, messages
from django.contrib.admin.utils import unquote
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from simple_history.admin import SimpleHistoryAdmin
from unfold.admin import ModelAdmin, TabularInline
from unfold.sites import UnfoldAdminSite

from ledger.errors import RentalfinError
from ledger.models import Category, Property
from ledger.scope import Scope, user_scope
from rentalfin.reports.formats import money
from rentalfin.reports.search import containing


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

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Any], search_term: str) -> tuple[Any, bool]:
        return containing(queryset, search_term, *self.search_fields) if self.search_fields else queryset, False

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return scope_of(request).of(self.model).order_by(*self.ordering)


class ScreenWithHistory(SimpleHistoryAdmin, Screen):  # type: ignore[misc]
    history_list_display = ["Author"]  # the library shows the name as the heading

    def Author(self, record: Any) -> str:
        return record.history_batch.author() if record.history_batch else ""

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


class ButtonScreen(ModelAdmin):  # type: ignore[misc]
    """Adds the column `buttons`, whose choices act on their row with one click."""

    def choices(self, record: Any) -> dict[str, Any]:
        """Each choice's name and label."""
        raise NotImplementedError

    def choose(self, request: Any, record: Any, choice: str) -> None:
        raise NotImplementedError

    def get_urls(self) -> list[Any]:
        view = self.admin_site.admin_view(require_POST(self._choice_view))
        return [path("<int:pk>/choose/<slug:choice>/", view, name=self._url_name("choose")), *super().get_urls()]

    @admin.display(description="")
    def buttons(self, record: Any) -> str:
        return format_html_join(
            " ",
            '<button type="submit" class="desk-button" formaction="{}">{}</button>',
            (
                (reverse(f"admin:{self._url_name('choose')}", args=[record.pk, choice]), label)
                for choice, label in self.choices(record).items()
            ),
        )

    def _url_name(self, page: str) -> str:
        return f"{self.opts.app_label}_{self.opts.model_name}_{page}"

    def _choice_view(self, request: HttpRequest, pk: int, choice: str) -> HttpResponse:
        record = get_object_or_404(self.get_queryset(request), pk=pk)
        try:
            if not (label := self.choices(record).get(choice)):
                raise RentalfinError(_("That was settled already."))
            self.choose(request, record, choice)
            messages.success(request, f"{label}: {record}")
        except RentalfinError as error:
            messages.error(request, str(error))
        filters = urlsplit(request.headers.get("Referer", "")).query
        return redirect(f"{reverse('admin:' + self._url_name('changelist'))}?{filters}")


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
