"""Which acts amended an edition's provisions, as far as its publisher's notes tell."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from kg.citations.finding_acts import ActReader
from kg.law.provision import Provision
from kg.russian.spelling import fold

# A note may as well point to a guide or a ruling; only these words record an amendment.
_AMENDS = re.compile(r"в ред|введен|утратил|исключен|дополнен|изменен|изложен")
_DATED = re.compile(r"\bот\s+\d")


@dataclass(frozen=True)
class Amendment:
    adopted: date
    number: str
    provisions: list[Provision]


def amendments(articles: Sequence[Provision]) -> list[Amendment]:
    """Newest first."""
    amended: dict[tuple[date, str], list[Provision]] = defaultdict(list)
    for provision in (each for article in articles for each in article.walk()):
        for act in {act for note in provision.notes for act in amending_acts(note)}:
            amended[act].append(provision)
    return [Amendment(*act, amended[act]) for act in sorted(amended, reverse=True)]


def amending_acts(note: str) -> Iterator[tuple[date, str]]:
    if not _AMENDS.search(fold(note)):
        return
    # In «законов от … N 261-ФЗ, от … N 266-ФЗ» only its date begins each act.
    for dated in _DATED.finditer(note):
        mention = ActReader(f"закон {note[dated.start() :]}").at(0)
        if mention and mention.adopted and mention.number:
            yield mention.adopted, mention.number
