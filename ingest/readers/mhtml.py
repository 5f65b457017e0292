"""MHTML: a page with its styles in one file. The official portal's «RTF» is one."""

import email
import re

from ingest.blocks import Source
from ingest.readers.format import Format, cut_short
from ingest.readers.html import is_closed, read_page
from ingest.readers.text import decode
from kg.errors import BadInputError
from kg.progress import Progress

_HEADERS = re.compile(rb"(?:(?:[\w-]+:|[ \t]).*\n){0,20}?(?i:MIME-Version:|Content-Type: *multi)")


def _read(data: bytes, progress: Progress) -> Source:
    message = email.message_from_bytes(_trimmed(data))
    parts = [
        (part.get_content_type(), content)
        for part in message.walk()
        if isinstance(content := part.get_payload(decode=True), bytes) and content
    ]
    # The others are frames round the text, or Word's headers and footers.
    page = max((content for kind, content in parts if kind == "text/html"), key=len, default=None)
    if page is None:
        raise BadInputError("в файле MHTML нет страницы с текстом: скачайте его заново")
    if (message.defects or not message.is_multipart()) and not is_closed(decode(page)):
        raise cut_short("у архива MHTML нет конца")
    return read_page(page, [decode(content) for kind, content in parts if kind == "text/css"])


def _trimmed(data: bytes) -> bytes:
    """Quoted-printable counts no space at the end of a line."""
    lines = data.removeprefix(b"\xef\xbb\xbf").lstrip().splitlines()
    return b"\n".join(line.rstrip() for line in lines)


FORMAT = Format((".mht", ".mhtml"), _read, lambda data: _HEADERS.match(_trimmed(data[:4000])))
