"""The provisions that a publisher's note is about, found in the tree before it has any ids."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ingest.structure.numbers import sort_key
from kg.citations.citation import DIVISIONS, Level, Step
from kg.citations.finding import find_citations
from kg.law.act import Act
from kg.law.tree import Article, Unit, UnitKind

# Brackets, and the opening that names who made the change.
_ASIDE = re.compile(
    r" ?\([^()]*\)|^(?:Постановлением|Определением|Федеральным законом).*?[N№] ?\S{1,40} "
)
# What follows these words is not the note's subject.
_SUBJECT_END = re.compile(r" во взаимосвязи| дополн| см\. | в той мере| признан| не примен|\. См\.")

Steps = tuple[Step, ...]
Numbered = Mapping[str, Sequence[Article]]


def subjects_of(note: str, act: Act) -> list[Steps]:
    """The addresses in this act that the note names, each from the largest unit down."""
    subject = _SUBJECT_END.split(_ASIDE.sub("", note))[0]
    return [
        address.steps
        for citation in find_citations(subject)
        if citation.act is None or citation.act.name == act.name
        for address in citation.addresses
    ]


def by_number(articles: Sequence[Article]) -> Numbered:
    found = defaultdict(list)
    for article in articles:
        found[article.number].append(article)
    return found


def follow(
    steps: Steps, here: Article | None, articles: Sequence[Article], index: Numbered | None = None
) -> list[Unit]:
    """The units named, or the nearest above them that exist. The note stands in `here`.

    `index` is the same articles `by_number`, which spares each note a search of them all.
    """
    if steps[-1].level is Level.CHAPTER:
        heading = re.compile(rf"(?i)глава {re.escape(steps[-1].number)}(?:\.(?!\d)| |$)")
        return [article for article in articles if heading.match(article.divisions.chapter)]
    inner = [step for step in steps if step.level not in DIVISIONS]
    units: list[Unit] = [here] if here else []
    if inner and (here is None or inner[0].level.value in (UnitKind.ARTICLE, here.kind)):
        top = inner.pop(0)
        if index and top.number and not top.last:
            articles = index.get(top.number, ())
        named = [a for a in articles if a.kind == top.level.value and covers(top, a.number)]
        # Numbering restarts in an annex.
        beside = [a for a in named if here and a.divisions.annex == here.divisions.annex]
        units = [*(beside or named)]
    if len(inner) > 1 and inner[0] == Step(Level.NOTE):
        # «Пункт 1 примечаний» is примечание 1.
        inner[:2] = [Step(Level.NOTE, inner[1].number, inner[1].last)]
    for step in inner:
        below = [child for unit in units for child in _named(unit, step)]
        if not below:
            break
        units = below
    return units


def covers(step: Step, number: str) -> bool:
    if step.last and number:
        return sort_key(step.number) <= sort_key(number) <= sort_key(step.last)
    return step.number in ("", number) and not step.here


def _named(parent: Unit, step: Step) -> list[Unit]:
    if step.level is Level.PARAGRAPH and parent.kind is UnitKind.ARTICLE:
        # The абзацы of an article with no numbers are counted through all its parts.
        paragraphs = [unit for unit in parent.walk() if unit is not parent]
        return [unit for place, unit in enumerate(paragraphs, 1) if covers(step, str(place))]
    if step.level is Level.PARAGRAPH and step.number == "1":
        return [parent]
    children = [child for child in _reachable(parent) if covers(step, child.number)]
    exact = [child for child in children if child.kind == step.level.value]
    if exact or not step.number or step.level is Level.PARAGRAPH:
        return exact
    # Publishers do call a пункт a часть now and then.
    return [child for child in children if not child.positional]


def _reachable(parent: Unit) -> Iterator[Unit]:
    for child in parent.children:
        yield child
        if child.positional:
            yield from (inner for inner in child.children if not inner.positional)
