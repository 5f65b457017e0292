"""The facts of a matter: read from the user's words, corrected by them, and never guessed."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date, time

from kg.errors import BadInputError
from kg.russian.cues import has_any
from kg.russian.dates import read_date
from kg.russian.messages import Mention
from kg.russian.money import read_number, roubles
from steering.calculations.requests import Days
from steering.procedures.model import NeededFact
from steering.runs.records.calculation import Fact, FactKind

_TITLES = {
    "date": "дата",
    "sum": "сумма",
    "count": "число",
    "organisation": "сторона",
    "person": "сторона",
}
_MOST_FACTS = 30


def all_facts(mentions: Sequence[Mention], given: Mapping[str, str]) -> list[Fact]:
    """Of a question that follows no procedure: «дата_1», «сумма_1» and so on."""
    seen, found = Counter[str](), []
    parties = set[str]()
    for mention in mentions[:_MOST_FACTS]:
        title = _TITLES[mention.kind]
        if mention.value in parties:
            continue
        parties.update([mention.value] if title == "сторона" else ())
        seen[title] += 1
        kind = FactKind.MOMENT if ":" in mention.value else FactKind(mention.kind)
        name, label = f"{title}_{seen[title]}", f"{title.capitalize()} {seen[title]}"
        fact = Fact(name=name, title=label, kind=kind, value=mention.value, words=mention.clause)
        found.append(_corrected(fact, given))
    return found


def needed_facts(
    needed: Iterable[NeededFact], mentions: Sequence[Mention], given: Mapping[str, str]
) -> list[Fact]:
    """A fact is read only where exactly one value fits its cues."""
    found = []
    for need in {need.name: need for need in needed}.values():
        kind = FactKind(need.kind)
        sought = "date" if kind is FactKind.MOMENT else need.kind
        fitting = {
            m.value: m.clause
            for m in mentions
            if m.kind == sought and has_any(need.about, m.clause)
        }
        value, words = fitting.popitem() if len(fitting) == 1 else ("", "")
        value = value.split()[0] if value and kind is FactKind.DATE else value
        fact = Fact(name=need.name, title=need.title, kind=kind, value=value, words=words)
        found.append(_corrected(fact, given))
    return found


def read_moment(text: str) -> tuple[date, time | None]:
    clock = re.search(r"[ T]+(?:в )?(\d\d?):(\d\d)$", text.strip())
    if clock is None:
        return read_date(text), None
    with suppress(ValueError):
        return read_date(text.strip()[: clock.start()]), time(int(clock[1]), int(clock[2]))
    raise BadInputError(f"Не понято время в «{text}»: напишите 02.03.2026 14:30.")


def read_spans(text: str) -> list[Days]:
    """«01.03.2026-10.03.2026; с 01.04.2026 по 05.04.2026», or «нет»."""
    spans = []
    for span in () if text.strip().lower() == "нет" else re.split("[;,]", text):
        days = re.findall(r"\d{4}-\d\d-\d\d|\d\d?\.\d\d?\.\d{4}", span)
        if len(days) not in (1, 2):
            raise BadInputError(
                f"Не понят период «{span.strip()}»: напишите 01.03.2026-10.03.2026 или «нет»."
            )
        spans.append(Days(first_day=read_date(days[0]), last_day=read_date(days[-1])))
    return spans


def _corrected(fact: Fact, given: Mapping[str, str]) -> Fact:
    if fact.name not in given:
        return fact
    value = " ".join(given[fact.name].split())
    try:
        return fact.model_copy(
            update={"value": value and _normal(value, fact.kind), "is_given": True}
        )
    except BadInputError as error:
        raise BadInputError(f"{fact.title}: {error}") from error


def _normal(value: str, kind: FactKind) -> str:
    match kind:
        case FactKind.DATE | FactKind.MOMENT:
            day, clock = read_moment(value)
            return f"{day:%d.%m.%Y}" + (f" {clock:%H:%M}" if clock else "")
        case FactKind.SUM | FactKind.COUNT:
            number = read_number(value)
            if number <= 0:
                raise BadInputError("нужно число больше нуля.")
            return roubles(number) if kind is FactKind.SUM else str(int(number))
        case FactKind.PERIODS:
            spans = read_spans(value)
            return (
                "; ".join(f"{s.first_day:%d.%m.%Y}-{s.last_day:%d.%m.%Y}" for s in spans) or "нет"
            )
    return value
