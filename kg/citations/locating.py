"""Following an address through one edition's tree."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar

from kg.citations.citation import DIVISIONS, Level, Step
from kg.citations.errors import NoSuchProvisionError, NotInForceError
from kg.citations.groups import group_at
from kg.citations.printing import cited_name
from kg.errors import AmbiguousError
from kg.law.act import Edition
from kg.law.provision import Provision
from kg.law.tree import UnitKind
from kg.russian.spelling import fold, title_stems

T = TypeVar("T")

_NUMBERED = (UnitKind.PART, UnitKind.POINT, UnitKind.SUBPOINT)
_HEADINGS = {
    Level.SECTION: "section",
    Level.SUBSECTION: "subsection",
    Level.CHAPTER: "chapter",
    Level.SUBCHAPTER: "subchapter",
}


def locate(
    steps: Sequence[Step], edition: Edition, tops: Sequence[Provision], within: Provision | None
) -> list[Provision]:
    """`within` is the provision of this edition that the address stands in, if any."""
    head = steps[0]
    if within and head.level.depth >= Level.ARTICLE.depth:
        if head.here and [step.level for step in steps[:2]] == [Level.NOTE, Level.POINT]:
            # «пункт 2 настоящих примечаний»
            return _descend([replace(steps[1], level=Level.NOTE), *steps[2:]], [within.article])
        if head.here:
            return _from_nearest(steps[1:], _scopes(head, within))
        if head.level is not Level.ARTICLE and within.article.kind is UnitKind.ARTICLE:
            return _from_nearest(steps, [within, *reversed(within.ancestors)])
        if head.level.depth > Level.POINT.depth and head.level is not Level.TABLE:
            return _from_nearest(steps, [within, *reversed(within.ancestors)])
    if head.level is Level.ARTICLE and not head.last:
        places = _article_places(edition, tops).get(head.number, ())
        if articles := _in_body([tops[place] for place in places]):
            return _descend(steps[1:], articles)
    return _from_top(steps, edition, tops, within)


@lru_cache(maxsize=256)
def _places(edition: Edition, count: int) -> dict[str, list[int]]:
    return defaultdict(list)


def _article_places(edition: Edition, tops: Sequence[Provision]) -> dict[str, list[int]]:
    """Places, not provisions, so that the cache keeps no text alive. The digest keys it."""
    cached = _places(edition, len(tops))
    if not cached:
        places = defaultdict(list)
        for place, top in enumerate(tops):
            if top.kind is UnitKind.ARTICLE:
                places[top.number].append(place)
        cached.update(places)
    return cached


def _in_body(tops: Sequence[Provision]) -> Sequence[Provision]:
    """Numbering restarts in an annex: the body comes first, and two annexes are ambiguous."""
    body = [top for top in tops if not top.article.divisions.annex]
    if not body and len({top.article.divisions.annex for top in tops}) > 1:
        raise _ambiguous(tops)
    return body or tops


def _from_top(
    steps: Sequence[Step], edition: Edition, tops: Sequence[Provision], within: Provision | None
) -> list[Provision]:
    where, everything = cited_name(edition.act), tops
    outer = within.article.divisions.annex.partition(".")[0] if within else ""
    if within and steps[0].level not in (Level.ANNEX, Level.ARTICLE):
        tops = [top for top in tops if top.divisions.annex == within.article.divisions.annex]
    for place, step in enumerate(steps):
        if step.level is Level.ANNEX:
            tops = _annex(step, everything, outer, within)
            outer = tops[0].divisions.annex if tops else ""
        elif step.level in DIVISIONS:
            tops = _division(step, tops, within)
        else:
            found = _pick(step, [top for top in tops if step.level.names(top.kind)])
            if not found and step.level is Level.POINT:
                # Point 11.1 may stand under point 11.
                points = [top for top in tops if top.kind is UnitKind.POINT]
                found = _pick(step, [u for p in points for u in p.walk() if "." in u.number])
                # «2.3. Осмотры» is a heading, and the points under it are what is meant.
                if not found and step is steps[-1] and not step.last:
                    found = [p for p in points if p.number.startswith(f"{step.number}.")]
                    found = found if found and _is_under(step.number, found[0]) else []
            if not found:
                raise _absent(step, where, edition)
            return _descend(steps[place + 1 :], _in_body(found))
        if not tops:
            raise _absent(step, where, edition)
    return list(tops)


def _is_under(number: str, point: Provision) -> bool:
    headings = point.divisions.section, point.divisions.subsection
    return any(heading.startswith(f"{number}.") for heading in headings)


def _annex(
    step: Step, tops: Sequence[Provision], outer: str, within: Provision | None
) -> list[Provision]:
    """`outer` is the annex whose own annexes come first: «приложение 1 к Правилам» is 1.1."""
    titles = {top.divisions.annex: top.divisions.annex_title for top in tops if top.divisions.annex}
    if step.here:
        # In an annex to the Rules, «настоящих Правил» still means the Rules.
        own = within.article.divisions.annex if within else ""
        called = (n for n in (own, outer) if step.number in title_stems(titles.get(n, ""))[:3])
        chosen = [next(called, own)] if within else []
    elif step.number.isalpha() and len(step.number) > 1:
        named = [n for n, title in titles.items() if step.number in title_stems(title)[:3]]
        chosen = [n for n in named if "." not in n] or named or [n for n in titles if not titles[n]]
    else:
        inner = [n for n in titles if outer and n.partition(".")[0] == outer and "." in n]
        chosen = (
            [n for n in inner if step.number in ("", n.partition(".")[2])]
            or [n for n in titles if step.number in ("", fold(n))]
            or [n for n in titles if not outer and step.number == n.partition(".")[2]]
        )
    return [top for top in tops if top.divisions.annex in chosen]


def _division(step: Step, tops: Sequence[Provision], within: Provision | None) -> list[Provision]:
    def heading(top: Provision) -> str:
        return str(getattr(top.divisions, _HEADINGS[step.level]))

    if step.here:
        return [top for top in tops if within and heading(top) == heading(within.article) != ""]
    headings = list(dict.fromkeys(heading(top) for top in tops if heading(top)))
    chosen = _select(step, headings, _heading_number)
    found = [top for top in tops if heading(top) in chosen]
    # These two are numbered anew in every chapter and section.
    outer = {Level.SUBCHAPTER: "chapter", Level.SUBSECTION: "section"}.get(step.level)
    around = dict.fromkeys(getattr(top.divisions, outer) for top in found) if outer else {}
    if len(around) > 1:
        raise AmbiguousError(f"«{step}» встречается не один раз, укажите где", list(around))
    return found


@lru_cache(maxsize=4096)
def _heading_number(heading: str) -> str:
    group = group_at(fold(heading), 0) or group_at("раздел " + fold(heading), 0)
    return group.values[0].number if group else ""


def _scopes(step: Step, within: Provision) -> list[Provision]:
    """What «настоящего пункта» is. Drafters are loose with the word, so failing that, any level."""
    around = [within, *reversed(within.ancestors)]
    return [unit for unit in around if step.level.names(unit.kind)] or around


def _from_nearest(steps: Sequence[Step], scopes: Sequence[Provision]) -> list[Provision]:
    """«пункт 2» inside a point means its sibling, not an item of its own."""
    level = steps[0].level if steps else None
    outer = [
        scope
        for scope in scopes
        if scope.parent is None or Level(scope.kind).depth < (level.depth if level else 99)
    ]
    *inner, outermost = outer or scopes
    for scope in inner:
        try:
            return _descend(steps, [scope])
        except NoSuchProvisionError:
            continue
    return _descend(steps, [outermost])


def _descend(steps: Sequence[Step], units: Sequence[Provision]) -> list[Provision]:
    found = list(units)
    for step in steps:
        parents, found = found, []

        for parent in parents:
            found += _inside(step, parent)
        if not found:
            first = parents[0]
            raise _announced(step, first) or _absent(step, first.citation, first.edition)
    return found


def _announced(step: Step, parent: Provision) -> NotInForceError | None:
    """«ч. 1.2» may be one that the publisher announces and this edition does not print."""
    added = rf"дополн.* {re.escape(step.number)}(?![\d-]|\.\d)"
    told = next((c.text for c in parent.cautions if c.starts and re.search(added, c.text)), None)
    if not (told and step.number):
        return None
    return NotInForceError(
        f"{parent.citation}: в загруженной редакции этого положения ещё нет. {told}"
    )


def _inside(step: Step, parent: Provision) -> list[Provision]:
    if step.number and not step.last:
        numbered = parent.inside.by_number.get(step.number, ())
        if found := [child for child in numbered if step.level.names(child.kind)]:
            return found
        # An абзац may be counted, 3-5 may be a range, and a unit may be its own first part or note.
        is_plain = step.level is not Level.PARAGRAPH and "-" not in step.number
        is_own = not parent.children or parent.kind is UnitKind.NOTE
        if is_plain and not is_own and step.number not in parent.inside.numbers_below:
            return []
    if step.level is Level.PARAGRAPH:
        return _paragraphs(step, parent)
    if step.level in (Level.NOTE, Level.TABLE) and not step.number:
        return [
            unit for unit in parent.walk() if step.level.names(unit.kind) and unit is not parent
        ]
    if found := _pick(step, [child for child in parent.children if step.level.names(child.kind)]):
        return found
    if parent.kind is UnitKind.NOTE and step.level is Level.POINT and parent.number:
        # «п. 2 примечаний» is the second note.
        return [parent] if parent.number == step.number else []
    if step.level in (Level.NOTE, Level.TABLE, Level.ROW):
        wanted = [u for u in parent.walk() if step.level.names(u.kind) and u is not parent]
        lone = [child for note in wanted if not note.number for child in note.children]
        return _pick(step, wanted) or _pick(step, [u for u in lone if not u.positional])
    if step.level is Level.PART and not parent.children and step.number == "1":
        return [parent]
    return _loosely(step, parent)


def _loosely(step: Step, parent: Provision) -> list[Provision]:
    """People skip a level («п. 2 ст. 81 ТК РФ») or call a пункт a часть. One reading must fit."""
    skipped = [
        u for u in parent.inside.reachable() if step.level.names(u.kind) and u.parent is not parent
    ]
    readings = _by_parent(step, skipped)
    if not readings:
        deeper = [u for c in parent.children if not c.positional for u in c.walk() if u is not c]
        miscalled = [
            u for u in parent.inside.reachable() if u.kind in _NUMBERED and not u.positional
        ]
        if step.level is Level.PART:
            miscalled = [child for child in parent.children if child.kind is UnitKind.POINT]
            miscalled = miscalled or [
                u for u in parent.children if u.positional and u.kind is UnitKind.PARAGRAPH
            ]
        readings = _by_parent(step, [u for u in miscalled if not step.level.names(u.kind)])
        readings += _by_parent(step, [u for u in deeper if step.level.names(u.kind)])
    if len(readings) > 1:
        raise _ambiguous(unit for reading in readings for unit in reading)
    return readings[0] if readings else []


def _by_parent(step: Step, units: Iterable[Provision]) -> list[list[Provision]]:
    families = defaultdict(list)
    for unit in units:
        families[id(unit.parent)].append(unit)
    return [found for family in families.values() if (found := _pick(step, family))]


def _paragraphs(step: Step, parent: Provision) -> list[Provision]:
    """The first абзац is the unit's own text; the others are its counted descendants."""
    lines = [u for u in parent.walk() if u.text or (u is parent and u.repealed) or not u.children]
    own = [child for child in parent.children if child.kind is UnitKind.PARAGRAPH]
    if found := _pick(step, own):
        return found
    if sum(child.kind is UnitKind.PART for child in parent.children) <= 1:
        nested = [u for u in parent.inside.reachable() if u.kind is UnitKind.PARAGRAPH]
        if len(readings := _by_parent(step, nested)) == 1:
            return readings[0]
    places = {id(line): str(place) for place, line in enumerate(lines, 1)}
    return _select(step, lines, lambda line: places[id(line)])


def _pick(step: Step, units: Sequence[Provision]) -> list[Provision]:
    if not step.number:
        return list(units)
    return _select(step, units, lambda unit: fold(unit.number))


def _select(step: Step, items: Sequence[T], number_of: Callable[[T], str]) -> list[T]:
    """All that bear the number, since acts do print one twice; or a range with what is inserted."""
    numbers = [number_of(item) for item in items]
    first, last = step.number, step.last
    if not last:
        if first in numbers:
            return [item for item, number in zip(items, numbers, strict=True) if number == first]
        # With no spaces, 3-5 is a range, but 14.1-1 and 10.2-3 are numbers of their own.
        ends = re.fullmatch(r"(\d+)-(\d+(?:\.\d+)?)|(\d+\.\d+)-(\d+\.\d+)", first)
        if ends is None:
            return []
        first, last = ends[1] or ends[3], ends[2] or ends[4]
    if first not in numbers or last not in numbers or first == last:
        return []
    return list(items[numbers.index(first) : numbers.index(last) + 1])


def _absent(step: Step, where: str, edition: Edition) -> NoSuchProvisionError:
    is_named = step.level is Level.ANNEX and step.number.isalpha() and len(step.number) > 1
    what = "приложение с таким названием" if is_named else step
    return NoSuchProvisionError(
        f"{where} (ред. от {edition.amended:%d.%m.%Y}): нет такого положения — {what}. "
        "Проверьте номер и редакцию."
    )


def _ambiguous(units: Iterable[Provision]) -> AmbiguousError:
    return AmbiguousError(
        "Под ссылку подходит несколько положений, укажите одно", [u.citation for u in units]
    )
