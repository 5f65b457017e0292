"""Which of the portal's editions is in force, and how a loaded one stands to it."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from ingest.portal.client import BadReplyError
from ingest.portal.replies import Card, Redaction, Redactions
from kg.errors import NotFoundError
from kg.law.act import Edition


class Standing(StrEnum):
    CURRENT = "current"
    NEWER = "newer"
    # No later act has amended it, but an amendment took effect after the file's own date.
    UNSURE = "unsure"
    REPEALED = "repealed"
    # Not looked up: an excerpt, or a kind of act that the portal does not keep.
    SKIPPED = "skipped"
    ABSENT = "absent"
    FAILED = "failed"

    @property
    def is_loadable(self) -> bool:
        return self in (Standing.NEWER, Standing.UNSURE, Standing.REPEALED)


@dataclass(frozen=True)
class InForce:
    redaction: Redaction
    # The latest of the acts that have amended it so far, where the captions tell.
    amended: date | None
    is_repealed: bool
    upcoming: list[date]

    @classmethod
    def of(cls, card: Card, found: Redactions) -> "InForce":
        due = [redaction for redaction in found.listed if redaction.is_due]
        past = [redaction for redaction in due if redaction.day <= found.today]
        upcoming = sorted({redaction.day for redaction in due if redaction.day > found.today})
        if upcoming and not past:
            raise NotFoundError(f"акт ещё не действует: он вступит в силу {upcoming[0]:%d.%m.%Y}")
        actual = [redaction for redaction in past if redaction.is_actual]
        if not actual and past and card.is_repealed:
            actual = [max(past, key=lambda redaction: (redaction.day, redaction.id))]
        if len(actual) != 1:
            raise BadReplyError("портал не называет одну действующую редакцию: повторите позже")
        amendments = (r.amended for r in past if r.amended and r.day <= actual[0].day)
        return cls(actual[0], max(amendments, default=None), card.is_repealed, upcoming)

    def standing_of(self, loaded: Edition) -> Standing:
        if self.is_repealed:
            return Standing.CURRENT if loaded.is_repealed() else Standing.REPEALED
        seen = loaded.fetched_at.date() if loaded.fetched_at else loaded.amended
        if self.amended and self.amended > seen:
            return Standing.NEWER
        if loaded.applies_from >= self.redaction.day:
            return Standing.CURRENT
        return Standing.NEWER if loaded.effective else Standing.UNSURE
