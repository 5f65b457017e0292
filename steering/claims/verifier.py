"""Gives each claim its verdict, reading only the ledger."""

from collections.abc import Sequence

from steering.claims.model import Claim, ClaimType, DraftClaim, Span, Verdict
from steering.claims.options import VerifierOptions
from steering.ledger import Ledger


class Verifier:
    def __init__(self, options: VerifierOptions) -> None:
        self._options = options

    def verify(self, drafts: Sequence[DraftClaim], ledger: Ledger) -> list[Claim]:
        return [self._claim(f"c{n}", draft, ledger) for n, draft in enumerate(drafts, 1)]

    def _claim(self, id: str, draft: DraftClaim, ledger: Ledger) -> Claim:
        entries = [entry for label in draft.sources if (entry := ledger.get(label))]
        law = [entry for entry in entries if entry.source and not entry.source.repealed]
        spans = [
            Span(entry=entry.label, start=0, end=len(entry.text))
            for entry in law
            if draft.type is ClaimType.QUOTE and draft.text == entry.text
        ]
        return Claim(
            id=id,
            type=draft.type,
            text=draft.text,
            citations=tuple(entry.heading for entry in law),
            verdict=Verdict.SUPPORTED if spans else Verdict.UNCHECKED,
            reason="Цитата дословная." if spans else "Утверждение не проверялось.",
            sources=tuple(entry.label for entry in entries),
            spans=tuple(spans),
        )
