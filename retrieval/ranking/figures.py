"""Whether a question asks for a period or an amount, and whether a provision gives one.

«Срок продлевается по заявлению» has the words of «Каков срок?», and «не позднее десяти дней» has
the answer.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import razdel

from kg.russian.measures import states_period, states_sum
from kg.russian.spelling import fold


@dataclass(frozen=True)
class Figure:
    asked_by: re.Pattern[str]
    given_by: Callable[[str], bool]


_FIGURES = (
    Figure(
        re.compile(
            r"\b(?:сколько|когда|как (?:долго|часто|быстро)|продолжительност|длительност"
            r"|как\w+ (?:\w+ ){0,2}(?:срок|возраст|период|время|времени|числа))|^\W*срок"
        ),
        states_period,
    ),
    Figure(
        re.compile(
            r"\bсколько|^\W*размер|\bкак\w+ (?:\w+ ){0,2}"
            r"(?:размер|сумм|ставк|штраф|процент|неустойк|компенсаци|дол[яию]\b)"
        ),
        states_sum,
    ),
)


# These want a figure and nothing else. «Когда?» is as often answered by an event.
_DEMANDS_FIGURE = re.compile(
    r"\b(?:сколько|продолжительност|длительност|как (?:долго|часто|быстро)"
    r"|как\w+ (?:\w+ ){0,2}(?:срок|возраст|числа|размер|сумм|ставк|штраф|процент|неустойк))"
    r"|^\W*(?:срок|размер)"
)
_ONE_POINT = re.compile(r"\b(?:ли|можно|нужно|кто(?! так)|кому|когда)\b")
_PUNISHES = re.compile(
    r"\bнаказыва[ею]тся|\bвле(?:чет|кут) (?:предупреждение|наложение|лишение|административн)"
    r"|\bштраф\w* (?:\w+ ){0,2}(?:в размере|в сумме|от \w+|до \w+)"
)
PENALTY = Figure(
    re.compile(
        r"\b(?:как\w+|размер\w*|сумм\w+) (?:(?:буд|гроз|полож|предусм|макс|мин|админ|уголов)\w+ )*"
        r"(?:штраф|наказани[ея]\b)"
        r"|^\W*(?:штраф|наказание)\w* за\b|\bчто грозит\b"
    ),
    lambda text: bool(_PUNISHES.search(fold(text))),
)


def figures_asked(question: str) -> list[Figure]:
    return [figure for figure in _FIGURES if figure.asked_by.search(fold(question))]


def gives(text: str, figures: list[Figure]) -> bool:
    return any(figure.given_by(text) for figure in figures)


def asks_penalty(question: str) -> bool:
    return bool(PENALTY.asked_by.search(_without_facts(question)))


def demands_figure(question: str) -> bool:
    return asks_penalty(question) or bool(_DEMANDS_FIGURE.search(_without_facts(question)))


def is_narrow(question: str) -> bool:
    """It asks for yes or no, a figure, who or when."""
    return demands_figure(question) or bool(_ONE_POINT.search(fold(question)))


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
