"""A citable unit of one edition, linked to the rest of its article."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from kg.law.act import Edition
from kg.law.children import Children
from kg.law.force import Lapse, LapseKind, Reach, lapses_by, not_yet
from kg.law.tree import Caution, Divisions, UnitKind
from kg.russian.dates import DATE, dates_in

_REPEALED_FROM = re.compile(rf"(?i)утратил[аои]? силу со? ({DATE})")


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
    # The limits that the act's own words set. Derived from the text, never stored.
    terms: tuple[Lapse, ...] = field(default=(), repr=False)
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

    @cached_property
    def inside(self) -> Children["Provision"]:
        """Ask only once its children are all in place."""
        return Children(self.children)

    @property
    def article(self) -> "Provision":
        return self.parent.article if self.parent else self

    @property
    def ancestors(self) -> list["Provision"]:
        """From the article down to the parent."""
        return [*self.parent.ancestors, self.parent] if self.parent else []

    @property
    def is_gone(self) -> bool:
        """Repealed itself, or with a unit above it."""
        return any(each.repealed for each in (*self.ancestors, self))

    @property
    def neighbours(self) -> list["Provision"]:
        """The siblings just before and just after."""
        siblings = self.parent.children if self.parent else [self]
        place = self.parent.inside.places[self] if self.parent else 0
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
        opener = self.parent.inside.opener_before(self) or self.parent
        return (
            [*opener.lead_ins, opener]
            if opener is self.parent
            else [*self.parent.lead_ins, self.parent, opener]
        )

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

    def lapse(self, on: date | None = None) -> Lapse | None:
        """Why its own words are not the law on a day, today by default. None if they are.

        What befalls an article befalls its parts, and what befalls a lead-in, its items.
        """
        day = on or date.today()
        lapses = [*self._lapses_by_text(day), *(lapse for _, lapse in self._noted(day))]
        return min(lapses, key=lambda lapse: list(LapseKind).index(lapse.kind), default=None)

    def extension(self, on: date | None = None) -> Lapse | None:
        """It has gained a part or an item by that day, which the loaded text lacks."""
        lapses = (lapse for c in self.cautions for lapse in _covering(c, on or date.today()))
        return next((lapse for lapse in lapses if lapse.kind is LapseKind.EXTENDED), None)

    def warnings(self, on: date | None = None) -> list[str]:
        """What a lawyer must know before relying on this text on a day, today by default.

        A note on an article binds its parts, and citing an article cites its parts.
        """
        day, edition, inside = on or date.today(), self.edition, list(self.walk())
        binding = {c for p in inside for c in p.cautions} | {c for c, _ in self._noted(day)}
        cautions = (c for p in (*self.ancestors, *self.lead_ins, *inside) for c in p.cautions)
        warnings = [_worded(caution, day, caution in binding) for caution in cautions]
        warnings += [lapse.reason for lapse in self._lapses_by_text(day)]
        warnings += [term.reason for p in inside for term in p.terms if term.covers(day)]
        if edition.repeal_day and not edition.is_repealed(day):
            warnings.append(f"Акт утрачивает силу с {edition.repeal_day:%d.%m.%Y}.")
        elif edition.repealed and not edition.is_repealed(day):
            warnings.append(f"Акт отменён позднее: актом от {edition.repealed_by:%d.%m.%Y}.")
        if edition.excerpt:
            warnings.append(
                f"В редакции от {edition.amended:%d.%m.%Y} загружена только часть акта "
                f"(выдержка: {edition.excerpt_words})."
            )
        if edition.ocr:
            warnings.append("Текст распознан с изображения (OCR): сверьте его с оригиналом.")
        return list(dict.fromkeys(warnings))

    @cached_property
    def _has_cautions(self) -> bool:
        return any(provision.cautions for provision in self.walk())

    def _noted(self, day: date) -> Iterator[tuple[Caution, Lapse]]:
        """The publisher's notes that put its own words out of force."""
        if not self.article._has_cautions:
            return
        sentence = (*self.lead_ins, self)
        for above in (*self.ancestors, *sentence):
            for caution in above.cautions:
                for lapse in _covering(caution, day):
                    reaches = lapse.reach is Reach.WHOLE or above in sentence
                    if reaches and lapse.kind is not LapseKind.EXTENDED:
                        yield caution, lapse

    def _lapses_by_text(self, day: date) -> Iterator[Lapse]:
        edition, line = self.edition, (*self.ancestors, self)
        if gone := next((p for p in line if p.repealed), None):
            days = dates_in(" ".join(_REPEALED_FROM.findall(" ".join(gone.notes))))
            since = f" с {days[0]:%d.%m.%Y}" if days else ""
            lost = "; прежнего текста в этой редакции нет" if days and day < days[0] else ""
            yield Lapse(LapseKind.REPEALED, f"Положение утратило силу{since}{lost}.")
        if edition.is_repealed(day):
            yield Lapse(LapseKind.REPEALED, f"Акт {edition.repeal_words}.")
        yield from (term for term in self.terms if term.covers(day))
        if day < edition.applies_from:
            yield not_yet(edition.applies_from, "Эта редакция")


def _covering(caution: Caution, day: date) -> Iterator[Lapse]:
    return (lapse for lapse in lapses_by(caution) if lapse.covers(day))


def _worded(caution: Caution, day: date, binds: bool) -> str:
    lapse = next(_covering(caution, day), None)
    return f"{lapse.reason} {caution.text}" if lapse and binds else caution.text


def key_in(edition: Edition, provision_id: str) -> str:
    """The key that a provision of this act has in the given edition."""
    return edition.key + provision_id.removeprefix(edition.act.id)


def edition_key_of(key: str) -> str:
    return key.partition("/")[0]
