"""Whether a question asks for a period or an amount, and whether a provision gives one.

«Срок продлевается по заявлению» has the words of «Каков срок?», and «не позднее десяти дней» has
the answer.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

import razdel

from kg.russian.spelling import fold

# Four digits are a year in a date.
_NUMBER = (
    r"(?:\d{1,3}|од(?:ин|н[оауи]\w{0,2})|дв(?:[ае]|у[хм]|умя)|тр(?:и|е[хм]|емя)|четыр\w+"
    r"|(?:пят|шест|сем|восем|восьм|девят|десят)(?:ь|и|ью|ого)|\w{1,8}дцат\w{1,4}|сорока?|\w+десяти?"
    r"|девяност[оа]|\w*ст[оа]|\w+сот|полутора|полтора|тысяч\w*|миллион\w*)"
)
_PERIOD = r"(?:минут|час|сут(?:ок|к)|дн(?:я|ей|ев)|день|недел|месяц|месяч|год|лет|числа)"


@dataclass(frozen=True)
class Figure:
    asked_by: re.Pattern[str]
    given_by: re.Pattern[str]


_FIGURES = (
    Figure(
        re.compile(
            r"\b(?:сколько|когда|как (?:долго|часто|быстро)|продолжительност|длительност"
            r"|как\w+ (?:\w+ ){0,2}(?:срок|возраст|период|время|времени|числа))|^\W*срок"
        ),
        re.compile(
            rf"\b{_NUMBER}(?: \([^()]{{1,80}}\))?(?:[ -]| рабоч\w+ | календарн\w+ )?{_PERIOD}"
            rf"|\bв течение (?:суток|недели|месяца|года)\b|\b(?:месячн|недельн|годичн)\w+ срок"
        ),
    ),
    Figure(
        re.compile(
            r"\bсколько|^\W*размер|\bкак\w+ (?:\w+ ){0,2}"
            r"(?:размер|сумм|ставк|штраф|процент|неустойк|компенсаци|дол[яию]\b)"
        ),
        re.compile(
            rf"\b{_NUMBER} (?:\w+ )?(?:рубл|процент|трет[ьи]\b|четверт[ьи]\b)|\bполовин|\wкратн"
            r"|\b(?:полуторн|двойн)\w+ размер"
        ),
    ),
)


# These want a figure and nothing else. «Когда?» is as often answered by an event.
_DEMANDS_FIGURE = re.compile(
    r"\b(?:сколько|продолжительност|длительност|как (?:долго|часто|быстро)"
    r"|как\w+ (?:\w+ ){0,2}(?:срок|возраст|числа|размер|сумм|ставк|штраф|процент|неустойк))"
    r"|^\W*(?:срок|размер)"
)
PENALTY = Figure(
    re.compile(
        r"\b(?:как\w+|размер\w*|сумм\w+) (?:(?:буд|гроз|полож|предусм|макс|мин|админ|уголов)\w+ )*"
        r"(?:штраф|наказани[ея]\b)"
        r"|^\W*(?:штраф|наказание)\w* за\b|\bчто грозит\b"
    ),
    re.compile(
        r"\bнаказыва[ею]тся|\bвле(?:чет|кут) (?:предупреждение|наложение|лишение|административн)"
        r"|\bштраф\w* (?:\w+ ){0,2}(?:в размере|в сумме|от \w+|до \w+)"
    ),
)


def figures_asked(question: str) -> list[Figure]:
    return [figure for figure in _FIGURES if figure.asked_by.search(fold(question))]


def gives(text: str, figures: list[Figure]) -> bool:
    return any(figure.given_by.search(fold(text)) for figure in figures)


def asks_penalty(question: str) -> bool:
    return bool(PENALTY.asked_by.search(_without_facts(question)))


def demands_figure(question: str) -> bool:
    return asks_penalty(question) or bool(_DEMANDS_FIGURE.search(_without_facts(question)))


def lacks_what_is_asked(question: str, text: str) -> bool:
    """The question wants a period, an amount or a penalty, and the text states none."""
    if asks_penalty(question):
        return not gives(text, [PENALTY])
    return demands_figure(question) and not gives(text, figures_asked(question))


@lru_cache(maxsize=256)
def _without_facts(question: str) -> str:
    """«Срок истёк. Можно ли подать иск?» asks for no period."""
    asking = [part.text for part in razdel.sentenize(question) if part.text.endswith("?")]
    return fold(" ".join(asking) or question)
