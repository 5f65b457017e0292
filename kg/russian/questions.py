"""The questions inside a sentence that asks several things."""

import re

_ASKING = (
    r"как\w*|что|чем|чего|кто|кому|кого|когда|куда|где|скольк\w+|почему|чь\w+|чей"
    r"|(?:в|на|за|по|с|от|из|до|к|у|при) (?:как\w+|скольк\w+|чего|кого|чь\w+)|(?:не )?\w+ ли"
)
_JOINT = re.compile(rf",? (?:и|а|а также|или) (?=(?:{_ASKING})\b)", re.IGNORECASE)
_OPENS = re.compile(rf"\b(?:{_ASKING})\b", re.IGNORECASE)
_FEWEST_WORDS = 3


def parts_asked(question: str) -> list[str]:
    """«Когда платят и какой штраф?» has two. «Куда и в какой срок подают?» is one, and has none."""
    parts = _JOINT.split(question)
    is_whole = _OPENS.search(parts[0]) and all(len(p.split()) >= _FEWEST_WORDS for p in parts)
    return parts if len(parts) > 1 and is_whole else []
