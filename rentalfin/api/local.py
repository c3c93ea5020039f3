"""Calling the API from this process, as a workspace's operator."""

import json
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.http import HttpRequest, QueryDict
from django.urls import resolve

from ledger.errors import RentalfinError
from ledger.scope import Scope
from rentalfin.api.operations import api


class ReadOperation(NamedTuple):
    path: str
    summary: str
    parameters: dict[str, str]  # name and description


def read_operations() -> dict[str, ReadOperation]:
    return {
        get["operationId"]: ReadOperation(
            path,
            get["summary"],
            {option["name"]: option.get("description", "") for option in get.get("parameters", [])},
        )
        for path, methods in api.get_openapi_schema(path_prefix="/")["paths"].items()
        if (get := methods.get("get"))
    }


def read(path: str, scope: Scope, parameters: dict[str, str]) -> dict[str, Any]:
    request: Any = HttpRequest()
    request.method, request.path, request.GET = "GET", path, QueryDict(urlencode(parameters))
    request.operator_scope = scope
    response = resolve(path, "rentalfin.api.urls").func(request)
    answer: dict[str, Any] = json.loads(response.content)
    if response.status_code != 200:
        raise RentalfinError(answer["detail"])
    return answer
