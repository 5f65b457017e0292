"""From a file's paragraphs to its statutes, each with a report."""

from dataclasses import dataclass, replace
from datetime import date

from ingest.blocks import Block, Role, Source
from ingest.report import ProblemKind, Report, excerpt
from ingest.structure.acts import ActText, split_acts
from ingest.structure.cautions import FORMER_UNIT, place_notes
from ingest.structure.kinds import name_levels
from ingest.structure.numbers import restore_indices
from ingest.structure.outline import read_articles, read_paragraphs, read_preamble
from ingest.structure.title import TitleBlock, read_title
from kg.citations.act_names import make_act, parse_act
from kg.errors import BadInputError
from kg.law.act import Act, ActKind
from kg.law.known_acts import is_known_repealed
from kg.law.tree import Article, Statute, Unit, UnitKind
from kg.russian.dates import dates_in

_ACT_EXAMPLE = '--act "Федеральный закон от 27.07.2006 № 152-ФЗ"'
_EDITION_EXAMPLE = "--edition ГГГГ-ММ-ДД"


@dataclass(frozen=True)
class Stated:
    """What the user says of the file. It overrides the title block."""

    act: str | None = None
    edition: date | None = None
    effective: date | None = None


def build_statutes(source: Source, stated: Stated) -> list[tuple[Statute, Report]]:
    furniture = [block.text for block in source.blocks if block.role is Role.FURNITURE]
    texts = split_acts([block for block in source.blocks if block.role is not Role.FURNITURE])
    if not texts:
        raise BadInputError("в файле нет текста: проверьте, тот ли это файл")
    check_single(len(texts), stated)
    built = []
    previous: TitleBlock | None = None
    for text in texts:
        title = read_title(text)
        report = Report(
            pages=source.pages, set_aside=list(dict.fromkeys(source.furniture + furniture))
        )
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
        built.append((statute, report))
        previous = title
    return built


def check_single(acts: int, stated: Stated) -> None:
    if stated.act and acts > 1:
        raise BadInputError(f"в файле несколько актов ({acts}), а --act называет один: уберите его")


def _statute(text: ActText, title: TitleBlock, stated: Stated, report: Report) -> Statute:
    articles, last_notes = read_articles(text, report)
    if not articles and title.kind and title.number:
        # A short decree has no numbered points.
        articles, title.preamble = read_paragraphs(title.preamble), []
    if title.kind is None:
        # With no title above it, this is the tail of an article that the excerpt has cut.
        for block in filter(lambda block: block.is_text, title.preamble):
            report.add(
                ProblemKind.UNPLACED,
                f"до первого заголовка, не загружено: {excerpt(block.text)}",
                block.page,
            )
        title.preamble = []
    if not articles:
        raise BadInputError(
            "текст не похож на нормативный акт, в нём нет ни статей, ни нумерованных пунктов: "
            "проверьте, тот ли это файл"
        )
    _mend_numbers(articles, report)
    act = _act(title, stated, articles[0].number, report)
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
    statute.amended = _edition(statute, title, stated, report)
    statute.effective = _effective(statute.amended, title, stated, report)
    if not name_levels(articles, act):
        report.remarks.append(
            "Акт не ссылается на свои части или пункты: они названы по обычаю его времени."
        )
    place_notes(statute)
    _account_for(title.blocks, report)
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
        first_article=first_article,
    )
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
    if statute.act.adopted and not amendments and is_whole:
        message = (
            "пометок об изменениях в файле нет, редакция принята за первоначальную; "
            f"если это не так, укажите {_EDITION_EXAMPLE}"
        )
        report.add(ProblemKind.REQUISITES, message)
        return statute.act.adopted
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


def _account_for(title_blocks: list[Block], report: Report) -> None:
    for block in title_blocks:
        is_prose = (
            block.text.endswith((".", ";", ":")) and len(block.text) > 120 and block.text[0] != "("
        )
        if block.is_text and is_prose and len(dates_in(block.text)) < 2:
            message = f"над заголовком акта, не загружено: {excerpt(block.text)}"
            report.add(ProblemKind.UNPLACED, message, block.page)
        elif block.is_text:
            report.set_aside.append(block.text)
