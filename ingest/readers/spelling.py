"""One spelling for what publishers print differently: spaces, raised numbers, Latin look-alikes."""

import re
import unicodedata

_PLAIN, _RAISED = "0123456789-.", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻˙"
_RAISE = str.maketrans(_PLAIN + "–‑", _RAISED + "⁻⁻")
_LOWER = str.maketrans(_RAISED, _PLAIN)
# People raise the dot or the bracket after a number together with it.
_RAISABLE = re.compile(r"\s*(\d+(?:[-–‑.]\d+)*|[-–‑]\d*)[.,;)\s]*")
# After a number, a Roman numeral or an item's letter; not in «м²» or «5 × 10⁶».
_INDEX = re.compile(
    r"(?:(?<=[\dIVXL])(?<![×x·*] 10)(?<![×x·*]10)|(?<=^[а-я])|(?<=[\"«][а-я]))"
    rf"[⁰¹²³⁴⁵⁶⁷⁸⁹][{_RAISED}]*"
)
_ANY_RAISED = re.compile(f"[{_RAISED}]")
# The Кодекс system writes 19¹ as 19_1.
_UNDERSCORED = re.compile(r"(?<=[\dIVXL])_(?=\d)|(?<=^[а-я])_(?=\d)|(?<=[\"«][а-я])_(?=\d)")
# A terminal's colour codes too.
_INVISIBLE = re.compile(
    "\x1b\\[[\\d;]*m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b-\u200f\u2060\ufeff]"
)
_SOFT_HYPHEN = re.compile("(?:\xad|&shy;)(?:[ \t]*[\n\v][ \t]*(?=[а-яё]))?")
_SYMBOLS = {0xA3: "≤", 0xB0: "°", 0xB1: "±", 0xB3: "≥", 0xB4: "×", 0xB9: "≠", 0xBE: "—"}
_LATIN, _CYRILLIC = "aceopxyABCEHKMOPTX", "асеорхуАВСЕНКМОРТХ"
_TO_CYRILLIC = str.maketrans(_LATIN, _CYRILLIC)
_LOOK_ALIKE = re.compile(f"[{_LATIN}]")
_MIXED_WORD = re.compile(rf"\b(?=[{_LATIN}]*[а-яёА-ЯЁ])[а-яёА-ЯЁ]*[{_LATIN}][{_LATIN}а-яёА-ЯЁ]*\b")


_LONE_LATIN = re.compile(r"(?<=[а-яё] )[acoy](?= [а-яё\d])")
_STRAY_SPACE = re.compile(r" (?=[,;)]|[.:](?: |$))|(?<=\() ")


def raised(text: str) -> str:
    """A superscript run, as readers hand it on until the paragraph is whole."""
    found = _RAISABLE.fullmatch(text)
    return text.replace(found[1], found[1].translate(_RAISE), 1) if found else text


def symbol(code: int) -> str:
    """A character of the Symbol font, which has its own places for signs."""
    return _SYMBOLS.get(code & 0xFF, chr(code & 0xFF) if code & 0xFF < 0x40 else "•")


def visible(text: str) -> str:
    """Without soft hyphens and the other characters that print nothing."""
    return _INVISIBLE.sub("", _SOFT_HYPHEN.sub("", unicodedata.normalize("NFC", text)))


def respell(text: str) -> str:
    text = " ".join(visible(text).split())
    text = text.replace("‑", "-").replace("‐", "-")
    if _ANY_RAISED.search(text):
        text = _INDEX.sub(lambda index: "." + index[0].translate(_LOWER), text)
    if "_" in text:
        text = _UNDERSCORED.sub(".", text)
    if _LOOK_ALIKE.search(text):
        for pattern in (_MIXED_WORD, _LONE_LATIN):
            text = pattern.sub(lambda word: word[0].translate(_TO_CYRILLIC), text)
    # Left where a link began or ended.
    return _STRAY_SPACE.sub("", text)
