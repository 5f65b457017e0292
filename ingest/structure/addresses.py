"""The provisions that a publisher's note is about, found in the tree before it has any ids."""

import re
from collections.abc import Iterator, Sequence

from ingest.structure.numbers import NUMBER, ORDINAL, expand, ordinal_value
from kg.tree import Article, Unit, UnitKind

_WORDS = {
    UnitKind.ARTICLE: r"ст\.(?: ?ст\.)?|стать\w+|статей",
    UnitKind.PART: r"ч\.(?: ?ч\.)?|част\w+",
    UnitKind.SUBPOINT: r"пп\.|подп\.|подпункт\w*",
    UnitKind.POINT: r"п\.(?: ?п\.)?|пункт\w*",
    UnitKind.PARAGRAPH: r"абз\.|абзац\w*",
    UnitKind.NOTE: r"примечани\w+|прим\.",
}
_ITEM = rf"(?:{NUMBER}|{ORDINAL}|[\"«][а-я](?:\.\d+)?[\"»])"
_STEP = re.compile(
    rf"(?<![\w.])(?:{'|'.join(f'(?P<{kind.name}>{words})' for kind, words in _WORDS.items())})"
    rf"(?: ?(?P<list>{_ITEM}(?:(?:, | и | [-–] ){_ITEM})*)|(?(NOTE)(?: к)?|(?!))) ?",
    re.IGNORECASE,
)
_OTHER_ACT = re.compile(
    r"(?:ФЗ|ФКЗ|Федерального (?:конституционного )?закона|Закона|Указа|Приказа|Постановления"
    r"|Определения|указанного|названного|раздела|Конвенции|Конституции|[А-Я][А-Яа-я]{1,3} РФ"
    r"|[А-Я][\w-]+ (?:\w+ )?кодекса)\b"
)
# Enough of an act's name to know it in any case: «Конституци».
_STEM = 10
_BRACKETED = re.compile(r" ?\([^()]*\)")
# What follows these words is not the note's subject.
_SUBJECT_END = re.compile(r" во взаимосвязи| дополн| см\. | в той мере| признан| не примен|\. См\.")

# From the article down, each with the numbers listed for it.
Address = list[tuple[UnitKind, list[str]]]


def addresses_in(note: str, act_name: str) -> list[Address]:
    subject = _SUBJECT_END.split(_BRACKETED.sub("", note))[0]
    own: list[Address] = []
    # One name of an act, at its end, serves a whole list.
    listed: list[Address] = []
    end = 0
    for step in _STEP.finditer(subject):
        between = subject[end : step.start()]
        if between not in ("", ", ", "и "):
            own, listed = own + listed, []
        if between or not listed:
            listed.append([])
        kind = next(kind for kind in _WORDS if step[kind.name])
        numbers = _numbers(step["list"] or "")
        if kind is UnitKind.NOTE and listed[-1] and not numbers:
            # «Пункт 1 примечаний» is примечание 1.
            numbers = listed[-1].pop(0)[1]
        listed[-1].insert(0, (kind, numbers))
        end = step.end()
        if _OTHER_ACT.match(subject, end) and not subject.startswith(act_name[:_STEM], end):
            listed = []
    return own + listed


def follow(address: Address, here: Article | None, articles: Sequence[Article]) -> list[Unit]:
    """The units named, or the nearest above them that exist. The note stands in `here`."""
    kind, numbers = address[0]
    if here is None or kind is here.kind or kind is UnitKind.ARTICLE:
        named = [a for a in articles if a.kind is kind and a.number in numbers]
        # Numbering restarts in an annex.
        beside = [a for a in named if here and a.divisions.annex == here.divisions.annex]
        units: list[Unit] = [*(beside or named)]
        address = address[1:]
    else:
        units = [here]
    for kind, numbers in address:
        below = [child for unit in units for child in _named(unit, kind, numbers)]
        if not below:
            break
        units = below
    return units


def _named(parent: Unit, kind: UnitKind, numbers: list[str]) -> list[Unit]:
    if kind is UnitKind.PARAGRAPH and parent.kind is UnitKind.ARTICLE:
        # The абзацы of an article with no numbers are counted through all its parts.
        paragraphs = [unit for unit in parent.walk() if unit is not parent]
        return [unit for place, unit in enumerate(paragraphs, 1) if str(place) in numbers]
    if kind is UnitKind.PARAGRAPH and "1" in numbers:
        return [parent]
    children = [child for child in _reachable(parent) if not numbers or child.number in numbers]
    exact = [child for child in children if child.kind is kind]
    # Publishers do call a пункт a часть now and then.
    return exact or [child for child in children if numbers and not child.positional]


def _reachable(parent: Unit) -> Iterator[Unit]:
    for child in parent.children:
        yield child
        if child.positional:
            yield from (inner for inner in child.children if not inner.positional)


def _numbers(listed: str) -> list[str]:
    numbers: list[str] = []
    for piece in filter(None, re.split(", | и ", listed)):
        ends = [end.strip('"«»') for end in re.split(" [-–] ", piece)]
        ends = [
            str(ordinal_value(end)) if len(end) > 4 and end[0].isalpha() else end for end in ends
        ]
        numbers += expand(ends[0], ends[-1]) if len(ends) > 1 else ends
    return numbers
