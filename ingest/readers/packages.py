"""DOCX and ODT are archives of XML."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from lxml import etree

from ingest.readers.limits import MAX_UNPACKED_BYTES
from kg.errors import BadInputError

Element = etree._Element
_POINTS = {"pt": 1, "px": 0.75, "pc": 12, "in": 72, "cm": 28.35, "mm": 2.835, "em": 12, "%": 0.12}
_LENGTH = re.compile(r"([-+]?\d*\.?\d+)([a-z%]*)")


@contextmanager
def opened(data: bytes, name: str) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # zipfile never unpacks more than the stated size.
            sizes = [entry.file_size for entry in archive.infolist() if ".xml" in entry.filename]
            if max(sizes, default=0) > MAX_UNPACKED_BYTES or sum(sizes) > 3 * MAX_UNPACKED_BYTES:
                raise BadInputError(
                    f"{name} после распаковки больше предела в {MAX_UNPACKED_BYTES >> 20} МБ: "
                    "разделите его на части"
                )
            yield archive
    except (
        zipfile.BadZipFile,
        zlib.error,
        etree.XMLSyntaxError,
        EOFError,
        KeyError,
        RuntimeError,
        ValueError,
    ) as error:
        if getattr(error, "code", None) == etree.ErrorTypes.ERR_NO_MEMORY:
            raise MemoryError from error
        raise BadInputError(
            f"{name} повреждён или оборван: скачайте его заново или пересохраните"
        ) from error


def tree(xml: bytes) -> Element:
    return etree.fromstring(xml or b"<absent/>", etree.XMLParser(resolve_entities=False))


def children(xml: bytes, body: str, paragraph: str) -> Iterator[Element]:
    """The body's elements, each forgotten once it is read: a tree takes 30 times its XML."""
    parser = etree.iterparse(io.BytesIO(xml), tag=(body, paragraph), resolve_entities=False)
    for _, element in parser:
        parent = element.getparent()
        if element.tag == body:
            yield from element
        elif parent.tag == body:
            # The parser still holds the newest element.
            while (first := parent[0]) is not element:
                yield first
                del parent[0]
        elif _is_empty(before := element.getprevious(), paragraph):
            parent.remove(before)


def points(length: str, unit: float = 1) -> float:
    """A length as XML or CSS writes it. `unit` is what a bare number counts, in points."""
    found = _LENGTH.match(length)
    return float(found[1]) * _POINTS.get(found[2], unit) if found else 0


def _is_empty(element: Element | None, tag: str) -> bool:
    return element is not None and element.tag == tag and not len(element) and not element.text
