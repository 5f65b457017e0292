"""From a file's paragraphs to its statutes, each with a report."""

import re
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

from ingest.blocks import Block, Role, Source
from ingest.report import ProblemKind, Report
from ingest.structure.accounting import account
from ingest.structure.acts import ActText, split_acts
from ingest.structure.cautions import FORMER_UNIT, place_notes
from ingest.structure.extent import check_is_act, why_excerpt
from ingest.structure.kinds import name_levels
from ingest.structure.markers import Style, marker
from ingest.structure.numbers import follows, is_first, restore_indices
from ingest.structure.outline import read_articles, read_paragraphs, read_preamble
from ingest.structure.title import TitleBlock, read_title
from kg.citations.act_names import make_act, parse_act
from kg.errors import BadInputError
from kg.law.act import Act, ActKind
from kg.law.known_acts import is_known_repealed
from kg.law.tree import Article, Statute, Unit, UnitKind
from kg.russian.dates import dates_in
from kg.russian.sentences import has_predicate

_ACT_EXAMPLE = '--act "Федеральный закон от 27.07.2006 № 152-ФЗ"'
_EDITION_EXAMPLE = "--edition ГГГГ-ММ-ДД"
_PROSE = (ActKind.LETTER, ActKind.COURT_RULING, ActKind.PRACTICE_REVIEW)
_NEED_ISSUER = (ActKind.ORDER, ActKind.RESOLUTION, ActKind.DIRECTIVE, ActKind.LETTER)


@dataclass(frozen=True)
class Stated:
    """What the user says of the file. It overrides the title block."""

    act: str | None = None
    edition: date | None = None
    effective: date | None = None


def build_statutes(source: Source, stated: Stated) -> list[tuple[Statute, Report]]:
    furniture = [block for block in source.blocks if block.role is Role.FURNITURE]
    texts = split_acts([block for block in source.blocks if block.role is not Role.FURNITURE])
    if not texts:
        raise BadInputError("в файле нет текста: проверьте, тот ли это файл")
    check_single(len(texts), stated)
    built: list[tuple[Statute, Report]] = []
    previous: TitleBlock | None = None
    for text in texts:
        title = read_title(text)
        stamps = dict.fromkeys([*source.furniture, *(block.text for block in furniture)])
        report = Report(pages=source.pages, set_aside=list(stamps))
        if title.kind is None and title.code_part and previous:
            title = replace(
                title, kind=previous.kind, title=previous.title, amended=previous.amended
            )
            report.remarks.append("Дата редакции в файле одна на все части кодекса.")
        elif title.kind is None and len(texts) == 1:
            # Pages from the middle of an act still name it in their header.
            header = read_title(ActText([Block(line, displayed=True) for line in source.furniture]))
            title = (
                replace(header, blocks=title.blocks, preamble=title.preamble)
                if header.kind
                else title
            )
        statute = _statute(text, title, stated, report)
        statute.ocr = bool(source.ocr_pages)
        account(text, [] if built else furniture, statute, report)
        built.append((statute, report))
        previous = title
    return built


def check_single(acts: int, stated: Stated) -> None:
    if stated.act and acts > 1:
        raise BadInputError(f"в файле несколько актов ({acts}), а --act называет один: уберите его")


def _statute(text: ActText, title: TitleBlock, stated: Stated, report: Report) -> Statute:
    kind = parse_act(stated.act).kind if stated.act else title.kind
    is_prose = kind in _PROSE
    if is_prose and not _has_points(text, is_review=kind is ActKind.PRACTICE_REVIEW):
        if title.kind is None:
            title.blocks, title.preamble = [], text.front
        title.preamble, text = title.preamble + text.body, replace(text, body=[])
    articles, last_notes = read_articles(text, report, is_prose=is_prose)
    is_named = is_prose or (title.kind and title.number)
    if (
        is_named
        and all(article.divisions.annex for article in articles)
        and (is_prose or not articles)
    ):
        # A letter, or a short decree, has no numbered points.
        articles, title.preamble = read_paragraphs(title.preamble) + articles, []
    if not articles:
        raise BadInputError(
            "текст не похож на нормативный акт, в нём нет ни статей, ни нумерованных пунктов: "
            "проверьте, тот ли это файл"
        )
    if title.kind is None and not is_first(articles[0].number):
        # With no title above it, this is the tail of an article that the excerpt has cut.
        title.blocks, title.preamble = title.blocks + [b for b in title.preamble if b.is_note], []
    _mend_numbers(articles, report)
    act = _act(title, stated, articles[0].number, report)
    check_is_act(text, title, act, articles)
    notes = [block.text for block in title.blocks if block.is_note] + last_notes
    statute = Statute(act, date.min, articles, repealed=title.repeal.is_marked, notes=notes)
    statute.repealed_from, statute.repealed_by = title.repeal.since, title.repeal.by
    if not statute.repealed and is_known_repealed(act):
        # The official portal prints some codes as adopted, with no word of their repeal.
        statute.repealed = True
        report.add(
            ProblemKind.REQUISITES,
            "пометки об утрате силы в файле нет, но акт есть в перечне утративших силу кодексов: "
            "если он действует, уберите из реквизитов Markdown строку «repealed: true»",
        )
    statute.preamble = read_preamble(title.preamble)
    if cause := why_excerpt(statute, text, title):
        statute.excerpt = True
        report.remarks.append(f"Это выдержка: {cause}.")
    statute.amended = _edition(statute, title, stated, report)
    statute.effective = _effective(statute.amended, title, stated, report)
    if not name_levels(articles, act):
        report.remarks.append(
            "Акт не ссылается на свои части или пункты: они названы по обычаю его времени."
        )
    place_notes(statute)
    report.set_aside += [block.text for block in title.blocks if _is_title_matter(block)]
    report.set_aside += [block.text for block in (*text.contents, *text.signature)]
    return statute


def _act(title: TitleBlock, stated: Stated, first_article: str, report: Report) -> Act:
    if stated.act:
        act = parse_act(stated.act, first_article=first_article)
        report.remarks.append(f"Акт указан в --act: {act.name}.")
        if title.number and act.number and title.number != act.number:
            report.add(ProblemKind.REQUISITES, f"в самом файле стоит номер {title.number}")
        return act
    kind = title.kind or (ActKind.FEDERAL_LAW if title.number.endswith("-ФЗ") else None)
    if kind is None or not (title.number or title.title):
        wanted = _ACT_EXAMPLE + ("" if stated.edition else f" и дату редакции {_EDITION_EXAMPLE}")
        raise BadInputError(
            f"в файле нет названия акта: если это нормативный акт, укажите {wanted}"
        )
    act = make_act(
        kind,
        title.adopted,
        title.number,
        title.title,
        issuer=title.issuer,
        head=title.head,
        first_article=first_article,
    )
    if kind in _NEED_ISSUER and not act.issuer:
        report.add(ProblemKind.REQUISITES, "в файле не назван издавший орган: укажите его в --act")
    if act.adopted is None:
        report.add(ProblemKind.REQUISITES, "в файле нет даты принятия акта: укажите её в --act")
    return act


def _edition(statute: Statute, title: TitleBlock, stated: Stated, report: Report) -> date:
    if stated.edition and statute.act.adopted and stated.edition < statute.act.adopted:
        raise BadInputError(
            f"акт принят {statute.act.adopted:%d.%m.%Y}, а --edition раньше: исправьте дату"
        )
    if stated.edition:
        report.remarks.append(f"Редакция указана в --edition: {stated.edition:%d.%m.%Y}.")
        if title.amended and title.amended != stated.edition:
            report.add(ProblemKind.REQUISITES, f"в самом файле ред. от {title.amended:%d.%m.%Y}")
        return stated.edition
    if title.amended:
        return title.amended
    amendments = _amendment_dates(statute)
    # An excerpt's own amendments say nothing of the rest of the act.
    if amendments and title.kind is not None:
        message = "дата редакции не указана и взята из последней пометки об изменении"
        report.add(ProblemKind.REQUISITES, f"{message}; уточнить: {_EDITION_EXAMPLE}")
        return max(amendments)
    is_whole = title.kind is not None or statute.articles[0].kind is not UnitKind.ARTICLE
    if statute.act.adopted and statute.act.kind in _PROSE:
        return statute.act.adopted
    if statute.act.adopted and not amendments and is_whole:
        message = (
            "пометок об изменениях в файле нет, редакция принята за первоначальную; "
            f"если это не так, укажите {_EDITION_EXAMPLE}"
        )
        report.add(ProblemKind.REQUISITES, message)
        return statute.act.adopted
    if title.kind and statute.act.adopted is None and statute.act.number:
        example = statute.act.name.replace("№", "от ДД.ММ.ГГГГ №")
        example += "" if "№" in example else " от ДД.ММ.ГГГГ"
        raise BadInputError(f'в файле нет даты принятия акта: укажите --act "{example}"')
    raise BadInputError(f"в файле нет даты редакции: укажите {_EDITION_EXAMPLE}")


def _effective(amended: date, title: TitleBlock, stated: Stated, report: Report) -> date | None:
    # An earlier day is that of an earlier amendment: this text did not exist then.
    own = title.effective if title.effective and title.effective > amended else None
    if own and stated.effective not in (None, own):
        report.add(ProblemKind.REQUISITES, f"по самому файлу текст действует с {own:%d.%m.%Y}")
    elif own:
        report.remarks.append(f"По файлу текст действует с {own:%d.%m.%Y}.")
    return stated.effective or own


def _amendment_dates(statute: Statute) -> list[date]:
    """Of the amending acts that the history names, not of when their changes took effect."""
    days = []
    for unit in (unit for article in statute.articles for unit in article.walk()):
        for note in unit.notes:
            is_history = note.startswith("(") or unit.repealed or "предыдущ" in note
            if is_history and "будущ" not in note and "КС РФ" not in note and "Суда" not in note:
                days += [day for piece in note.split("от ")[1:] for day in dates_in(piece[:22])]
    return days


def _mend_numbers(units: list[Article] | list[Unit], report: Report) -> None:
    # A repealed number may be given again; the id belongs to the provision in force.
    for place in reversed(range(1, len(units))):
        gone, unit = units[place - 1], units[place]
        if (
            gone.repealed
            and not gone.children
            and (gone.kind, gone.number) == (unit.kind, unit.number)
        ):
            unit.notes[:0] = [FORMER_UNIT + note for note in gone.notes]
            del units[place - 1]
    numbered = [unit for unit in units if not unit.positional and unit.number]
    for unit, number in zip(numbered, restore_indices([u.number for u in numbered]), strict=True):
        if number != unit.number:
            message = (
                f"{unit.kind} {unit.number}: по месту в нумерации это {number}, номер исправлен"
            )
            report.add(ProblemKind.NUMBERING, message, unit.page)
            unit.number = number
    for unit in units:
        _mend_numbers(unit.children, report)


def _has_points(text: ActText, *, is_review: bool) -> bool:
    """Whether numbered points divide a letter or a ruling, and are not just a list inside it."""
    marked = ((place, marker(block.text)) for place, block in enumerate(text.body) if block.is_text)
    points = [(n, found.numbers[0]) for n, found in marked if found and found.style is Style.DOT]
    if not points or is_review:
        return bool(points)
    span = text.body[points[0][0] : points[-1][0] + 1]
    in_order = all(follows(a, b) for (_, a), (_, b) in pairwise(points))
    return in_order and 2 * _size(span) >= _size(text.front + text.body)


def _size(blocks: list[Block]) -> int:
    return sum(len(block.text) for block in blocks if block.is_text)


def _is_title_matter(block: Block) -> bool:
    """A sentence above the title is not: `account` reports it."""
    text = block.text
    is_long = len(text) > 120 or bool(marker(text))
    is_prose = text.endswith((".", ";", ":")) and is_long and text[0] != "("
    return block.is_text and not (is_prose and has_predicate(re.sub(r"[\"«(].*[\"»)]", "", text)))
