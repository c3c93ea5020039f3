"""The one shape of every error under /api/."""

from collections.abc import Callable
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse

CODES = {
    400: "bad_request",
    401: "unauthorized",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    422: "invalid",
    429: "rate_limited",
    500: "server_error",
    503: "unavailable",
}


def error_response(status: int, detail: str) -> JsonResponse:
    response = JsonResponse({"code": CODES.get(status, "error"), "detail": detail}, status=status)
    if status == 401:
        response["WWW-Authenticate"] = "Bearer"
    return response


def one_error_shape(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """For the errors that Django answers before any operation is reached."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if not request.path.startswith("/api/") or response.status_code < 400 or isinstance(response, JsonResponse):
            return response
        shaped = error_response(response.status_code, HTTPStatus(response.status_code).phrase)
        if "Allow" in response:
            shaped["Allow"] = response["Allow"]
        return shaped

    return middleware
