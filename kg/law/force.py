"""When words are not the law: the periods that a publisher's note names.

A note is read when it is used, not when it is stored, so every store gets the same answer.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from enum import Enum, StrEnum, auto
from functools import lru_cache

from kg.law.tree import Caution, CautionKind
from kg.russian.dates import DATE, dates_in


class LapseKind(StrEnum):
    """The values are stored in ledgers."""

    REPEALED = "repealed"
    NOT_YET = "not_yet"
    SUSPENDED = "suspended"
    CHANGED = "changed"
    # An explanation of a provision that has since been reworded.
    PREDATES = "predates"
    # It has gained a part or an item. The loaded words stand, but they are no longer all of it.
    EXTENDED = "extended"


class Reach(Enum):
    WHOLE = auto()
    # The first абзац, and the items that continue its sentence.
    OWN_WORDS = auto()


@dataclass(frozen=True)
class Lapse:
    """A period in which the loaded words are not the law."""

    kind: LapseKind
    reason: str
    since: date = date.min
    # The first day after it.
    until: date = date.max
    reach: Reach = Reach.WHOLE

    def covers(self, day: date) -> bool:
        return self.since <= day and (day < self.until or self.until == date.max)


NOT_YET = re.compile(
    r"(?:(?:вступа[ею]т в (?:силу|действие)|ввод[ия]тся в действие|применя[ею]тся) со?"
    rf"|Начало действия документа -) ({DATE})"
)
REPEALING = re.compile(r"[Уу]трачива[ею]т силу|утрат[ия]т силу|призна[ею]тся утративш")
_REWORDING = re.compile(r"внос[ия]тся|излага|изложен|изменен[аоы]?\b|исключа|слов|предложени")
_EXTENDING = re.compile(r"дополн(?:я[ею]тся|ен[аоы]?) (?:нов\w+ )?(?:ч|п|абз)")
_OF_HEADING = re.compile(r"(?i)наименовани|названи[ие]")
_OF_FIRST_PARAGRAPH = re.compile(r"(?i)\bабз(?:\.|ац\w{0,2}) (?:1\.?|перв\w+) (?![-–—и\d])")
_ALSO = re.compile(r",| и ")
# It holds for some people or places only, so the provision is still the law for the rest.
_FOR_SOME = re.compile(r"на территори|в отношении|\bдля [а-я]")
_ASIDE = re.compile(r"\([^()]*\)")
# «с 1 января по 31 декабря 2025 года» gives its year once.
_SHARED_YEAR = re.compile(r"(?<=\b[Сс] )(\d\d? [а-я]+)(?= (?:до|по) \d\d? [а-я]+ (\d{4}))")
_BOUND = re.compile(
    rf"(?i)\b(?:(?P<word>возобновл\w+ со?|со?|до|по) (?P<day>{DATE})"
    r"|(?:в|на) (?P<first>\d{4})(?: ?[-–] ?(?P<last>\d{4}))? г)"
)


@lru_cache(maxsize=4096)
def lapses_by(caution: Caution) -> tuple[Lapse, ...]:
    """A court's ruling names no period: it warns, and what it leaves standing is for a lawyer."""
    words = _ASIDE.sub("", caution.text)
    if caution.kind is CautionKind.CHANGE and caution.starts:
        return tuple(_changes(words, caution.starts))
    if caution.kind is CautionKind.COURT_RULING or _FOR_SOME.search(words):
        return ()
    if caution.kind is CautionKind.SUSPENSION:
        return tuple(_suspensions(words, caution.starts or date.min))
    return tuple(not_yet(day) for day in dates_in(" ".join(NOT_YET.findall(words)))[:1])


def not_yet(day: date, subject: str = "Норма") -> Lapse:
    reason = f"{subject} ещё не вступила в силу: она действует с {day:%d.%m.%Y}."
    return Lapse(LapseKind.NOT_YET, reason, until=day)


def day_after(word: str, day: date, inclusive: bool = False) -> date:
    """The first day past «до DAY» or «по DAY». «До 1 января» alone leaves its day out."""
    is_left_out = word.lower() == "до" and day.day == 1 and not inclusive
    return day if is_left_out or day == date.max else day + timedelta(days=1)


def _changes(words: str, starts: date) -> Iterator[Lapse]:
    day, is_single = f"{starts:%d.%m.%Y}", not _ALSO.search(words)
    reach = Reach.OWN_WORDS if is_single and _OF_FIRST_PARAGRAPH.search(words) else Reach.WHOLE
    if REPEALING.search(words) and not _REWORDING.search(words):
        yield Lapse(LapseKind.REPEALED, f"Норма утратила силу с {day}.", starts, reach=reach)
    elif _EXTENDING.search(words) and not _REWORDING.search(words):
        reason = f"С {day} норма дополнена, а в загруженной редакции этого дополнения нет."
        yield Lapse(LapseKind.EXTENDED, reason, starts)
    elif not (is_single and _OF_HEADING.search(words)):
        reason = f"Загруженный текст устарел: изменение действует с {day}."
        yield Lapse(LapseKind.CHANGED, reason, starts, reach=reach)


def _suspensions(words: str, starts: date) -> Iterator[Lapse]:
    for since, until in _periods(words) or [(date.min, date.max)]:
        since = starts if since == date.min else since
        first = f" с {since:%d.%m.%Y}" if since != date.min else ""
        last = f" по {until - timedelta(days=1):%d.%m.%Y}" if date.min < until < date.max else ""
        reason = f"Действие нормы приостановлено{first}{last}."
        yield Lapse(LapseKind.SUSPENDED, reason, since, until)


def _periods(words: str) -> list[tuple[date, date]]:
    periods: list[tuple[date, date]] = []
    years: list[tuple[date, date]] = []
    words = _SHARED_YEAR.sub(r"\1 \2", words)
    for bound in _BOUND.finditer(words):
        if bound["first"]:
            first, last = int(bound["first"]), int(bound["last"] or bound["first"])
            if 0 < first <= last < date.max.year:
                years.append((date(first, 1, 1), date(last + 1, 1, 1)))
        for day in dates_in(bound["day"] or ""):
            word = bound["word"].lower()
            if word in ("с", "со"):
                periods.append((day, date.max))
                continue
            inclusive = "включительно" in words[bound.end() : bound.end() + 20]
            until = day_after(word, day, inclusive) if word in ("до", "по") else day
            is_open = periods and periods[-1][1] == date.max
            periods.append((periods.pop()[0] if is_open else date.min, until))
    # Beside exact days, a year is a remark: «В 2024 г. индексация не проводится».
    return periods or years
