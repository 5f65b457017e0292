"""A repeal in Markdown, however it is typed."""

import re

from ingest.structure.markers import counted_repeal, is_own_repeal
from kg.law.tree import Caution, CautionKind, Unit
from kg.russian.dates import DATE, dates_in

_STRESS = r"(?:\\?[*_])"
_EMPHASIS = re.compile(r"\\?[*_~]|\\")
_WORDS = r"(?:утратил[аои]? силу|исключен[аоы]?(?= ?[)*_.]| с \d))"
# In brackets, in emphasis or as a sentence of its own.
_MARK = (
    rf"(?P<mark>{_STRESS}{{0,3}}(?:\(|\\?\[) ?{_WORDS}[^()\[\]]{{0,200}}[)\]]\.?"
    rf"{_STRESS}{{0,3}}|(?<!\w){_STRESS}{{1,3}}{_WORDS}[^*_]{{0,200}}{_STRESS}{{1,3}}"
    rf"|(?<=[.;] )(?-i:Утратил[аои]? силу)(?: с {DATE}(?: г| года)?)?)"
)
_CLOSING = re.compile(rf"(?i){_MARK}[.;]?$")
_OPENING = re.compile(rf"(?i){_MARK}[.:]? ")
_LONGEST_MARK = 240
_FROM = re.compile(rf"силу с ({DATE})")


def without_repeal(text: str, unit: Unit) -> str:
    """Marks the unit if its words, still escaped, say that it is repealed. Returns the others."""
    bare = _EMPHASIS.sub("", text).strip()
    if is_own_repeal(bare) or counted_repeal(bare):
        rest, mark = "", bare
    elif found := _CLOSING.search(text, max(len(text) - _LONGEST_MARK, 0)):
        rest, mark = text[: found.start()].rstrip(), _EMPHASIS.sub("", found["mark"])
    elif found := _OPENING.match(text):
        rest, mark = text[found.end() :], _EMPHASIS.sub("", found["mark"])
    else:
        return text
    days = dates_in(" ".join(_FROM.findall(mark)))
    if rest and days:
        # Its words are still here, and are the law until that day.
        note = f"Положение утрачивает силу с {days[0]:%d.%m.%Y}."
        unit.cautions.append(Caution(CautionKind.CHANGE, note, days[0]))
        return rest
    unit.repealed = True
    if re.search(r"\d", mark):
        unit.notes.append(mark)
    return rest
