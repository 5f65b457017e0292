"""Requests to the portal: one at a time, spaced out, bounded, and to its own address only."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from importlib.metadata import version
from typing import TypeVar

import httpx
from pydantic import BaseModel

from ingest.portal.options import PortalOptions
from ingest.portal.replies import Card, Contents, Page, Redactions, Text, error_in
from kg.errors import BadInputError, UnavailableError

Reply = TypeVar("Reply", bound=BaseModel)

_MEGABYTE = 2**20
_LIST_BYTES = 16 * _MEGABYTE
# The largest codes are a few million characters, which JSON may write as six bytes each.
_TEXT_BYTES = 96 * _MEGABYTE
_PAGE_SIZE = 100
_MOST_PAGES = 10
_BUSY = (429, 502, 503, 504)
_ATTEMPTS = 3
_LONGEST_WAIT_SECONDS = 60
_CONNECT_SECONDS = 15


class PortalDownError(UnavailableError):
    """It is of no use to ask for the next act."""


class BadReplyError(UnavailableError):
    """The portal answered, but not with what was asked for."""


class _Turns:
    """Shared by all the requests of a process, however many users press the button."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._ended = -float("inf")

    @contextmanager
    def after(self, pause: float) -> Iterator[None]:
        with self._lock:
            time.sleep(max(self._ended + pause - time.monotonic(), 0))
            try:
                yield
            finally:
                self._ended = time.monotonic()


_TURNS = _Turns()


class Portal:
    def __init__(self, options: PortalOptions) -> None:
        if not options.enabled:
            raise BadInputError("Обращения к порталу выключены настройкой portal.enabled.")
        self._options = options
        self._tls = httpx.create_ssl_context()

    def search(self, adopted: date | None = None, number: str = "", title: str = "") -> list[Card]:
        """Every page of the cards that fit. The portal's matching is loose."""
        query: list[dict[str, object]] = []
        if adopted:
            day = f"{adopted:%Y%m%d}"
            query.append({"AttrId": 5, "AttrMode": 0, "DateFrom": day, "DateTo": day})
        if number:
            query.append({"AttrId": 6, "AttrMode": 0 if adopted else 8, "Words": [number]})
        if title:
            words = [f"+{word}" for word in title.lower().split()]
            query.append({"AttrId": 7, "AttrMode": 9, "Words": words})
        cards: dict[str, Card] = {}
        for place in range(1, _MOST_PAGES + 1):
            # With no first day and no limit on kinds: the site's own defaults hide older acts.
            paging = {"AttrId": 999, "AttrMode": place, "Words": [_PAGE_SIZE, "date", "", 0, 0]}
            page = self._get(Page, self._url("attrsearch/", q=_compact([*query, paging])))
            known = len(cards)
            cards |= {card.hash: card for card in page.cards}
            if len(cards) >= (page.total or 0):
                return list(cards.values())
            if len(cards) == known:
                raise BadReplyError("портал отдал список актов не целиком: повторите позже")
        raise BadInputError("на портале слишком много таких актов: укажите дату принятия и номер")

    def redactions(self, card: Card) -> Redactions:
        # 3 lists them all; 4 gives only the last ten.
        address = self._url("redactions/", t=_compact({"hash": card.hash, "ttl": 3}))
        found = self._get(Redactions, address)
        if found.hash not in (None, card.hash):
            raise BadReplyError("портал прислал редакции другого акта")
        return found

    def text(self, redaction: int) -> tuple[str, str]:
        """The HTML, and the address that it came from."""
        address = self._url("redtext", t=redaction, ttl=0)
        return self._get(Text, address, _TEXT_BYTES).html, address

    def contents(self, redaction: int) -> Contents:
        return self._get(Contents, self._url("getcontent/", rdk=redaction))

    def _url(self, path: str, **parameters: str | int) -> str:
        query = httpx.QueryParams({"bpa": "ebpi", **parameters})
        return f"{self._options.url.rstrip('/')}/{path}?{query}"

    def _get(self, shape: type[Reply], address: str, limit: int = _LIST_BYTES) -> Reply:
        body = self._download(address, limit)
        try:
            reply = json.loads(body)
            if error := error_in(reply):
                raise BadReplyError(f"портал ответил ошибкой «{error}»")
            return shape.model_validate(reply)
        except (ValueError, RecursionError) as error:
            raise BadReplyError(
                "ответ портала оборван или не похож на ожидаемый: повторите позже или загрузите "
                "акт из файла"
            ) from error

    def _download(self, address: str, limit: int) -> bytes:
        pause = self._options.pause_seconds
        for _ in range(_ATTEMPTS):
            with _TURNS.after(pause), self._response(address) as response:
                if response.status_code == httpx.codes.OK:
                    return self._body(response, limit)
            asked = response.headers.get("Retry-After", "")[:9]
            pause = max(4 * pause, int(asked) if asked.isdecimal() else 0)
            if response.status_code not in _BUSY or pause > _LONGEST_WAIT_SECONDS:
                break
        if response.is_redirect:
            raise PortalDownError(
                "портал перенаправляет на другой адрес, а по перенаправлениям программа не ходит: "
                "если он переехал, исправьте настройку portal.url"
            )
        failure = PortalDownError if response.status_code in (403, *_BUSY) else BadReplyError
        raise failure(f"портал ответил кодом {response.status_code}: повторите позже")

    @contextmanager
    def _response(self, address: str) -> Iterator[httpx.Response]:
        seconds = self._options.timeout_seconds
        # Nothing is unpacked, so that the limit on bytes is a limit on memory.
        headers = {
            "User-Agent": f"pravograph/{version('pravograph')}",
            "Accept-Encoding": "identity",
        }
        timeout = httpx.Timeout(seconds, connect=min(seconds, _CONNECT_SECONDS))
        try:
            with httpx.stream(
                "GET", address, headers=headers, timeout=timeout, verify=self._tls
            ) as response:
                yield response
        except httpx.TimeoutException as error:
            raise PortalDownError(
                f"портал {self._options.url} не ответил вовремя: повторите позже или увеличьте "
                "portal.timeout_seconds"
            ) from error
        except (httpx.RemoteProtocolError, httpx.ReadError) as error:
            raise BadReplyError("ответ портала оборван: повторите позже") from error
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise PortalDownError(
                f"нет связи с порталом {self._options.url}: проверьте сеть или загрузите акт "
                "из файла"
            ) from error

    def _body(self, response: httpx.Response, limit: int) -> bytes:
        deadline, body = time.monotonic() + self._options.timeout_seconds, bytearray()
        for chunk in response.iter_raw():
            body += chunk
            if len(body) > limit:
                raise BadReplyError(f"ответ портала больше {limit // _MEGABYTE} МБ")
            if time.monotonic() > deadline:
                raise httpx.ReadTimeout("The reply trickles.")
        return bytes(body)


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
