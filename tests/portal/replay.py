"""A stand-in for the portal on loopback. Its replies have the shapes that public clients read."""

import hashlib
import json
import re
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

TODAY = "20250601"
PLACEHOLDER = "<html><body><p>Подготовка текста редакции</p></body></html>"
# Smaller than any that a client asks for, so that every long list has pages.
PAGE_SIZE = 3


def page(days="десяти", amended="10.01.2024", number="901-ФЗ"):
    """A fictional act in the portal's markup."""
    return f"""<html><head>
<meta http-equiv="Content-Type" content="text/html; charset=windows-1251">
</head><body><p class="T">РОССИЙСКАЯ ФЕДЕРАЦИЯ</p><p class="T">ФЕДЕРАЛЬНЫЙ ЗАКОН</p>
<p class="T">О вымышленной аренде</p>
<p class="C"><span class="mark">(В редакции Федерального закона от {amended} № 77-ФЗ)</span></p>
<p class="H">Статья 1. Возврат лодки</p>
<p>1. Арендатор обязан вернуть лодку в течение {days} дней.</p>
<p>2. Арендодатель вправе осмотреть лодку у причала.</p>
<p class="H">Статья 1<span class="W9">1</span>. Весла</p>
<p>Весла с надписью &lt;img src=x onerror=alert(1)&gt; выдаются бесплатно.</p>
<p class="H">Статья 2. Залог</p>
<p>Залог вносится до выдачи лодки.</p>
<p class="I">Президент Российской Федерации&nbsp;&nbsp;&nbsp;И.Вымышленный</p>
<p>Москва, Кремль</p><p>15 января 2020 года</p><p>№ {number}</p></body></html>"""


@dataclass
class Version:
    day: str
    html: str
    caption: str = ""
    # Overrides of the fields in the list of editions.
    listed: dict = field(default_factory=dict)
    # What is sent as its text, if not the whole of it.
    sent: str | None = None


@dataclass
class Document:
    versions: list[Version]
    number: str = "901-ФЗ"
    adopted: str = "20200115"
    title: str = "О вымышленной аренде"
    kind: str = "Федеральный закон"
    state: str = "Действует с изменениями"

    @property
    def card(self):
        day = f"{self.adopted[6:]}.{self.adopted[4:6]}.{self.adopted[:4]}"
        requisites = f"{self.kind} от {day} № {self.number}"
        return {
            "dochash": hashlib.sha256(requisites.encode()).hexdigest(),
            "docnames": self.title,
            "docpassing": requisites,
            "docpass0number": self.number,
            "docpass0date": self.adopted,
            "docstate": self.state,
        }


class Replay:
    def __init__(self):
        self.documents: list[Document] = []
        # An endpoint to a function of its right body that gives (status, headers, body).
        self.faults = {}
        # (time, endpoint, parameters)
        self.requests = []
        self.url = ""

    def answer(self, target):
        address = urlsplit(target)
        endpoint, given = address.path.removeprefix("/api/ebpi/"), dict(parse_qsl(address.query))
        self.requests.append((time.monotonic(), endpoint, given))
        replies = {
            "attrsearch/": lambda: self._search(json.loads(given["q"])),
            "redactions/": lambda: self._redactions(json.loads(given["t"])["hash"]),
            "redtext": lambda: self._text(self._versions[int(given["t"])]),
            "getcontent/": lambda: self._contents(self._versions[int(given["rdk"])]),
        }
        body = json.dumps({"error": "", **replies[endpoint]()}, ensure_ascii=False).encode()
        return self.faults.get(endpoint, lambda body: (200, {}, body))(body)

    @property
    def _versions(self):
        return [version for document in self.documents for version in document.versions]

    def _search(self, query):
        asked = {attribute["AttrId"]: attribute for attribute in query}
        found = self.documents
        if 5 in asked:
            found = [d for d in found if d.adopted == asked[5]["DateFrom"]]
        if 6 in asked:
            found = [d for d in found if d.number.startswith(asked[6]["Words"][0])]
        for word in asked.get(7, {}).get("Words", ()):
            found = [d for d in found if word.removeprefix("+") in d.title.lower()]
        start = PAGE_SIZE * (asked[999]["AttrMode"] - 1)
        cards = [document.card for document in found[start : start + PAGE_SIZE]]
        return {"docs": cards, "docscount": len(found)} if found else {}

    def _redactions(self, digest):
        [document] = [d for d in self.documents if d.card["dochash"] == digest]
        past = [version for version in document.versions if version.day <= TODAY]
        rows = [
            {
                "redid": next(n for n, other in enumerate(self._versions) if other is version),
                "reddate": version.day,
                "redcaption": version.caption,
                "redtype": 0,
                "actual": bool(past) and version is past[-1],
                "redcompleted": True,
                "hascontent": True,
            }
            | version.listed
            for version in reversed(document.versions)
        ]
        moment = f"{TODAY[:4]}-{TODAY[4:6]}-{TODAY[6:]}T00:00:00"
        return {"dochash": digest, "serverdate": moment, "redactions": rows or None}

    def _text(self, version):
        return {"redtext": version.html if version.sent is None else version.sent, "error": None}

    def _contents(self, version):
        captions = re.findall(r'<p class="H"[^>]*>(Статья.*?)</p>', version.html, re.DOTALL)
        raised = (
            re.sub(r'<span class="W9"[^>]*>(.*?)</span>', r"<sup>\1</sup>", c) for c in captions
        )
        return {"data": [{"unit": "статья", "caption": caption} for caption in raised]}


@contextmanager
def replaying():
    replay = Replay()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, headers, body = replay.answer(self.path)
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        replay.url = f"http://127.0.0.1:{server.server_port}/api/ebpi/"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield replay
        finally:
            server.shutdown()


def january():
    return Version("20240121", page(), "2. на 21.01.2024 (№ 77-ФЗ от 10.01.2024)")


def march():
    return Version(
        "20250301", page("пяти", "03.02.2025"), "3. на 01.03.2025 (№ 77-ФЗ от 03.02.2025)"
    )


def future():
    return Version(
        "20270301", page("трех", "05.05.2025"), "4. на 01.03.2027 (№ 77-ФЗ от 05.05.2025)"
    )
