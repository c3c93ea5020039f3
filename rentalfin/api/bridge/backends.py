"""Where the bridge sends its calls: to this process, or to a server."""

import os
from collections.abc import Mapping
from typing import Any, Protocol
from urllib.parse import urlsplit

from ledger.errors import RentalfinError

Json = dict[str, Any]
_PREFIX = "/api/v1"
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


class Backend(Protocol):
    def schema(self) -> Json:
        """The OpenAPI document, with paths as `call` takes them."""

    def call(self, method: str, path: str, arguments: Mapping[str, Any], token: str | None) -> tuple[int, Json]:
        """Raises RentalfinError where there is no answer at all."""


class Local:
    """With no token, a call is the operator's."""

    def __init__(self, workspace: str | None) -> None:
        import django

        os.environ["DJANGO_SETTINGS_MODULE"] = "rentalfin.settings"
        django.setup()
        self._workspace = workspace
        self._is_ready = False

    def schema(self) -> Json:
        from rentalfin.api import local

        return local.schema()

    def call(self, method: str, path: str, arguments: Mapping[str, Any], token: str | None) -> tuple[int, Json]:
        from django.db import Error, close_old_connections

        from ledger.scope import operator_scope
        from rentalfin.api import local
        from rentalfin.api.access import Caller
        from rentalfin.ops.database import prepare_database

        close_old_connections()
        try:
            # Not at start, so that the tools are listed at once; and again after a failure, in case it was stopped.
            if not self._is_ready:
                prepare_database()
            self._is_ready = False
            caller = Caller(operator_scope(self._workspace), agent="MCP", can_write=True) if token is None else token
            status, answer = local.call(method, path, arguments, caller)
        except Error as error:
            raise RentalfinError(f"The database is not available: {error}") from error
        self._is_ready = status < 500
        return status, answer


class Remote:
    def __init__(self, url: str) -> None:
        import httpx2

        parts = urlsplit(url)
        is_loopback = parts.hostname in _LOOPBACK
        if not parts.hostname or parts.scheme not in (("https", "http") if is_loopback else ("https",)):
            raise RentalfinError("--url must be https://…, because the token is sent with every call.")
        self._address = url.rstrip("/").removesuffix(_PREFIX) + _PREFIX
        self._client = httpx2.Client(timeout=60, trust_env=not is_loopback)

    def schema(self) -> Json:
        status, schema = self.call("GET", "/openapi.json", {}, None)
        if status != 200 or "paths" not in schema:
            raise RentalfinError(f"{self._address} is not a rentalfin API.")
        return schema | {"paths": {path.rpartition(_PREFIX)[2]: methods for path, methods in schema["paths"].items()}}

    def call(self, method: str, path: str, arguments: Mapping[str, Any], token: str | None) -> tuple[int, Json]:
        import httpx2

        sent: Json = {"params" if method == "GET" else "json": arguments}
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        try:
            response = self._client.request(method, self._address + path, headers=headers, **sent)
            return response.status_code, dict(response.json())
        except (httpx2.HTTPError, ValueError, TypeError) as error:
            raise RentalfinError(f"No answer from {self._address}: {error}") from error
