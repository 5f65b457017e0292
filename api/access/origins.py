"""Keeping another site, open in the user's browser, from driving the server."""

from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import HTTPException
from starlette.datastructures import Headers


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host.lower() == "localhost"


def require_local_host(headers: Headers) -> None:
    """Without keys only the name tells the user's page from a site that resolves to loopback."""
    with suppress(ValueError):
        if is_loopback(urlsplit("//" + headers.get("host", "")).hostname or ""):
            return
    raise HTTPException(
        403,
        "Без ключей сервер отвечает только на localhost: выдайте ключ, `pravograph keys issue`.",
    )


def require_same_origin(headers: Headers) -> None:
    """Programs send neither header. Another port of the same machine is another origin."""
    host = headers.get("host", "").lower()
    own_origin = headers.get("origin", "").lower() in ("", f"http://{host}", f"https://{host}")
    if not own_origin or headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
        raise HTTPException(403, "Запрос пришёл с другого сайта: откройте страницу Правографа.")
