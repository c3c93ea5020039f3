"""Who is calling the API, with what rights, and how often."""

import time
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.cache import cache
from django.http import HttpRequest
from ninja.security import HttpBearer, SessionAuth
from ninja.throttling import BaseThrottle

from ledger.scope import Scope, user_scope
from rentalfin.api.tokens import find_token

_MINUTE = 60


@dataclass(frozen=True)
class Caller:
    scope: Scope
    user: User | None = None  # None for the operator
    agent: str = ""  # the token or program that acts for them
    can_write: bool = False


class TokenAuth(HttpBearer):
    def __call__(self, request: HttpRequest) -> Any:
        # Only code in this process can put an attribute on a request.
        return getattr(request, "local_caller", None) or super().__call__(request)

    def authenticate(self, request: HttpRequest, token: str) -> Caller | None:
        if not (found := find_token(token)) or not (scope := user_scope(found.user, found.workspace)).workspace:
            return None
        request.user = found.user  # whom history names
        return Caller(scope, found.user, f"token {found.pk} ({found.name})", found.can_write and scope.is_accountant)


class LoginAuth(SessionAuth):
    def __call__(self, request: HttpRequest) -> Any:
        # A refused token does not fall back on a login, and a caller with neither is not told of CSRF.
        if "Authorization" in request.headers or self.param_name not in request.COOKIES:
            return None
        return super().__call__(request)

    def authenticate(self, request: HttpRequest, key: str | None) -> Caller | None:
        scope = user_scope(request.user)
        if not scope.workspace or not isinstance(request.user, User):
            return None
        return Caller(scope, request.user, can_write=scope.is_accountant)


class RateLimit(BaseThrottle):
    """For each user, so that more tokens give no more calls. The operator has no limit."""

    def allow_request(self, request: Any) -> bool:
        if request.auth.user is None:
            return True
        key = f"calls:{request.auth.user.pk}:{int(time.time()) // _MINUTE}"
        cache.add(key, 0, 2 * _MINUTE)
        calls: int = cache.incr(key)
        return calls <= settings.API_CALLS_PER_MINUTE

    def wait(self) -> float:
        return _MINUTE - time.time() % _MINUTE
