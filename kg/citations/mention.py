"""An act as a text names it, and which stored acts that can mean."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from kg.citations.printing import described
from kg.law.act import Act, ActKind, Edition
from kg.law.issuers import is_listed, may_be
from kg.law.kinds import head_of
from kg.law.known_acts import KnownAct, catalog
from kg.russian.spelling import JURISDICTION, fold, is_amending, title_stems

LAWS = frozenset({ActKind.FEDERAL_LAW, ActKind.FEDERAL_CONSTITUTIONAL_LAW, ActKind.LAW})


_AUTHORITY = re.compile(
    r"\b(?:мин[а-я]{3}|ф[снт][а-я]|мвд|мчс|рос|федеральн|правительств|президент|цб|рф|губернатор)"
)
_FEDERAL = re.compile(rf"фед|фз|закон\w*\s+{JURISDICTION}")
_HEAD_WORDS = re.compile(r"^(?:информационн\w+ )?\w+(?: пленум\w+)?", re.IGNORECASE)


@dataclass(frozen=True)
class ActMention:
    text: str
    start: int
    end: int
    # What its words allow; empty if they do not say.
    kinds: frozenset[ActKind] = frozenset()
    issuer: str = ""
    adopted: date | None = None
    number: str = ""
    title: str = ""
    # A title with no quotes has no sure end: these are its stems and those of the words after it.
    run_on: tuple[str, ...] = ()
    # Named outright. Several for a code in parts.
    known: tuple[KnownAct, ...] = ()
    # The word that names an act other than a law, in the nominative: Письмо.
    head: str = ""
    # «Правил № 354», «ПДД»: the stem that begins the title of the annex that is meant.
    annex: str = ""

    @property
    def name(self) -> str:
        """For a reader; and read again, it names the same act."""
        if len(self.known) == 1:
            return described(self.known[0].act)
        if self.known:
            return self.known[0].code
        if not self.kinds or not self.kinds <= LAWS:
            words = self.text.split()
            head = head_of(self.text).split()
            return " ".join(head + words[len(head) :])
        day = f"от {self.adopted:%d.%m.%Y}" if self.adopted else ""
        title = self.title if self.run_on else self.title and f"«{self.title}»"
        words = ["Закон", self.issuer, day, self.number and f"№ {self.number}", title]
        if self.number.endswith(("-ФЗ", "-ФКЗ")):
            words = [self.number, day, title]
        return " ".join(" ".join(words).split())

    @property
    def definite(self) -> bool:
        """False for «закон о сроках» and «приказ № 5», which may name no statute at all."""
        if self.kinds & {ActKind.ORDER, ActKind.OTHER}:
            return bool(_AUTHORITY.search(fold(self.issuer))) or is_listed(self.issuer)
        return bool(self.known or self.number or self.adopted or not self.run_on)

    def holding(self, first: str, last: str = "", level: str = "статья") -> "ActMention":
        """A code in parts narrowed to the part that has this article, or these chapters."""
        parts = tuple(known for known in self.known if known.may_hold(level, first, last))
        return replace(self, known=parts) if parts and parts != self.known else self

    def as_written_on(self, day: date) -> "ActMention":
        """In a text of 1999 «АПК РФ» is the code of 1995."""
        if not self.known or any((k.act.adopted or day) <= day for k in self.known):
            return self
        code = self.known[0].code
        then = [
            k for k in catalog().acts if code and k.code == code and (k.act.adopted or day) <= day
        ]
        return replace(self, known=(then[-1],)) if then else self

    def among(self, editions: Sequence[Edition]) -> list[Edition]:
        """The editions of every act that fits best. More than one name among them is ambiguity."""
        fits = [self.fit(edition.act) for edition in editions]
        best = max(fits, default=0)
        return [edition for edition, fit in zip(editions, fits, strict=True) if fit == best > 0]

    def fit(self, act: Act) -> int:
        """0 for another act; the more of its title is given, the higher."""
        if self.known:
            return int(any(known.is_act(act) for known in self.known))
        if self.kinds and act.kind not in self.kinds:
            return 0
        if self.adopted and act.adopted and self.adopted != act.adopted:
            return 0
        if self.number and not self._has_number(act):
            return 0
        if not self._has_issuer(act):
            return 0
        if self.number and self.adopted and act.adopted:
            return 1
        if self.title and not (self.run_on and self.number):
            return self.title_fit(act)
        return int(bool(self.number) or (self.adopted is not None and self.adopted == act.adopted))

    def _has_number(self, act: Act) -> bool:
        given, real = fold(self.number), fold(act.number)
        return real in (given, f"{given}-фз", f"{given}-фкз")

    def _has_issuer(self, act: Act) -> bool:
        if act.kind in LAWS:
            if self.issuer:
                return may_be(self.issuer, act.issuer)
            return not (act.issuer and _FEDERAL.match(fold(self.text)))
        issuer = issuer_of(act) if self.issuer else ""
        # An act that was loaded with no issuer contradicts none.
        return not issuer or may_be(self.issuer, issuer)

    def title_fit(self, act: Act) -> int:
        given = title_stems(self.title)
        for real in (title_stems(act.title), title_stems(act.name)):
            if real and real in (given, self.run_on[: len(real)]):
                return 1 + len(real)
        real = title_stems(act.title)
        if len(given) < 2 or given[0] != next(iter(real), None):
            return 0

        if is_amending(act.title) and not is_amending(self.title):
            return 0
        rest = iter(real)
        return int(all(word in rest for word in given))


def issuer_of(act: Act) -> str:
    """Where `Act.issuer` is empty, the name may still tell."""
    if act.issuer or not head_of(act.name) or not re.search("[№«]", act.name):
        return act.issuer
    return _HEAD_WORDS.sub("", re.split("[№«]", act.name)[0]).strip()
