from typing import Any

from django.http import HttpRequest

from rentalfin.desk.base import scope_of
from rentalfin.reports.balance import balance


def dashboard(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    scope = scope_of(request)
    return {**context, "workspace": scope.workspace, "balance": balance(scope.properties())}
