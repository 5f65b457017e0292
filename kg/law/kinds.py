"""An act's kind, from the word that names it and the body that issued it."""

import re

from kg.law.act import ActKind
from kg.law.issuers import issuer_name
from kg.russian.spelling import fold, title_stems

# The words that name an act other than a law: as printed, and folded in any case.
HEADS = {
    "Указ": r"указ(?:а|у|ом|е)?",
    "Приказ": r"приказ(?:а|у|ом|е)?",
    "Информационное письмо": r"информационн\w+\s+письм(?:о|а|у|ом|е)",
    "Письмо": r"письм(?:о|а|у|ом|е)",
    "Обзор": r"обзор(?:а|у|ом|е)?",
    "Акт": r"акт(?:а|у|ом|е)?",
    **{
        word: rf"{word[:-1].lower()}(?:е|я|ю|ем|и)"
        for word in (
            *("Постановление", "Распоряжение", "Определение", "Решение", "Указание"),
            *("Положение", "Инструкция", "Разъяснение"),
        )
    },
}
# What acts approve, and lawyers then cite by the approving act's number: «Правила № 354».
ANNEX_NOUN = (
    r"(?:правил(?:а|ам|ами|ах)?|(?:требовани|положени|услови|указани|изменени)(?:е|я|й|ю|ям|ями|ях|ем|и)"
    r"|поряд(?:ок|ка|ку|ком|ке)|переч(?:ень|ня|ню|нем|не)|спис(?:ок|ка|ку|ком|ке)"
    r"|(?:инструкци|концепци|стратеги|рекомендаци)(?:я|и|ю|ей|й|ям|ями|ях)|методик(?:а|и|е|у|ой)"
    r"|(?:регламент|состав|стандарт|план|устав)(?:а|у|ом|е)?|(?:программ|форм)(?:а|ы|е|у|ой))\b"
)
# Whose a review of practice is, unless it says otherwise.
REVIEWER = "Президиума ВС РФ"
_HEADS = {word: re.compile(rf"{pattern}\b") for word, pattern in HEADS.items()}
_KINDS = {
    "Закон": ActKind.LAW,
    "Указ": ActKind.PRESIDENTIAL_DECREE,
    "Приказ": ActKind.ORDER,
    "Постановление": ActKind.RESOLUTION,
    "Распоряжение": ActKind.DIRECTIVE,
    "Обзор": ActKind.PRACTICE_REVIEW,
    **dict.fromkeys(("Письмо", "Информационное письмо", "Разъяснение"), ActKind.LETTER),
}
_COURT = re.compile(r"\b(?:вс|вас|кс|суда)\b")
_PLENUM = re.compile(r"(?i)\bпленум\w* ?")


def head_of(words: str) -> str:
    """«Письмо» for words that begin «письмом …». Empty if they begin otherwise."""
    folded = fold(words)
    return next((word for word, pattern in _HEADS.items() if pattern.match(folded)), "")


def classify(head: str, issuer: str) -> tuple[ActKind, str]:
    """The kind, and the issuer as `Act` keeps it."""
    issuer = issuer_name(issuer)
    if _PLENUM.match(issuer):
        court = issuer_name(_PLENUM.sub("", issuer))
        return ActKind.PLENUM_RULING, "" if title_stems(court) == ("вс",) else court
    kind = _KINDS.get(head, ActKind.OTHER)
    if _COURT.search(fold(issuer)):
        if head in ("Обзор", "Информационное письмо"):
            return ActKind.PRACTICE_REVIEW, issuer
        if head in ("Постановление", "Определение", "Решение"):
            return ActKind.COURT_RULING, issuer
    if (head, issuer) == ("Постановление", "Правительства РФ"):
        return ActKind.GOVERNMENT_DECREE, ""
    return kind, "" if (head, issuer) == ("Указ", "Президента РФ") else issuer
