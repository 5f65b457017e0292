"""Who is calling, and whether they are calling too often."""

from pathlib import Path

from fastapi import HTTPException
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from starlette.requests import HTTPConnection

from api.access.options import AccessOptions
from api.access.owner import why_not_owner
from api.access.sockets import sockets_of
from steering.runs.keys import KeyStore
from steering.runs.roles import LOCAL, User

COOKIE = "pravograph_key"


class Identity:
    def __init__(self, keys: KeyStore, options: AccessOptions, exposed: bool, home: Path) -> None:
        self._keys = keys
        self._sockets = sockets_of(home)
        self._always = exposed or options.require_keys
        self._rate = RateLimitItemPerMinute(options.requests_per_minute)
        self._limiter = MovingWindowRateLimiter(MemoryStorage())

    def login_required(self) -> bool:
        """Revoked keys count: revoking the last one must not open the server to everyone."""
        return self._always or bool(self._keys.all())

    def owner(self, request: HTTPConnection) -> User:
        """The one user of a server that has no keys."""
        if cause := why_not_owner(request, self._sockets):
            raise _unauthorized(f"{cause}. Нужен ключ доступа")
        return LOCAL

    def caller(self, request: HTTPConnection) -> User:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        secret = bearer if scheme.lower() == "bearer" else request.cookies.get(COOKIE, "")
        return self.holder(secret, request)

    def holder(self, secret: str, request: HTTPConnection) -> User:
        """Wrong keys are counted by address, so that they cannot use up a real user's share."""
        key = self._keys.find(secret.strip())
        address = request.client.host if request.client else ""
        if not self._limiter.hit(self._rate, f"user {key.name}" if key else f"address {address}"):
            raise HTTPException(429, "Слишком много запросов: подождите.", {"Retry-After": "60"})
        if key is None:
            raise _unauthorized("Ключ неверен или отозван" if secret else "Нужен ключ доступа")
        return User(key.name, key.role)


def _unauthorized(cause: str) -> HTTPException:
    detail = f"{cause}: получите ключ у администратора."
    return HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
