"""Calling the API from this process, through the same authentication, validation and audit as over HTTP."""

import io
import json
from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.core.handlers.wsgi import WSGIRequest
from django.urls import resolve
from ninja.openapi.schema import OpenAPISchema

from ledger.errors import RentalfinError
from ledger.scope import Scope
from rentalfin.api.access import Caller
from rentalfin.api.catalogue import loaded_api


class ReadOperation(NamedTuple):
    path: str
    summary: str
    parameters: dict[str, str]  # name and description


@cache
def schema() -> dict[str, Any]:
    return loaded_api().get_openapi_schema(path_prefix="/")


class _WithoutAnswers(OpenAPISchema):
    """Describing the answers would take a tenth of a command's time."""

    def responses(self, operation: Any) -> dict[int, Any]:
        return {}


def read_operations() -> dict[str, ReadOperation]:
    return {
        get["operationId"]: ReadOperation(
            path,
            get["summary"],
            {option["name"]: option.get("description", "") for option in get.get("parameters", [])},
        )
        for path, methods in _WithoutAnswers(loaded_api(), "/")["paths"].items()
        if (get := methods.get("get"))
    }


def call(method: str, path: str, arguments: Mapping[str, Any], caller: Caller | str) -> tuple[int, dict[str, Any]]:
    """`caller` is the operator, or a token's secret."""
    body = b"" if method == "GET" else json.dumps(arguments).encode()
    environ = {
        "REQUEST_METHOD": method,
        "PATH_INFO": path,
        "QUERY_STRING": urlencode(arguments, errors="replace") if method == "GET" else "",
        "CONTENT_LENGTH": str(len(body)),
        "wsgi.input": io.BytesIO(body),
    }
    request: Any = WSGIRequest(
        environ | ({"HTTP_AUTHORIZATION": f"Bearer {caller}"} if isinstance(caller, str) else {})
    )
    request.local_caller = caller if isinstance(caller, Caller) else None
    response = resolve(path, "rentalfin.api.urls").func(request)
    return response.status_code, json.loads(response.content)


def read(path: str, scope: Scope, parameters: Mapping[str, str]) -> dict[str, Any]:
    status, answer = call("GET", path, parameters, Caller(scope))
    if status != 200:
        raise RentalfinError(answer["detail"])
    return answer
