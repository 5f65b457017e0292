"""Pictures and formulas cannot be read, so the report says where they stand."""

from dataclasses import dataclass, field

# A publisher's logo or the state emblem stands within this many characters of the start.
_COVER = 400
_QUOTED = 60


def unread(where: str) -> str:
    return f"рисунок или формула не прочитаны ({where}): сверьте это место с оригиналом"


@dataclass
class Pictures:
    """Is told a document's text and pictures, in order."""

    doubts: list[str] = field(default_factory=list)
    _length: int = 0
    _last: str = ""

    def text(self, text: str) -> None:
        self._length += len(text.strip())
        self._last = (self._last + text)[-_QUOTED:]

    def picture(self) -> None:
        doubt = unread(f"после слов «…{' '.join(self._last.split())}»")
        if self._length > _COVER and self.doubts[-1:] != [doubt]:
            self.doubts.append(doubt)
