"""A citable unit of one edition, linked to the rest of its article."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from kg.act import Edition
from kg.tree import Caution, CautionKind, Divisions, UnitKind


@dataclass(eq=False)
class Provision:
    edition: Edition = field(repr=False)
    # The same in every edition and file format: fz-2006-07-27-152/st21/3.1/1.
    id: str
    kind: UnitKind
    number: str
    text: str
    # Place in the edition's reading order.
    order: int
    citation: str = ""
    positional: bool = False
    repealed: bool = False
    page: int | None = None
    # An article's own; read them through `article` from below.
    title: str = ""
    divisions: Divisions = field(default_factory=Divisions, repr=False)
    notes: tuple[str, ...] = ()
    cautions: tuple[Caution, ...] = ()
    parent: "Provision | None" = field(default=None, repr=False)
    children: list["Provision"] = field(default_factory=list, repr=False)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Provision) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    @cached_property
    def key(self) -> str:
        """Names the node: one provision in one edition."""
        return key_in(self.edition, self.id)

    @property
    def article(self) -> "Provision":
        return self.parent.article if self.parent else self

    @property
    def ancestors(self) -> list["Provision"]:
        """From the article down to the parent."""
        return [*self.parent.ancestors, self.parent] if self.parent else []

    @property
    def neighbours(self) -> list["Provision"]:
        """The siblings just before and just after."""
        siblings = self.parent.children if self.parent else [self]
        place = siblings.index(self)
        return siblings[max(place - 1, 0) : place] + siblings[place + 1 : place + 2]

    @property
    def lead_ins(self) -> list["Provision"]:
        """The provisions whose sentence this one continues, outermost first."""
        if self.parent is None:
            return []
        is_item = self.kind is UnitKind.ROW or not self.positional or self.text[:1].islower()
        if not self.parent.text or not is_item:
            return self.parent.lead_ins
        # «Оператор обязан:» may be a later абзац of the parent, just before the list.
        before = self.parent.children[: self.parent.children.index(self)]
        opener = next((s for s in reversed(before) if self._opened_by(s)), self.parent)
        return (
            [*opener.lead_ins, opener]
            if opener is self.parent
            else [*self.parent.lead_ins, self.parent, opener]
        )

    def _opened_by(self, sibling: "Provision") -> bool:
        return sibling.positional and not sibling.children and sibling.text.endswith(":")

    @property
    def full_text(self) -> str:
        """Its own words and then its children's, a line each, under their printed numbers."""
        lines = [
            self.text,
            *(f"{child.marker} {child.full_text}".strip() for child in self.children),
        ]
        return "\n".join(line for line in lines if line)

    @property
    def marker(self) -> str:
        """The number as it would stand before the text; empty for a counted unit."""
        if self.kind is UnitKind.NOTE:
            return f"Примечание {self.number}".strip() + "."
        if self.positional or not self.number:
            return ""
        is_first_level = self.parent is None or self.parent.kind in (
            UnitKind.ARTICLE,
            UnitKind.NOTE,
        )
        is_item = self.number[0].isalpha() or not is_first_level or self.text[:1].islower()
        return self.number + (")" if is_item else ".")

    def walk(self) -> Iterator["Provision"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def warnings(self, on: date | None = None) -> list[str]:
        """What a lawyer must know before relying on this text on a day, today by default.

        A note on an article binds its parts, and citing an article cites its parts.
        """
        day = on or date.today()
        cautions = dict.fromkeys(c for p in (*self.ancestors, *self.walk()) for c in p.cautions)
        warnings = [_worded(caution, day) for caution in cautions]
        if any(p.repealed for p in (*self.ancestors, self)):
            warnings.append("Положение утратило силу.")
        if self.edition.repealed:
            warnings.append("Акт утратил силу.")
        if self.edition.ocr:
            warnings.append("Текст распознан с изображения (OCR): сверьте его с оригиналом.")
        return warnings


def _worded(caution: Caution, day: date) -> str:
    if caution.kind is CautionKind.CHANGE and caution.starts and caution.starts <= day:
        return (
            f"Загруженный текст устарел: изменение действует с {caution.starts:%d.%m.%Y}. "
            f"{caution.text}"
        )
    return caution.text


def key_in(edition: Edition, provision_id: str) -> str:
    """The key that a provision of this act has in the given edition."""
    return edition.key + provision_id.removeprefix(edition.act.id)


def edition_key_of(key: str) -> str:
    return key.partition("/")[0]
