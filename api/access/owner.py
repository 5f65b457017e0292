"""Whether a request is the home's owner's own: only that one gets in without a key."""

from collections.abc import Iterator
from contextlib import suppress

from starlette.requests import HTTPConnection

from api.access.sockets import End, Socket, Sockets, end

_FORWARDING_HEADERS = (
    "forwarded",
    "via",
    "x-forwarded-",
    "x-original-",
    "x-real-ip",
    "x-client-ip",
    "true-client-ip",
    "cf-connecting-ip",
    "x-envoy-",
    "tailscale-",
)

FORWARDED = "Запрос прошёл через прокси"
NOT_THE_OWNER = "Без ключа сервер отвечает только учётной записи, которой принадлежат его данные"


def why_not_owner(request: HTTPConnection, sockets: Sockets) -> str | None:
    """None for the owner. A caller that cannot be identified is not the owner."""
    if _shows_a_proxy(request):
        return FORWARDED
    with suppress(KeyError, TypeError, ValueError, OSError):
        client, server = end(*request.scope["client"]), end(*request.scope["server"])
        # The table is not read at one instant, so a refusal is checked once more.
        return _stranger(client, server, sockets) and _stranger(client, server, sockets)
    return NOT_THE_OWNER


def _shows_a_proxy(request: HTTPConnection) -> bool:
    # Left to its defaults, nginx adds no header but this one, which HTTP/1.0 does not need.
    is_nginx = (
        request.scope["http_version"] == "1.0" and request.headers.get("connection") == "close"
    )
    return is_nginx or any(name.startswith(_FORWARDING_HEADERS) for name in request.headers)


def _stranger(client: End, server: End, sockets: Sockets) -> str | None:
    table = {(each.local, each.remote): each for each in sockets.all()}
    caller = table.get((client, server))
    if caller is None or not caller.is_own:
        return NOT_THE_OWNER
    # A relay of the owner's may add nothing to a request, but it holds its own caller's connection.
    serving = frozenset(each.handle for each in _serving_others(table) if each.local != server)
    return FORWARDED if serving and sockets.held_together(caller.handle, serving) else None


def _serving_others(table: dict[tuple[End, End | None], Socket]) -> Iterator[Socket]:
    """The owner's ends of connections that came from another account or machine."""
    listening = {local[1] for local, remote in table if remote is None}
    for each in table.values():
        if each.is_own and each.remote and each.local[1] in listening:
            caller = table.get((each.remote, each.local))
            has_left = not caller and each.remote[0].is_loopback and not each.is_established
            if not (has_left or (caller and caller.is_own)):
                yield each
