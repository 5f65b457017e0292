"""A fine by offence, offender and scale, in the sanction's own words."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from fractions import Fraction

from kg.law.penalties import Offender, Sanction
from kg.law.provision import Provision
from kg.law.sanctions import OFFENDERS, REPEAT, named, read_sanctions
from kg.law.tree import UnitKind
from kg.russian.quantities import find_quantities
from kg.russian.ranges import counted
from kg.russian.words import Phrase, marker, read_words
from steering.runs.records.calculation import Fine

_ASKS = re.compile(r"штраф|грозит|ответственност|наказан|санкци", re.IGNORECASE)
_EVERYDAY = {Offender.LEGAL_ENTITY: marker(r"ооо|ао|пао|компани\w+|организаци\w+|фирм\w+")}
_PEOPLE = "человек клиент пользователь покупатель работник сотрудник пациент абонент гражданин"
# What people count, as the code names it.
_COUNTED = {**dict.fromkeys(_PEOPLE.split(), "субъект"), "км": "километр"}

Scale = tuple[Fraction, str]


def asks_for_penalty(question: str) -> bool:
    return bool(_ASKS.search(question))


def offender_in(text: str) -> Offender | None:
    """None if it names none, or several."""
    phrase = Phrase(read_words(text))
    found = set(named(phrase, OFFENDERS).values()) or set(named(phrase, _EVERYDAY).values())
    return found.pop() if len(found) == 1 else None


def scales_in(text: str) -> list[Scale]:
    phrase = Phrase(read_words(text))
    measures = (counted(phrase, quantity) for quantity in find_quantities(phrase))
    return [(value, _COUNTED.get(unit, unit)) for value, unit in measures]


def parts_for(article: Provision, scales: Sequence[Scale], said: str = "") -> list[Provision]:
    """Those whose range holds a figure. Exactly 10 000 is within two of ст. 13.11 КоАП РФ."""

    def fits(sanction: Sanction) -> bool:
        spans = sanction.ranges
        holds = any(r.unit == unit and r.holds(value) for r in spans for value, unit in scales)
        return holds and sanction.is_repeat == bool(REPEAT.search(said))

    parts = (part for part in article.children if not part.repealed)
    return [part for part in parts if any(map(fits, read_sanctions(part.full_text)))]


def fines_of(parts: Iterable[Provision], offender: Offender | None, day: date | None) -> list[Fine]:
    found = []
    for part in parts:
        sanctions = read_sanctions(part.full_text)
        if len(sanctions) == 1 and sanctions[0].is_whole and not part.lapse(day):
            found.append(_fine(part, sanctions[0], offender, day))
    return found


def _fine(part: Provision, sanction: Sanction, offender: Offender | None, day: date | None) -> Fine:
    # An entrepreneur whom it does not name answers as a note, or ст. 2.4, says.
    own = (offender and sanction.on(offender)) or sanction.penalties
    text = part.full_text
    said = (" ".join(text[start:end] for start, end in penalty.spans) for penalty in own)
    penalties = (
        f"{'на ' * bool(penalty.whom)}{penalty.whom}: {words.strip(' ,;.-')}".lstrip(": ")
        for penalty, words in zip(own, said, strict=True)
    )
    notes = [
        f"{note.citation}: {note.text}"
        for note in part.article.children
        if offender
        and note.kind is UnitKind.NOTE
        and [offender] == list(named(Phrase(read_words(note.text)), OFFENDERS).values())[:1]
    ]
    return Fine(
        citation=part.citation,
        key=part.key,
        offence=sanction.offence,
        penalties=tuple(penalties),
        warnings=(*part.warnings(day), *notes),
    )
