"""Finding every place, for the route, the command and MCP."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from pydantic import BaseModel

from api.schemas import ProvisionOut
from kg.citations.printing import described
from kg.law.act import ActKind
from kg.law.provision import Provision, edition_key_of
from kg.russian.matching import Pattern
from kg.store.library import Library
from kg.store.occurrences import occurrences
from steering.opinion.blocks import Block, Style

MAX_LIMIT = 500
MOST_EXPORTED = 5000
_MOST_HEADINGS = 20


class Highlight(BaseModel):
    """`text[start:end]`, counted in code points."""

    start: int
    end: int
    text: str


class Place(ProvisionOut):
    highlights: list[Highlight]


class ActCount(BaseModel):
    # The edition's key, which `act` takes too.
    key: str
    act: str
    edition: date
    total: int


class Found(BaseModel):
    total: int
    offset: int
    hits: list[Place]
    # Of all the hits, not only this page's.
    acts: list[ActCount]
    # Articles whose titles match. They are not counted in `total`.
    headings: list[ProvisionOut]
    headings_total: int


@dataclass(frozen=True)
class Sought:
    query: str
    acts: Sequence[str] = ()
    kinds: Sequence[ActKind] = ()
    as_of: date | None = None


def find(library: Library, sought: Sought, offset: int, limit: int) -> Found:
    pattern, day = Pattern.read(sought.query), sought.as_of
    shelf = library.shelf(day, sought.acts).of_kinds(sought.kinds)
    found = occurrences(pattern, shelf)

    def place(provision: Provision) -> Place:
        text = provision.text
        marks = [Highlight(start=a, end=b, text=text[a:b]) for a, b in pattern.stretches(text)]
        return Place.of(provision, day, highlights=marks)

    counts = Counter(shelf.by_key[edition_key_of(key)] for key in found.in_texts)
    headings = shelf.provisions(found.in_headings[:_MOST_HEADINGS]).values()
    return Found(
        total=len(found.in_texts),
        offset=offset,
        hits=list(map(place, shelf.provisions(found.in_texts[offset : offset + limit]).values())),
        acts=[
            ActCount(key=e.key, act=described(e.act), edition=e.amended, total=total)
            for e, total in counts.items()
        ],
        headings=[ProvisionOut.of(article, day) for article in headings],
        headings_total=len(found.in_headings),
    )


def found_blocks(query: str, found: Found) -> Iterator[Block]:
    yield Block(Style.HEADING, f"Найдено положений: {found.total}. Запрос: {query}")
    if found.total > len(found.hits):
        shown = f"с {found.offset + 1} по {found.offset + len(found.hits)}"
        yield Block(Style.WARNING, f"показаны {shown}." if found.hits else "дальше ничего нет.")
    for hit in found.hits:
        yield Block(Style.LABEL, f"{hit.citation} (ред. от {hit.edition:%d.%m.%Y})")
        yield Block(Style.QUOTE, f"{hit.lead_in} {hit.text}")
        yield from (Block(Style.WARNING, warning) for warning in hit.warnings)
    if found.headings:
        yield Block(Style.HEADING, f"Заголовки статей: {found.headings_total}")
        yield from (Block(Style.ITEM, f"{each.citation}. {each.title}") for each in found.headings)


def found_rows(found: Found) -> list[Sequence[object]]:
    return [
        ("Норма", "Акт", "Редакция от", "Заголовок статьи", "Текст", "Предупреждения"),
        *(
            (
                hit.citation,
                hit.act,
                f"{hit.edition:%d.%m.%Y}",
                hit.title,
                f"{hit.lead_in} {hit.text}".strip(),
                " ".join(hit.warnings),
            )
            for hit in found.hits
        ),
    ]
