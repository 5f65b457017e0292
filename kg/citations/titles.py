"""Where an act's title ends: at its quote mark, with a listed name, or with its noun phrase."""

import re
from functools import cache

from kg.law.known_acts import KnownAct, catalog
from kg.russian.morphology import analyzer
from kg.russian.spelling import JURISDICTION, stem, title_stems

_NEXT_WORD = re.compile(rf"[\s,()/-]*(?:(?P<where>(?:в\s+)?{JURISDICTION})|(?P<word>[^\W_]+))")
_OPENING_QUOTE = re.compile(r'\s*"(?=\w)')
_QUOTE = re.compile(r'(?P<opens>(?<=[\s(])"(?=\w))|"')
_LONGEST_TITLE = 600


def quoted_title(text: str, folded: str, start: int) -> tuple[str, int] | None:
    opening = _OPENING_QUOTE.match(folded, start)
    if opening is None:
        return None
    depth, closings = 1, []
    for quote in _QUOTE.finditer(folded, opening.end(), opening.end() + _LONGEST_TITLE):
        depth += 1 if quote["opens"] else -1
        if not quote["opens"]:
            closings.append(quote.end())
        if depth == 0:
            return text[opening.end() : quote.start()], quote.end()
    # One quote mark often closes both a title and the title inside it.
    return (text[opening.end() : closings[0]], closings[0]) if closings else None


def listed_name(
    folded: str, start: int, names: dict[tuple[str, ...], list[KnownAct]]
) -> tuple[list[KnownAct], int]:
    """The acts under the longest of the names that begins here, and where it ends."""
    found: tuple[list[KnownAct], int] = [], start
    stems: tuple[str, ...] = ()
    end = start
    while word := _NEXT_WORD.match(folded, end):
        if word["word"]:
            stems += (stem(word["word"]),)
            if len(stems) == 1 and len(stems[0]) <= 3 < len(word["word"]):
                # «Касается» has the stem of КАС.
                break
        elif not stems or word[0].lstrip()[0] in ",(":
            break
        if stems not in _beginnings():
            break
        end = word.end()
        if stems in names:
            closes = folded.count("(", start, end) > folded.count(")", start, end)
            found = names[stems], end + (closes and folded[end : end + 1] == ")")
    return found


def unquoted_title(text: str, folded: str, start: int) -> tuple[int, tuple[str, ...]]:
    """Where an unquoted title seems to end, and the stems from its start to well past that."""
    end = place = start
    while place - start < _LONGEST_TITLE and (word := _NEXT_WORD.match(folded, place)):
        if word["word"] and place > start:
            if word[0].strip() != word["word"] and not word[0].startswith("-"):
                break
            if not _continues_title(word["word"]):
                break
        place = word.end()
        if word["where"] or len(word["word"]) > 2 or end == start:
            end = place
    return end, title_stems(text[start : start + _LONGEST_TITLE])


def _continues_title(word: str) -> bool:
    if word in ("и", "в", "с", "о", "об", "на", "по", "для"):
        return True
    if re.fullmatch(r"ст|стать\w+|част[ьи]\w*|пункт\w*", word):
        return False
    return any(
        form.tag.POS in ("NOUN", "ADJF") and form.tag.case != "nomn" and "Apro" not in form.tag
        for form in analyzer().parse(word)[:3]
    )


@cache
def _beginnings() -> set[tuple[str, ...]]:
    names = (*catalog().by_name, *catalog().by_subject)
    return {name[:length] for name in names for length in range(1, len(name) + 1)}
