"""Who issued an act other than a federal law, and its number and date, from its title lines."""

import re
from dataclasses import dataclass
from datetime import date

from kg.citations.finding_reviews import review_at
from kg.law.issuers import BODY, REGION, is_listed, issuer_name, joint_issuer
from kg.law.kinds import HEADS, REVIEWER
from kg.russian.dates import DATE, dates_in
from kg.russian.sentences import opens_obliquely
from kg.russian.spelling import JURISDICTION, fold

NUMBER = r"(?:[N№]|No\.?) ?(?P<number>(?:[А-Я]{1,5}[-/]?)?\d[\w@]*(?:(?: ?- ?|/|\.(?=\d))[\w@]+)*)"
_NUMBER = re.compile(rf"(?<!\w){NUMBER}")
_HEAD = re.compile(rf"(?:закон|{'|'.join(HEADS.values())})\b ?")
# Where an issuer's name has surely ended.
_AFTER_ISSUER = re.compile(rf"(?:^| )(?:от\b|об?о? |[\"<]|[№n] ?\S*\d|{DATE}|г\. (?!{REGION}))")
_GOES_ON = re.compile(r"(?:и|по|в|при|для) ")
_REGION_ALONE = re.compile(r"республика [а-я -]+|[а-я -]+ (?:область|край|округ|республика)")
_PLACED = re.compile(rf"{JURISDICTION}|{REGION}|\b(?:города|района|округа|поселения)\b")
_APPROVED = re.compile(
    rf"(?i)\bутв(?:\.|ержден\w*) (?:постановлением )?(президиум.{{0,80}}?) (?:от )?({DATE})"
)
_MOST_LINES = 8


@dataclass(frozen=True)
class Issuer:
    name: str = ""
    # Of a joint act, which each body numbers itself: 6/8.
    number: str = ""
    # The first line after the act's kind and the issuer under it.
    end: int = 0


def read_issuer(lines: list[str], place: int) -> Issuer:
    """`place` is the line that names the act's kind."""
    words, end = _after_head(lines, place)
    rest = " ".join(lines[place : end + 3])
    if words and (joint := _joint_in_line(rest)):
        return Issuer(*joint, end)
    if words:
        return Issuer(words, end=end)
    return Issuer(*_above(lines[max(place - _MOST_LINES, 0) : place]), end)


def region_in(line: str) -> str:
    found = re.search(REGION, fold(line))
    return issuer_name(line[slice(*found.span())]) if found else ""


def scattered(lines: list[str]) -> tuple[date | None, str]:
    """A court prints the number, the place and the date on lines of their own."""
    number = next(filter(None, map(_NUMBER.search, lines)), None)
    day = next((day for line in lines for day in dates_in(line)), None)
    return day, number["number"].replace(" ", "") if number else ""


def read_review(lines: list[str], place: int) -> tuple[str, date | None, str, str]:
    """A review's issuer, day of approval, number and title, from lines with their brackets."""
    title = lines[place]
    for line in lines[place + 1 : place + _MOST_LINES]:
        is_number = bool(_NUMBER.match(line))
        is_rest = line.isupper() if title.isupper() else line[0].islower() or opens_obliquely(line)
        if line.upper().startswith(("УТВ", "(УТВ")) or not (is_number or is_rest):
            break
        if re.match(r"(?i)(?:президиум|судебная коллегия|[IVX]+\.)", line):
            break
        title += " " + line
    named = review_at(title, fold(title), 0)
    title = re.split(r"(?i)[\"»]? ?\((?:утв|ред\.)", title)[0].rstrip('"')
    approved = _APPROVED.search(" ".join(lines))
    issuer = issuer_name(approved[1]) if approved else REVIEWER
    day = dates_in(approved[2])[:1] if approved else [named.adopted] if named else []
    return issuer, next(iter(day), None), named.number if named else "", title


def _after_head(lines: list[str], place: int) -> tuple[str, int]:
    head = _HEAD.match(fold(lines[place]))
    pieces = [lines[place][head.end() :] if head else "", *lines[place + 1 : place + _MOST_LINES]]
    words = ""
    for count, piece in enumerate(pieces):
        folded = fold(piece)
        ending = _AFTER_ISSUER.search(folded)
        own = piece[: ending.start()] if ending else piece
        if count and not (own and _is_more(words, own)):
            return words, place + count
        words = f"{words} {own}".strip()
        if ending:
            return words, place + count + 1
    return words, place + len(pieces)


def _is_more(words: str, line: str) -> bool:
    folded = fold(line)
    if not words:
        return bool(BODY.match(folded) or re.match(REGION, folded) or is_listed(line))
    if re.search(rf"(?:{JURISDICTION}|{REGION})$", fold(words)):
        return bool(_GOES_ON.match(folded))
    return bool(_GOES_ON.match(folded)) or opens_obliquely(line) or words.endswith((",", "-"))


def _joint_in_line(text: str) -> tuple[str, str] | None:
    """«Приказ Минтруда России N 988н, Минздрава России N 1420н от …»"""
    head = _HEAD.match(fold(text))
    pair = rf"([^№\"«]{{3,120}}?) {NUMBER.replace('?P<number>', '')}"
    found = re.match(rf"{pair}(?:,| и) {pair}", text[head.end() :] if head else "")
    if not found or dates_in(found[0]):
        return None
    return _joint([(found[1], found[2]), (found[3], found[4])])


def _above(lines: list[str]) -> tuple[str, str]:
    bodies: list[tuple[str, str]] = []
    is_open = False
    for line in lines:
        folded, number = fold(line), _NUMBER.search(line)
        words = line[: number.start()].strip() if number else line
        begins = BODY.match(folded) or _REGION_ALONE.fullmatch(folded) or is_listed(words)
        if is_open and words and not dates_in(line) and _is_more(bodies[-1][0], words):
            bodies[-1] = f"{bodies[-1][0]} {words}", ""
        elif begins and len(line) < 250 and not dates_in(line):
            bodies.append((words, ""))
        elif words or not is_open:
            is_open = False
            continue
        is_open = not number
        if number:
            bodies[-1] = bodies[-1][0], number["number"]
    if len(bodies) > 1 and all(number for _, number in bodies):
        return _joint(bodies)
    name = issuer_name(bodies[-1][0]) if bodies else ""
    if len(bodies) > 1 and not is_listed(name) and not _PLACED.search(fold(name)):
        # A committee or a department is somebody's.
        outer = issuer_name(bodies[-2][0])
        name = outer if is_listed(outer) else f"{name} {region_in(outer) or outer}"
    return name, ""


def _joint(bodies: list[tuple[str, str]]) -> tuple[str, str]:
    return joint_issuer([issuer_name(name) for name, _ in bodies]), "/".join(n for _, n in bodies)
