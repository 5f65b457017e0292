"""A provision's citation, as a lawyer writes it for that act."""

from functools import lru_cache

from kg.law.act import Act, ActKind
from kg.law.known_acts import catalog
from kg.law.provision import Provision
from kg.law.tree import Divisions, UnitKind
from kg.russian.morphology import analyzer
from kg.russian.spelling import fold, title_stems

# Alone, and after a smaller unit.
_WORDS = {
    UnitKind.ARTICLE: ("ст.", "ст."),
    UnitKind.PART: ("ч.", "ч."),
    UnitKind.POINT: ("п.", "п."),
    UnitKind.SUBPOINT: ("подп.", "подп."),
    UnitKind.PARAGRAPH: ("абз.", "абз."),
    UnitKind.NOTE: ("примечание", "примечания"),
    UnitKind.PREAMBLE: ("преамбула", "преамбулы"),
    UnitKind.TABLE: ("таблица", "таблицы"),
    UnitKind.ROW: ("строка", "строки"),
}


def print_citation(provision: Provision) -> str:
    """п. 1 ч. 3.1 ст. 21 152-ФЗ. Needs the provision's article to be complete."""
    act, path = provision.edition.act, [provision]
    for ancestor in reversed(provision.ancestors):
        if not _goes_without_saying(ancestor, path[-1]):
            path.append(ancestor)
    words = [_unit(unit, alone=unit is provision) for unit in path]
    if rules := _rules_name(act, provision.article.divisions):
        return " ".join([*words, rules])
    if annex := provision.article.divisions.annex:
        words.append(f"{'приложению' if words[-1].endswith(' к') else 'приложения'} {annex} к")
    elif provision.article.kind is UnitKind.POINT and act.kind is ActKind.CONSTITUTION:
        words.append("разд. 2")
    case = "datv" if words[-1].endswith(" к") else "gent"
    return " ".join([*words, cited_name(act, case)])


@lru_cache(maxsize=1024)
def cited_name(act: Act, case: str = "nomn") -> str:
    """The short name in a grammatical case, with the date if the number alone would mislead."""
    name = dated(act) if _needs_date(act) else act.name
    return name if case == "nomn" else _declined(name, case)


def dated(act: Act) -> str:
    """The short name, made to fit this act only: 63-ФЗ от 06.04.2011."""
    if act.kind is ActKind.PRACTICE_REVIEW and act.name.startswith("Обзор"):
        return (
            act.name
            if act.number or not act.adopted
            else f"{act.name} (утв. {act.adopted:%d.%m.%Y})"
        )
    if not act.adopted or not act.number or not act.name.endswith(act.number):
        return act.name
    head, sign, number = act.name.partition("№")
    day = f"от {act.adopted:%d.%m.%Y}"
    return f"{head}{day} {sign}{number}" if sign else f"{act.name} {day}"


def described(act: Act) -> str:
    """A name that a reader recognises, and that is understood if it is typed back."""
    if act.code_part:
        return act.name + act.title[act.title.rfind(" (") :]
    if act.title and act.number and act.name.endswith(act.number) and "(" not in act.number:
        return f"{dated(act)} «{act.title}»"
    return dated(act)


def _rules_name(act: Act, divisions: Divisions) -> str:
    """ПДД РФ."""
    if not divisions.annex.isdecimal():
        return ""
    listed = (rules for rules in catalog().rules if rules.is_act(act))
    return next(
        (r.annex_name for r in listed if (r.annex,) == title_stems(divisions.annex_title)[:1]), ""
    )


def _goes_without_saying(unit: Provision, below: Provision) -> bool:
    """Nobody names an article's only part, or the абзац that opens a list."""
    if not unit.positional or unit.parent is None:
        return False
    if unit.kind is not UnitKind.PARAGRAPH and (
        unit.kind is not UnitKind.PART
        or any(s.kind is UnitKind.PART and s is not unit for s in unit.parent.children)
    ):
        return False
    scope = unit.parent
    while scope.positional and scope.parent:
        scope = scope.parent
    return not any(
        other is not below and other.number == below.number and other.kind is below.kind
        for other in scope.inside.reachable_by_number.get(fold(below.number), ())
    )


def _unit(unit: Provision, alone: bool) -> str:
    number = f"«{unit.number}»" if unit.number[:1].isalpha() else unit.number
    words = f"{_WORDS[unit.kind][not alone]} {number}".strip()
    return f"{words} к" if unit.kind is UnitKind.NOTE else words


def _needs_date(act: Act) -> bool:
    if act.kind is ActKind.FEDERAL_LAW:
        return any(known.act.id != act.id for known in catalog().by_number.get(act.number, ()))
    # The other kinds' numbers start again every year, and lawyers give the date.
    return act.kind is not ActKind.LAW or bool(act.issuer)


def _declined(name: str, case: str) -> str:
    """Declines the opening adjectives and the noun after them; abbreviations stay."""
    words = name.split(" ")
    for place, word in enumerate(words):
        if len(word) < 4 or not word[1:].islower():
            break
        forms = [form for form in analyzer().parse(word) if "nomn" in form.tag]
        declined = forms[0].inflect({case}) if forms else None
        if declined is None:
            break
        words[place] = word[0] + declined.word[1:]
        if "NOUN" in declined.tag:
            break
    return " ".join(words)
