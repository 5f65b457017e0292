"""What a title block says of its act's repeal."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from ingest.blocks import Block
from kg.law.force import day_after
from kg.russian.dates import DATE, dates_in

MARK = re.compile(
    r"(?:^|\()(?:Документ |Фактически )?(?:утратил[ао]? силу|отмен[её]н[ао]?\b|не действует)",
    re.IGNORECASE,
)
_DECLARED = re.compile(r"[Нн]астоящ(?:ий|ее) [\w ]{3,40} признано? утратившим силу")
ANNOUNCED = re.compile(
    r"(?i)(?:^|\(|\bдокумент |\bнастоящ(?:ий|ее) (?:\w+ ){1,3})"
    r"(?:утрачивает силу|утратит силу|признается утратившим силу)"
)
_EXPIRY = re.compile(rf"Срок действия документа (?:ограничен|ист[её]к|-) ({DATE})")
_FROM = re.compile(rf"(?<!в силу )\b[Сс]о? ({DATE})")
_BY = re.compile(rf"\bот ({DATE})")


@dataclass(frozen=True)
class Repeal:
    """The fields of a `Statute`. None of them depends on the day of reading."""

    is_marked: bool = False
    since: date | None = None
    by: date | None = None


def read_repeal(blocks: Sequence[Block]) -> Repeal:
    found = [repeal for block in blocks if (repeal := _repeal_in(block))]
    since = next((repeal.since for repeal in found if repeal.since), None)
    by = next((repeal.by for repeal in found if repeal.by), None)
    return Repeal(any(repeal.is_marked for repeal in found), since, None if since else by)


def _repeal_in(block: Block) -> Repeal | None:
    text = block.text
    if declared := _DECLARED.search(text):
        return Repeal(True, _day(_FROM, text[declared.end() :][:30]), _day(_BY, text))
    # A list of amending acts may say that one of them is repealed.
    is_list = block.is_note or len(dates_in(text)) > 3
    if mark := (MARK.match if is_list else MARK.search)(text):
        rest = text[mark.end() :].partition(")")[0]
        return Repeal(True, _day(_FROM, rest), _day(_BY, rest))
    if ANNOUNCED.search(text) and (since := _day(_FROM, text)):
        return Repeal(since=since)
    if last := _day(_EXPIRY, text):
        return Repeal(since=day_after("до", last))
    return None


def _day(pattern: re.Pattern[str], text: str) -> date | None:
    return next(iter(dates_in(" ".join(pattern.findall(text)))), None)
