"""What the words before a number make of it: a ceiling, a floor, a deadline or a notice."""

import re
from enum import Enum, auto

from kg.russian.words import Phrase


class Bound(Enum):
    NONE = auto()
    EXACTLY = auto()
    AT_MOST = auto()
    AT_LEAST = auto()
    # «в течение»: a deadline for one act, or how long a state lasts.
    WITHIN = auto()
    AFTER = auto()
    # «за две недели»: notice given ahead, or the time that something takes.
    FOR = auto()
    # «не позднее чем за», «не менее чем за»
    AHEAD = auto()
    AHEAD_AT_MOST = auto()


_FILLERS = (
    "чем|на|в|через|по|,|течение|истечении|каждые"
    r"|возраста|срока?|размере|сумме|своего|его|средн\w+"
)
_BOUND = re.compile(
    r"(?<!\S)(?:"
    r"(?P<more>более|больше|дольше|свыше|сверх|выше|длиннее|старше|позднее|позже|превы[шс]\w+|чаще)"
    r"|(?P<less>менее|меньше|короче|ниже|младше|моложе|ранее|раньше|реже)"
    r"|(?P<AT_MOST>максимум|максимально|достигать|нет"
    r"|до(?: истечения| достижения)?|предел\w*|ограничен\w*)"
    r"|(?P<AT_LEAST>минимум|минимально|от|с|хотя бы|достиг\w+|достижени\w+|исполни\w+)"
    r"|(?P<AFTER>через|спустя|после|истечени\w+|прошествии)"
    r"|(?P<WITHIN>течение|протяжении)|(?P<EXACTLY>ровно|строго)|(?P<FOR>за(?: первые)?)"
    rf")(?P<filler>(?: (?:{_FILLERS}))*)(?P<notice> за)?$"
)
_NEGATORS = frozenset({"не", "нельзя", "нет", "запрещено", "запрещается", "недопустимо"})
_MODAL = re.compile(r"мо[жг]|долж|вправе|допуска|был|буд")
_OPPOSITES = {Bound.AT_MOST: Bound.AT_LEAST, Bound.AT_LEAST: Bound.AT_MOST}
_REACH = 7


def bound_before(phrase: Phrase, place: int, floor: int) -> tuple[Bound, int, int | None]:
    """The bound of the number at `place`, where its words begin, and where its «не» stands."""
    start = max(floor, place - _REACH)
    before = " ".join(word.text for word in phrase.words[start:place])
    match = _BOUND.search(before)
    if match is None:
        return _exceeding(phrase, place)
    first = start + before[: match.start()].count(" ")
    is_comparative = bool(match["more"] or match["less"])
    if is_comparative:
        bound = Bound.AT_LEAST if match["more"] else Bound.AT_MOST
    else:
        bound = next(kind for kind in Bound if match.groupdict().get(kind.name))
    negator = _negator(phrase, first, floor, far=is_comparative) if bound in _OPPOSITES else None
    # «не реже чем каждые полмесяца» bounds the interval from above.
    if (negator is not None) != ("каждые" in match["filler"]):
        bound = _OPPOSITES.get(bound, bound)
    if match["notice"] and bound in _OPPOSITES:
        by_date = bool(re.match("позднее|позже|ранее|раньше", match[0]))
        bound = Bound.AHEAD if (bound is Bound.AT_MOST) == by_date else Bound.AHEAD_AT_MOST
    is_prepositional = phrase.text_at(first - 1) in ("в", "по", "на") and not is_comparative
    return bound, first - (negator == first - 1 or is_prepositional), negator


def _exceeding(phrase: Phrase, place: int) -> tuple[Bound, int, int | None]:
    """«не должна превышать для работника 4 часов … и 120 часов» bounds both numbers from afar."""
    for at in range(place - 1, -1, -1):
        if phrase.words[at].is_mark:
            break
        if phrase.text_at(at).startswith(("превыша", "превыс")):
            negator = _negator(phrase, at, 0, far=True)
            return Bound.AT_LEAST if negator is None else Bound.AT_MOST, place, negator
    return Bound.NONE, place, None


def _negator(phrase: Phrase, place: int, floor: int, *, far: bool) -> int | None:
    """«не более», and before a comparative also «не может длиться больше»."""
    for at in range(place - 1, (floor if far else max(place - 1, floor)) - 1, -1):
        word = phrase.words[at]
        if word.text in _NEGATORS:
            is_modal = word.text != "не" or _MODAL.match(phrase.text_at(at + 1))
            return at if at >= place - 2 or is_modal else None
        if word.is_mark or word.text in ("если", "и", "при"):
            return None
    return None
