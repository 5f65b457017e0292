"""What an answer says of itself: its editions, its date, and what was not searched."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date

from kg.citations.act_names import find_acts, missing_parts
from kg.law.act import Edition
from kg.law.provision import edition_key_of
from kg.store.library import StoredShelf
from retrieval.ranking.branches import subject_acts
from steering.runs.records.answer import EditionUsed, Notice, NoticeKind, Question
from steering.runs.records.ledger import Entry

_NAMED_ACTS = 6


def editions_of(sources: Iterable[Entry], shelf: StoredShelf, today: date) -> list[EditionUsed]:
    on_shelf = {edition.key: edition for edition in (*shelf.archive, *shelf.editions)}
    cited = dict.fromkeys(edition_key_of(entry.source.key) for entry in sources if entry.source)
    return [edition_used(on_shelf[key], shelf.as_of, today) for key in cited]


def edition_used(edition: Edition, as_of: date | None, today: date) -> EditionUsed:
    act = edition.act
    name = f"{act.name} (часть {act.code_part})" if act.code_part else act.name
    text = _dated(name, edition.amended, today)
    if edition.effective:
        text += f"; действует с {edition.effective:%d.%m.%Y}"
        text += ", по этой дате и выбрана" if as_of else ""
    elif as_of:
        text += "; выбрана по дате редакции: день вступления в силу не указан и мог быть позднее"
    if edition.applies_from > (as_of or today):
        text += ". Этот день ещё не наступил"
    return EditionUsed(
        act=act.name,
        title=act.title,
        edition=edition.amended,
        effective=edition.effective,
        age_days=(today - edition.amended).days,
        text=f"{text}.",
    )


def coverage(
    question: Question, shelf: StoredShelf, today: date, sources: Sequence[Entry]
) -> Iterator[Notice]:
    day = f"{shelf.as_of:%d.%m.%Y}" if shelf.as_of else f"сегодня, {today:%d.%m.%Y}"
    yield Notice(
        kind=NoticeKind.DATE,
        text=f"Редакции выбраны на {day}; изменения, которых нет в загруженных, не учтены.",
    )
    for edition in shelf.asked:
        yield Notice(
            kind=NoticeKind.DATE,
            text=f"{edition.act.name} взят в редакции, названной в вопросе ({edition.dates}); "
            f"на {day} она не действует.",
        )
    # A gap is worth a word only in an act that the answer cites or that the question points to.
    cited = {entry.source.act for entry in sources if entry.source}
    pointers = [*find_acts(question.text, _known(shelf)), *subject_acts(question.text)]

    def bearing(editions: Sequence[Edition]) -> list[Edition]:
        pointed = {e.act.name for mention in pointers for e in mention.among(editions)}
        return [e for e in editions if not cited or e.act.name in cited | pointed]

    gaps = (*_left_out(shelf, bearing), *_not_loaded(question, shelf))
    yield from (Notice(kind=NoticeKind.NOT_SEARCHED, text=text) for text in gaps)


def scope(shelf: StoredShelf, *, has_document: bool) -> Notice:
    has_practice = any(edition.act.force.explains for edition in shelf.editions)
    used = "акты и разъяснения: остальная" if has_practice else "акты:"
    rest = "не исследовалась" if has_document else "и ваши документы не исследовались"
    text = f"Использованы только загруженные {used} судебная практика {rest}."
    return Notice(kind=NoticeKind.SCOPE, text=text)


def _left_out(
    shelf: StoredShelf, bearing: Callable[[Sequence[Edition]], list[Edition]]
) -> Iterator[str]:
    codes = {edition.act.name for edition in bearing(shelf.editions)}
    for code, parts in missing_parts(shelf.editions).items():
        numbers = ", ".join(map(str, parts))
        which = f"частях {numbers}" if len(parts) > 1 else f"части {numbers}"
        if code in codes:
            yield f"{code} загружен не полностью: в {which} поиск не проводился."
    if late := bearing(shelf.too_late):
        yield f"Не учтены акты, загруженные лишь в поздних редакциях: {_names(late)}."
    if repealed := bearing(shelf.withheld):
        yield f"Не учтены акты, утратившие силу: {_names(repealed)}."


def _known(shelf: StoredShelf) -> list[Edition]:
    return [*shelf.editions, *shelf.too_late, *shelf.withheld]


def _not_loaded(question: Question, shelf: StoredShelf) -> Iterator[str]:
    if question.acts:
        yield f"По вашему выбору поиск шёл только в: {_names(shelf.editions)}."
    known = _known(shelf)
    absent = dict.fromkeys(m.name for m in find_acts(question.text, known) if not m.among(known))
    if absent and not question.acts:
        yield f"Названы в вопросе, но не загружены: {'; '.join(absent)}."
    subjects = subject_acts(question.text)
    if implied := [s.name for s in subjects if not s.among(known) and s.name not in absent]:
        yield f"По теме вопроса, но вне поиска: {'; '.join(implied)}. Ответ может быть там."


def _names(editions: Sequence[Edition]) -> str:
    names = list(dict.fromkeys(edition.act.name for edition in editions))
    more = f" и ещё {len(names) - _NAMED_ACTS}" if len(names) > _NAMED_ACTS else ""
    return "; ".join(names[:_NAMED_ACTS]) + more


def _dated(name: str, amended: date, today: date) -> str:
    age = f" ({_age(amended, today)} назад)" if amended < today else ""
    return f"{name} в редакции от {amended:%d.%m.%Y}{age}"


def _age(since: date, today: date) -> str:
    months = (today.year - since.year) * 12 + today.month - since.month - (today.day < since.day)
    counts = {
        ("год", "года", "лет"): months // 12,
        ("месяц", "месяца", "месяцев"): months % 12,
        ("день", "дня", "дней"): 0 if months else (today - since).days,
    }
    return " ".join(f"{count} {_agreed(count, *forms)}" for forms, count in counts.items() if count)


def _agreed(count: int, one: str, few: str, many: str) -> str:
    last = 0 if 11 <= count % 100 <= 14 else count % 10
    return one if last == 1 else few if 2 <= last <= 4 else many
