"""Numbers that name a provision or an act, and so measure nothing."""

from kg.russian.number_words import ORDINAL
from kg.russian.words import Phrase, marker

_NUMBER = r"\d[\d.]*(?: - \d[\d.]*)?"
_UNIT = (
    r"(?:стат(?:ь\w+|ей)|част(?:ь|и|ью|ей|ям|ями|ях)|(?:под)?пункт\w*|абзац\w*|глав\w{1,3}"
    r"|раздел\w{0,3}|(?:ст|ч|чч|п|пп|подп|абз|гл|разд)(?: \.)?)"
)
_ONE = rf"(?:{_NUMBER}|{ORDINAL})"
# «одна часть 14 календарных дней» is a part of a leave.
_MEASURED = r" (?:(?:рабоч|календарн)\w+ )?(?:дн|ден|час(?!т)|месяц|лет|год)"
_REFERENCE = marker(
    rf"""{_UNIT} {_ONE}(?: (?:,|и|или|-) {_ONE})*(?! - фз|{_MEASURED})|\d+ - фк?з|
    (?:от \d+ \w+ \d{{4}} (?:года|г \.) |от \d+\.\d+\.\d+ )?(?:n|№) \d+(?: - \w+)?"""
)


def reference_places(phrase: Phrase) -> set[int]:
    return {place for found in phrase.places(_REFERENCE) for place in found}
