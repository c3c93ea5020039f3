"""What every page shares: it is for an accountant, and shows one workspace."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar
from urllib.parse import urlencode

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.paginator import Page, Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.html import format_html_join
from django.utils.http import content_disposition_header, url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from unfold.sites import UnfoldAdminSite

from ledger.acts import Act
from ledger.errors import RentalfinError
from ledger.models import Category, Property, Workspace
from ledger.models.base import Scoped
from ledger.scope import Scope, user_scope
from ledger.text import fold, is_id

ROWS_ON_A_PAGE = 50
_Model = TypeVar("_Model", bound=Scoped)
_View = TypeVar("_View", bound=Callable[..., HttpResponse])


def url(name: str, *arguments: object, **query: object) -> str:
    given = urlencode({key: value for key, value in query.items() if value not in (None, "")})
    return reverse(f"admin:{name}", args=arguments) + (f"?{given}" if given else "")


def download(content: bytes, name: str, media_type: str, *, inline: bool = False) -> HttpResponse:
    disposition = content_disposition_header(not inline, "".join(filter(str.isprintable, name)))
    return HttpResponse(content, content_type=media_type, headers={"Content-Disposition": disposition})


class Desk:
    """One request, with what its user may see."""

    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        self.scope: Scope = user_scope(request.user)
        self.slug = self.query("property")

    @staticmethod
    def of(request: Any) -> "Desk":
        if not hasattr(request, "desk"):
            request.desk = Desk(request)
        desk: Desk = request.desk
        return desk

    @property
    def user(self) -> User:
        assert isinstance(self.request.user, User)
        return self.request.user

    @property
    def workspace(self) -> Workspace:
        if not self.scope.workspace:
            raise RentalfinError(_("Add a property first."))
        return self.scope.workspace

    @property
    def is_post(self) -> bool:
        return self.request.method == "POST"

    def query(self, name: str) -> str:
        return self.request.GET.get(name, "").replace("\x00", "").strip()[:500]

    def posted(self, name: str) -> str:
        return self.request.POST.get(name, "").replace("\x00", "").strip()

    @cached_property
    def all_properties(self) -> list[Property]:
        return sorted(self.scope.properties(), key=lambda property: fold(property.name))

    @cached_property
    def properties(self) -> list[Property]:
        """The one chosen, or all."""
        chosen = [property for property in self.all_properties if self.slug in ("", property.slug)]
        if self.slug and not chosen:
            raise Http404
        return chosen

    @cached_property
    def properties_in_currency(self) -> list[Property]:
        return [property for property in self.properties if self.query("currency") in ("", property.currency)]

    @cached_property
    def property_of(self) -> dict[int, Property]:
        return {property.pk: property for property in self.all_properties}

    def property_options(self) -> str:
        """A template's loop over hundreds would be a third of a page's time."""
        options = ((each.slug, " selected" * (each.slug == self.slug), each) for each in self.all_properties)
        return format_html_join("", '<option value="{}"{}>{}</option>', options)

    @cached_property
    def categories(self) -> dict[int, Category]:
        return {each.pk: each for each in sorted(self.scope.of(Category), key=lambda each: fold(str(each)))}

    @cached_property
    def category_named(self) -> dict[str, Category]:
        return {category.slug: category for category in self.categories.values()}

    def get(self, model: type[_Model], pk: object) -> _Model:
        if not is_id(str(pk)):
            raise Http404
        return get_object_or_404(self.scope.of(model), pk=pk)

    def act(self, reason: str, **options: Any) -> Act:
        return Act(reason, self.user, **options)

    def url(self, name: str, *arguments: object, **query: object) -> str:
        return url(name, *arguments, **{"property": self.slug, **query})

    def page_of(self, rows: Any, count: int | None = None, size: int = ROWS_ON_A_PAGE) -> Page[Any]:
        paginator = Paginator(rows, size)
        if count is not None:
            vars(paginator)["count"] = count
        return paginator.get_page(self.query("page")[:9])

    def render(self, template: str, title: object, **context: Any) -> HttpResponse:
        return render(
            self.request,
            f"desk/{template}.html",
            {**site.each_context(self.request), "title": title, "desk": self, **context},
        )

    def done(self, message: str, to: str = "", act: Act | None = None) -> HttpResponse:
        """Say what was done, with a way to undo it, on the page `to` or else the one it was asked from."""
        messages.success(self.request, message, extra_tags=str(act.id) if act and act.undoable else "")
        return redirect(to) if to else self.back()

    def back(self) -> HttpResponse:
        came_from = self.request.headers.get("Referer")
        is_ours = url_has_allowed_host_and_scheme(came_from, {self.request.get_host()})
        return redirect(came_from if came_from and is_ours else url("index"))


class Site(UnfoldAdminSite):  # type: ignore[misc]
    """No model is registered, so none of Django's pages that change records or revert history exists."""

    pages: list[Any] = []

    def has_permission(self, request: HttpRequest) -> bool:
        operator = getattr(request.user, "is_superuser", False)  # who may come before any workspace does
        if getattr(request, "second_step_due", None):  # the login page is open to them, and must show nothing more
            return False
        return bool(super().has_permission(request)) and (Desk.of(request).scope.is_accountant or operator)

    def get_urls(self) -> list[Any]:
        kept = ("login", "logout", "password_change", "password_change_done")
        return self.pages + [route for route in super().get_urls() if getattr(route, "name", "") in kept]


site = Site()


def page(route: str, name: str = "", methods: Sequence[str] = ("GET", "HEAD")) -> Callable[[_View], _View]:
    """Add a page. Its view takes a `Desk`. A write that is refused goes back, with the cause."""

    def add(view: _View) -> _View:
        def answer(request: HttpRequest, **arguments: Any) -> HttpResponse:
            if request.method not in methods:
                return HttpResponseNotAllowed(methods)
            desk = Desk.of(request)
            try:
                return view(desk, **arguments)
            except RentalfinError as error:
                messages.error(request, str(error))
                return desk.back() if desk.is_post else redirect(url("index"))

        site.pages.append(path(route, site.admin_view(answer), name=name or view.__name__))
        return view

    return add


def form_page(route: str) -> Callable[[_View], _View]:
    return page(route, methods=("GET", "HEAD", "POST"))


def action(route: str) -> Callable[[_View], _View]:
    return page(route, methods=("POST",))
