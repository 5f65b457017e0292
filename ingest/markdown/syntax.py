"""The words and marks of the Markdown form. Files in it are kept, so these never change."""

import re

from kg.law.tree import CautionKind, UnitKind

VERSION = 1
REPEALED = "*(утратило силу)*"
UNIT_WORDS = {
    UnitKind.PART: "ч.",
    UnitKind.POINT: "п.",
    UnitKind.SUBPOINT: "подп.",
    UnitKind.PARAGRAPH: "абз.",
    UnitKind.NOTE: "примечание",
    UnitKind.TABLE: "таблица",
    UnitKind.ROW: "строка",
}
CAUTION_WORDS = {
    CautionKind.CHANGE: "Изменение",
    CautionKind.SUSPENSION: "Приостановление",
    CautionKind.COURT_RULING: "Решение Конституционного Суда",
}

_INLINE = re.compile(r"[\\*_`<\[\]~]|&(?=#?\w+;)|#$")
_LINE_START = re.compile(r"^(\d+)([.)])|^([-+#>=|])")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")


def escape(text: str, *, opens_line: bool = False) -> str:
    text = _INLINE.sub(r"\\\g<0>", text)
    if opens_line:
        text = _LINE_START.sub(lambda m: f"{m[1] or ''}\\{m[2] or m[3]}", text)
    return text


def unescape(text: str) -> str:
    return " ".join(_ESCAPED.sub(r"\1", text).split())
