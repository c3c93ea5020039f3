"""The partners' page: the API's views of their own properties, readable on a phone."""

import datetime as dt

from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import LoginView, LogoutView
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from ledger.errors import RentalfinError
from ledger.models import Category
from ledger.scope import user_scope
from rentalfin.reports.balance import balance
from rentalfin.reports.monthly import monthly
from rentalfin.reports.paging import Window
from rentalfin.reports.stays import reservations
from rentalfin.reports.transactions import transactions
from reservations.choices import StayStatus

MONTHS = 12
UPCOMING_STAYS = 20
TRANSACTIONS = 30


@require_safe
def front_door(request: HttpRequest) -> HttpResponse:
    is_partner = request.user.is_authenticated and not request.user.is_staff
    return redirect("partner:home" if is_partner else "admin:index")


@require_safe
@never_cache
@login_required(login_url="partner:login")
def home(request: HttpRequest) -> HttpResponse:
    properties = user_scope(request.user).properties()
    if not properties:
        return render(request, "partner/home.html")
    slug = request.GET.get("property", properties[0].slug)
    if not (chosen := [property for property in properties if property.slug == slug]):
        raise Http404
    search = request.GET.get("search", "").replace("\x00", "")
    try:
        lines = transactions(chosen, window=Window(TRANSACTIONS, cursor=request.GET.get("cursor")), search=search)
    except RentalfinError as error:
        raise Http404 from error
    names = {category.slug: str(category) for category in Category.objects.filter(workspace=chosen[0].workspace_id)}
    figures = balance(chosen, window=Window(1))
    upcoming = reservations(chosen, window=Window(UPCOMING_STAYS), first_day=figures.as_of, status=StayStatus.BOOKED)
    context = {
        "properties": properties,
        "property": chosen[0],
        "balance": figures,
        "months": [
            (
                dt.date.fromisoformat(f"{month.month}-01"),
                month,
                [(names[k], v) for k, v in month.expenses_by_category.items()],
            )
            for month in reversed(monthly(chosen, months=MONTHS).months)
        ],
        "upcoming": upcoming,
        "page": lines,
        "lines": [(line, names[line.category]) for line in lines.transactions],
        "search": search,
    }
    return render(request, "partner/home.html", context)


app_name = "partner"
urlpatterns = [
    path("", home, name="home"),
    path("login/", LoginView.as_view(template_name="partner/login.html", next_page="partner:home"), name="login"),
    path("logout/", LogoutView.as_view(next_page="partner:login"), name="logout"),
]
