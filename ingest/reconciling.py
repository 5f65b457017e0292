"""What the stored editions of an act and a new one say of each other."""

from collections.abc import Sequence

from kg.citations.mention import issuer_of
from kg.law.act import Act, ActKind
from kg.law.issuers import may_be
from kg.law.provision import Provision
from kg.russian.spelling import fold, title_stems

_FEW = 3


def is_fragment(later: Sequence[Provision], earlier: Sequence[Provision]) -> bool:
    """An edition keeps the numbers of what it repeals. One that lacks many is a part of the act."""
    kept = {top.id for top in later}
    lacks = [top.id not in kept for top in earlier if not (top.divisions.annex or top.positional)]
    ending = lacks[::-1].index(False) if False in lacks else len(lacks)
    return sum(lacks) >= max(_FEW, len(lacks) / 2) or ending >= max(_FEW, len(lacks) / 10)


def is_former_name(stored: Act, act: Act) -> bool:
    """Whether this act is the one that was stored with no kind or no issuer: «Акт № 170»."""
    if stored.id == act.id or stored.issuer or stored.kind not in (ActKind.OTHER, act.kind):
        return False
    if stored.kind is ActKind.LAW or stored.kind is ActKind.PRESIDENTIAL_DECREE:
        # With no issuer these are the federal ones.
        return False
    if stored.adopted is None:
        return bool(act.title) and title_stems(stored.title) == title_stems(act.title)
    if (stored.adopted, fold(stored.number)) != (act.adopted, fold(act.number)) or not act.number:
        return False
    is_titled_alike = not stored.title or title_stems(stored.title) == title_stems(act.title)
    named = issuer_of(stored)
    return is_titled_alike and (not named or may_be(named, act.issuer))
