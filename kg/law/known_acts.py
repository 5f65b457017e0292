"""The acts that are recognised by name: data/acts.yaml."""

from dataclasses import dataclass
from datetime import date
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from kg.law.act import Act, ActKind
from kg.russian.spelling import title_stems, whole_number

_LEVELS = {"articles": "статья", "chapters": "глава", "sections": "раздел"}
_PART_WORDS = ("первая", "вторая", "третья", "четвертая")


@dataclass(frozen=True)
class KnownAct:
    act: Act
    # What its parts and its repealed namesakes are all called: ГК РФ, АПК РФ. Empty for a law.
    code: str = ""
    repealed: bool = False
    homonym: bool = False
    # Of a code's part: a level with its first and last number. The last part may still grow.
    extents: tuple[tuple[str, tuple[int, ...]], ...] = ()
    # Of rules that a decree approves: the stem that begins their title, and their short name.
    annex: str = ""
    annex_name: str = ""

    def may_hold(self, level: str, first: str, last: str) -> bool:
        extent = dict(self.extents).get(level)
        # With no spaces, 453-455 is a range too.
        low, high = whole_number(first), whole_number(last or first.rpartition("-")[2])
        if extent is None or low is None or high is None:
            return True
        return extent[0] <= max(low, high) and all(low <= end for end in extent[1:])

    def is_act(self, act: Act) -> bool:
        if self.annex and act.kind is ActKind.OTHER and not act.issuer:
            # It is stored as «Акт № N».
            return (act.adopted, act.number) == (self.act.adopted, self.act.number)
        # A code that was loaded with no date has only its name to go by.
        return act.id == self.act.id or (act.adopted is None and act.name == self.code)


@dataclass(frozen=True)
class Catalog:
    acts: list[KnownAct]
    # Keyed by stems: names that stand alone (ГК, Трудовой кодекс), and titles after «закон».
    by_name: dict[tuple[str, ...], list[KnownAct]]
    by_subject: dict[tuple[str, ...], list[KnownAct]]
    by_number: dict[str, list[KnownAct]]
    rules: list[KnownAct]


@cache
def catalog() -> Catalog:
    source = files("data").joinpath("acts.yaml").read_text(encoding="utf-8")
    rows = yaml.load(source, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    known = Catalog([], {}, {}, {}, [])
    for row in rows["codes"]:
        acts = _code(row)
        known.acts.extend(acts)
        for name in (row["name"], row["title"], *row.get("aliases", ())):
            namesakes = known.by_name.setdefault(title_stems(name), [])
            namesakes.extend(act for act in acts if act not in namesakes)
    for row in rows["laws"]:
        kind = law_kind(row["number"])
        name = row["number"] if kind is not ActKind.LAW else f"Закон РФ № {row['number']}"
        law = KnownAct(Act(kind, row["adopted"], row["number"], row["title"], name))
        known.acts.append(law)
        for subject in (row["title"], *row.get("about", ())):
            known.by_subject[title_stems(subject)] = [law]
        for name in row.get("aliases", ()):
            known.by_name[title_stems(name)] = [law]
    for row in rows["rules"]:
        name = f"Постановление Правительства РФ № {row['number']}"
        decree = Act(ActKind.GOVERNMENT_DECREE, row["adopted"], row["number"], row["title"], name)
        for annex in row["annexes"]:
            [word], short = title_stems(annex["annex"]), annex.get("name", "")
            known.rules.append(KnownAct(decree, annex=word, annex_name=short))
            for name in filter(None, (short, *annex["aliases"])):
                known.by_name[title_stems(name)] = known.rules[-1:]
    for entry in known.acts:
        known.by_number.setdefault(entry.act.number, []).append(entry)
    return known


def law_kind(number: str) -> ActKind:
    if number.endswith("-ФКЗ"):
        return ActKind.FEDERAL_CONSTITUTIONAL_LAW
    return ActKind.FEDERAL_LAW if number.endswith("-ФЗ") else ActKind.LAW


def parts_of(code: str) -> list[KnownAct]:
    """The separately adopted parts of a code; none if it is one act."""
    return [entry for entry in catalog().acts if entry.code == code and entry.act.code_part]


def is_known_repealed(act: Act) -> bool:
    """A code with no date may be any of its namesakes, so all of them must be."""
    namesakes = [entry for entry in catalog().acts if entry.is_act(act)]
    return bool(namesakes) and all(entry.repealed for entry in namesakes)


def dated_name(code: str, adopted: date) -> str:
    return f"{code} {adopted.year} г."


def _code(row: dict[str, Any]) -> list[KnownAct]:
    def entry(act: dict[str, Any], name: str, part: int | None, repealed: bool) -> KnownAct:
        number = act.get("number", "")
        kind = ActKind(row["kind"]) if "kind" in row else law_kind(number)
        title = f"{row['title']} (часть {_PART_WORDS[part - 1]})" if part else row["title"]
        return KnownAct(
            Act(kind, act["adopted"], number, title, name, part),
            code=row["name"],
            repealed=repealed,
            homonym=row.get("homonym", False),
            extents=tuple((level, tuple(act[key])) for key, level in _LEVELS.items() if key in act),
        )

    acts = row.get("acts", ())
    return [
        *(
            entry(a, dated_name(row["name"], a["adopted"]), None, True)
            for a in row.get("earlier", ())
        ),
        *(
            entry(act, row["name"], part if len(acts) > 1 else None, row.get("repealed", False))
            for part, act in enumerate(acts, 1)
        ),
    ]
