"""Explanations that are older than the wording of the provisions that they cite."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from itertools import pairwise

from kg.citations.amendments import amending_acts
from kg.law.force import Lapse, LapseKind
from kg.law.provision import Provision

# «(п. 6 в ред. …)» is of the point with all its абзацы, and «(в ред. …)» of its first alone.
_OF_WHOLE_UNIT = re.compile(r"(?i)\W*(?:п|пп|подп|ч|ст|часть|пункт|подпункт|статья)\b")
_NAMED = 3


def mark_predating(articles: Sequence[Provision], cited: Mapping[str, Sequence[Provision]]) -> None:
    """`cited` has, by a unit's key, what its words refer to, in every edition at hand."""
    for article in articles:
        own = {unit: tuple(_lapses(unit, cited.get(unit.key, ()))) for unit in article.walk()}
        for unit in own:
            unit.terms += tuple(lapse for each in (*unit.lead_ins, unit) for lapse in own[each])


def _lapses(unit: Provision, targets: Sequence[Provision]) -> Iterator[Lapse]:
    """One for each period between two changes, which names only what had changed by then."""
    if not targets:
        return
    # Publishers often leave out a ruling's notes, so a point with none is as new as its edition.
    given = max(_amended(unit), default=unit.edition.amended)
    editions = defaultdict(list)
    for target in sorted(targets, key=lambda p: p.edition.applies_from):
        editions[target.id].append(target)
    changes = sorted(
        (day, texts[-1].citation)
        for texts in editions.values()
        for day in _reworded(texts, given)
        if day > given
    )
    for since, until in pairwise([*sorted({day for day, _ in changes}), date.max]):
        last = {citation: day for day, citation in changes if day <= since}
        named = sorted(last, key=lambda citation: last[citation], reverse=True)
        listed = "; ".join(f"{name} — {last[name]:%d.%m.%Y}" for name in named[:_NAMED])
        more = "; …" * (len(named) > _NAMED)
        reason = (
            f"Разъяснение (ред. от {given:%d.%m.%Y}) старше нынешней редакции нормы, "
            f"на которую оно ссылается (изменения: {listed}{more}): "
            "сверьте его с текстом закона."
        )
        yield Lapse(LapseKind.PREDATES, reason, since, until)


def _reworded(texts: Sequence[Provision], given: date) -> set[date]:
    """By its notes; where they tell of nothing later, by comparing its editions."""
    noted = {day for text in texts for unit in text.walk() for day in _amended(unit)}
    return {day for day in noted if day > given} or {
        new.edition.amended for old, new in pairwise(texts) if old.full_text != new.full_text
    }


def _amended(unit: Provision) -> Iterator[date]:
    sentence = (*unit.lead_ins, unit)
    for each in {*unit.ancestors, *sentence}:
        for note in each.notes:
            if each in sentence or not each.text or _OF_WHOLE_UNIT.match(note):
                yield from (day for day, _ in amending_acts(note))
