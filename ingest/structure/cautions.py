"""Notes, moved to the provision that they name; those that a lawyer must see become cautions."""

import re
from datetime import date

from ingest.blocks import Block, Role
from ingest.structure.addresses import Numbered, by_number, follow, subjects_of
from ingest.structure.headings import REPEALED_DIVISION
from ingest.structure.repeal import ANNOUNCED, read_repeal
from kg.citations.citation import DIVISIONS, Level
from kg.law.force import NOT_YET
from kg.law.tree import Article, Caution, CautionKind, Statute, Unit, UnitKind
from kg.russian.dates import DATE, dates_in

_COURT = re.compile(
    r"(?:Постановлени|Определени)\w{1,3} (?:КС РФ|Конституционного Суда)"
    r"|Конституционным Судом .{0,2000}призна"
    r"|(?:соответствующ|противоречащ)\w{1,3} Конституции|конституционно-правово\w{1,3} смысл",
    re.IGNORECASE,
)
_SUSPENSION = re.compile(
    r"(?<!быть )приостановлен[аоы]?\b"
    r"|[Дд]ействие (?:настоящ|данн|положени|ст|ч|п|абз|гл)\S{0,40} .{0,2000}приостан"
    r"|не (?:применя[ею]тся|действу[ею]т) (?:до|по|с|в период с) \d"
    rf"|^(?:До|По|С {DATE}(?: г\.| года)? (?:до|по)) \d.* не применя[ею]тся"
)
_ANNOUNCED = re.compile(
    r"вносятся изменени|излага[ею]тся в новой|дополня[ею]тся|утрачива[ею]т силу|утратит силу"
    r"|призна[ею]тся утративш|буд[еу]т (?:внесен|дополнен|изложен|изменен|признан)"
)
_FROM = re.compile(rf"\b(?:[Сс]о?|в силу) ({DATE})")
# No provision that is loaded changes.
_NEW_ARTICLE = re.compile(r"(?:дополня[ею]тся|дополнен[аоы]?) (?:ст\.|стать|гл|разд|§|параграф)")
FORMER_UNIT = "Прежнее положение с этим номером: "
_LISTS = ("(", "Документ с изменениями", "В документе учтен")


def caution_in(note: str, amended: date) -> Caution | None:
    starts = next(iter(dates_in(" ".join(_FROM.findall(note)))), None)
    if "будущую редакцию" in note or (starts and _ANNOUNCED.search(note)):
        return Caution(CautionKind.CHANGE, note, starts)
    if _COURT.search(note):
        return Caution(CautionKind.COURT_RULING, note)
    if _SUSPENSION.search(note):
        return Caution(CautionKind.SUSPENSION, note)
    # The text is already the new one, so it is not stale once that day has passed.
    if any(day > amended for day in dates_in(" ".join(NOT_YET.findall(note)))):
        return Caution(CautionKind.CHANGE, note)
    return None


def place_notes(statute: Statute) -> None:
    standing = [
        (place, unit, unit.notes)
        for place, article in enumerate(statute.articles)
        for unit in article.walk()
    ]
    for _, unit, _ in standing:
        unit.notes = []
    index = by_number(statute.articles)
    _place_act_notes(statute, index)
    for place, unit, notes in standing:
        for note in notes:
            _place(note, unit, place, statute, index)
    _drop_summaries(statute)


def _drop_summaries(statute: Statute) -> None:
    """«В документ вносятся изменения» adds nothing where the changed provisions are marked."""
    units = (unit for article in statute.articles for unit in article.walk())
    marked = {caution.starts for unit in units for caution in unit.cautions if caution.starts}
    statute.notes += [c.text for c in statute.cautions if c.starts in marked]
    statute.cautions = [c for c in statute.cautions if c.starts not in marked]


def label_typed_notes(statute: Statute) -> None:
    """A note typed in Markdown warns as it would in a publisher's file, with or without a label."""
    for unit in (unit for article in statute.articles for unit in article.walk()):
        for note in list(unit.notes):
            is_history = unit.repealed or note.startswith((REPEALED_DIVISION, FORMER_UNIT))
            caution = None if is_history else caution_in(note, statute.amended)
            if caution and not _NEW_ARTICLE.search(note):
                unit.notes.remove(note)
                _add(caution, unit)
    repeal = read_repeal([Block(note, role=Role.NOTE_ON_NEXT) for note in statute.notes])
    statute.repealed = statute.repealed or repeal.is_marked
    statute.repealed_from = statute.repealed_from or repeal.since
    statute.repealed_by = statute.repealed_by or repeal.by
    _place_act_notes(statute, by_number(statute.articles))
    _drop_summaries(statute)


def _place(note: str, unit: Unit, place: int, statute: Statute, index: Numbered) -> None:
    is_repeal = note.startswith(REPEALED_DIVISION) or (unit.repealed and "силу" in note[:40])
    caution = None if is_repeal else caution_in(note, statute.amended)
    if caution is None:
        is_comment = not (is_repeal or unit.repealed or note.startswith("("))
        (_subject(note, unit, place, statute) if is_comment else unit).notes.append(note)
    elif caution.kind is CautionKind.CHANGE and _NEW_ARTICLE.search(note):
        statute.notes.append(note)
    else:
        for target in _targets(note, unit, statute.articles[place], statute, index):
            _add(caution, target)


def _place_act_notes(statute: Statute, index: Numbered) -> None:
    notes, statute.notes = statute.notes, []
    for note in notes:
        # The list of amending acts names court rulings too, but no provision.
        caution = None if note.startswith(_LISTS) else caution_in(note, statute.amended)
        is_dated_repeal = statute.repealed_from and ANNOUNCED.search(note)
        if caution is None or is_dated_repeal or _NEW_ARTICLE.search(note):
            statute.notes.append(note)
            continue
        named = [
            unit
            for steps in subjects_of(note, statute.act)
            for unit in follow(steps, None, statute.articles, index)
        ]
        for unit in named:
            _add(caution, unit)
        if not named and caution.kind is CautionKind.COURT_RULING:
            statute.notes.append(note)
        elif not named:
            statute.cautions.append(caution)


def _subject(note: str, unit: Unit, place: int, statute: Statute) -> Unit:
    """A plain comment may cite any article, so only a neighbour is taken for its subject."""
    subjects = subjects_of(note, statute.act)
    if not subjects or subjects[0][0].level is not Level.ARTICLE:
        return unit
    nearby = statute.articles[max(place - 1, 0) : place + 1]
    return next(iter(follow(subjects[0], nearby[-1], nearby)), unit)


def _targets(
    note: str, unit: Unit, article: Article, statute: Statute, index: Numbered
) -> list[Unit]:
    targets: list[Unit] = []
    for steps in subjects_of(note, statute.act):
        first = steps[0]
        is_whole = first.level in DIVISIONS or first.level.value in (UnitKind.ARTICLE, article.kind)
        # «Пункт 3 изменен» does not say of which part: it is the one that the note stands by.
        if not is_whole and len(steps) == 1 and first.number == unit.number:
            targets.append(unit)
        else:
            found = follow(steps, article, statute.articles, index)
            targets += [target for target in found if is_whole or target is not article]
    return targets or [unit]


def _add(caution: Caution, unit: Unit) -> None:
    # Repeats stand close together, and a search of all would be quadratic.
    if caution not in unit.cautions[-100:]:
        unit.cautions.append(caution)
