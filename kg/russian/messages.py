"""A client's message as its facts and its questions, and the dates, sums and names in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import Literal

import razdel

from kg.russian.dates import DATE, DAY_AND_MONTH, dates_in
from kg.russian.money import roubles
from kg.russian.quantities import find_quantities
from kg.russian.ranges import counted
from kg.russian.words import Phrase, read_words

_NUMBER = r"(?:\d\d?[.)]|[а-е]\)|[-–—•*])\s+"
_ITEM = re.compile(
    r"(?:^|(?<=[.?:;!]))\s*(?:\d\d?\)|(?<![\d.])(?<!ст\. )\d\.(?= [А-Я]))\s*"
    rf"|\n\s*(?:{_NUMBER})?"
)
_ANNOUNCES = re.compile(r"(?:вопрос\w*|интересует|подскажите)[^.?]{0,40}:$", re.IGNORECASE)
_REQUEST = re.compile(
    r"(?:(?:и|а|еще|ещё|также|заодно|нас|меня),? )*(?:подскажите|скажите|разъясните|объясните|"
    r"уточните|[пр][оа]с?считай(?:те)?|интересует|хо[чт]\w+ (?:бы )?(?:понять|знать|узнать))\b",
    re.IGNORECASE,
)
_COURTESY = re.compile(
    r"(?:здравствуйте|добр\w+ \w+|(?:заранее )?(?:спасибо|благодар)|с уважением).{0,25}$", re.I
)
_TIME = r"([01]?\d|2[0-3]):([0-5]\d)"
_DAY = re.compile(
    rf"(?:в {_TIME} )?({DATE}|{DAY_AND_MONTH}|\bсегодня\b|\b(?:поза)?вчера\b)"
    rf"(?: ?г(?:ода|\.)?)?(?:,? (?:в |около )?{_TIME})?",
    re.IGNORECASE,
)
_DAYS_AGO = {"сегодня": 0, "вчера": 1, "позавчера": 2}
_INITIALS = r"[А-ЯЁ]\. ?[А-ЯЁ]\."
_SURNAME = r"[А-ЯЁ][а-яё]+(?:-[А-ЯЁ][а-яё]+)?"
_FULL_NAME = rf"(?:{_SURNAME} ){{2}}\w+(?:вич|вна)\b"
_PERSON = rf"{_SURNAME} {_INITIALS}|{_INITIALS} ?{_SURNAME}|{_FULL_NAME}"
_PARTY = re.compile(
    rf"(?P<organisation>\b(?:ООО|[ПЗО]?АО|АНО) [«\"][^»\"]{{1,80}}[»\"]"
    rf"|\bИП (?:{_PERSON}|{_SURNAME}))|{_PERSON}"
)
# A date belongs to the words on its own side of these.
_CLAUSE_END = re.compile(r"[;\n]|,(?!\d)(?! (?:в |около )?\d\d?:\d\d)| (?:и|а|но) ")
_FEWEST_COUNTED = 20


@dataclass(frozen=True)
class Message:
    facts: str
    questions: list[str]


@dataclass(frozen=True)
class Mention:
    kind: Literal["date", "sum", "count", "organisation", "person"]
    # Empty for a date that lacks its year, or cannot be.
    value: str
    clause: str


def read_message(text: str) -> Message:
    facts, questions, is_list = list[str](), list[str](), False
    for item in filter(None, (piece.strip() for piece in _ITEM.split(text))):
        for place, sentence in enumerate(each.text for each in razdel.sentenize(item)):
            if _ANNOUNCES.search(sentence):
                is_list = True
            elif _COURTESY.match(sentence) and "?" not in sentence:
                is_list = False
            elif "?" in sentence or _REQUEST.match(sentence) or (is_list and not place):
                questions += (part.strip() for part in re.split(r"(?<=\?) +(?=\w)", sentence))
            else:
                facts.append(sentence)
    return Message(" ".join(facts), questions)


def mentions_in(text: str, today: date) -> Iterator[Mention]:
    for sentence in (each.text for each in razdel.sentenize(text)):
        for party in _PARTY.finditer(sentence):
            yield Mention("organisation" if party["organisation"] else "person", party[0], sentence)
        for clause in filter(None, map(str.strip, _CLAUSE_END.split(sentence))):
            yield from (
                Mention("date", _day(each, today), clause) for each in _DAY.finditer(clause)
            )
            yield from _figures(clause)


def _day(found: re.Match[str], today: date) -> str:
    hour, minute, words, later_hour, later_minute = found.groups()
    ago = _DAYS_AGO.get(words.lower())
    days = dates_in(words) if ago is None else [today - timedelta(days=ago)]
    hour, minute = hour or later_hour, minute or later_minute
    clock = f" {int(hour):02}:{minute}" if hour else ""
    return f"{days[0]:%d.%m.%Y}{clock}" if days else ""


def _figures(clause: str) -> Iterator[Mention]:
    bare = re.sub(r"(?<=\d) ?р\b\.?", " руб.", _DAY.sub(" , ", clause))
    phrase = Phrase(read_words(bare))
    for quantity in find_quantities(phrase):
        value, unit = counted(phrase, quantity)
        if unit == "рубль":
            yield Mention("sum", roubles(Decimal(value.numerator) / value.denominator), clause)
        elif unit and not quantity.unit and value >= _FEWEST_COUNTED and value.denominator == 1:
            yield Mention("count", str(value), clause)
