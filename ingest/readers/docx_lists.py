"""Word stores no automatic number: it counts them when it draws the page."""

import re

from ingest.readers.numbering import Numerals
from ingest.readers.packages import Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_NUMERALS = {
    **{"upperRoman": Numerals.ROMAN, "lowerRoman": Numerals.SMALL_ROMAN},
    **dict.fromkeys(("lowerLetter", "russianLower"), Numerals.LETTERS),
    **dict.fromkeys(("upperLetter", "russianUpper"), Numerals.CAPITALS),
}


class Lists:
    def __init__(self, numbering: Element) -> None:
        kinds = list(numbering.iter(W + "abstractNum"))
        by_style = {value(kind, "styleLink"): kind for kind in kinds if value(kind, "styleLink")}
        self._kinds = {
            kind.get(W + "abstractNumId", ""): by_style.get(value(kind, "numStyleLink"), kind)
            for kind in kinds
        }
        self._lists = {item.get(W + "numId"): item for item in numbering.iter(W + "num")}
        self._counts: dict[Element, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def label(self, list_id: str, depth: int) -> str:
        item = self._lists.get(list_id)
        if item is None or (kind := self._kinds.get(value(item, "abstractNumId"))) is None:
            return ""
        levels = {
            int(level.get(W + "ilvl", 0)): level
            for level in (*kind.iter(W + "lvl"), *item.iter(W + "lvl"))
        }
        if depth not in levels or value(levels[depth], "numFmt") in ("bullet", "none"):
            return ""
        starts = {n: int(value(level, "start", "1")) for n, level in levels.items()}
        counts = {
            n: count
            for n, count in self._counts.get(kind, {}).items()
            # Articles may run on through the chapters.
            if n <= depth or (n in levels and int(value(levels[n], "lvlRestart", "9")) <= depth)
        }
        counts[depth] = counts.get(depth, starts[depth] - 1) + 1
        restart = item.find(f"{W}lvlOverride[@{W}ilvl='{depth}']/{W}startOverride")
        if restart is not None and (list_id, depth) not in self._begun:
            counts[depth] = int(restart.get(W + "val", 1))
        self._begun.add((list_id, depth))
        self._counts[kind] = counts
        # Under section II, «legal» numbering prints 2.1.
        is_legal = levels[depth].find(W + "isLgl") is not None

        def printed(place: re.Match[str]) -> str:
            level = int(place[1]) - 1
            name = value(levels[level], "numFmt") if level in levels and not is_legal else ""
            count = counts.get(level, starts.get(level, 1))
            return _NUMERALS.get(name, Numerals.ARABIC).print(count)

        return re.sub(r"%(\d)", printed, value(levels[depth], "lvlText")) + " "


def value(parent: Element, name: str, default: str = "") -> str:
    child = parent.find(W + name)
    return default if child is None else child.get(W + "val", default)
