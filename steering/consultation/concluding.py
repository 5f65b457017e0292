"""From the end of a procedure to claims. Each of them goes through the verifier."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from kg.store.library import StoredShelf
from steering.claims.gate import CUT_OFF, admit
from steering.claims.verifier import Verifier
from steering.consultation.abstaining import MODEL_DECLINED, NOT_COVERED
from steering.consultation.findings import Findings, presented, renumbered
from steering.consultation.inquiry import Inquiry
from steering.consultation.quoting import quotations_of
from steering.executor.state import Finished, Paused, RunState
from steering.runs.records.claims import (
    Claim,
    ClaimType,
    DraftClaim,
    GateFailure,
    OpenQuestion,
    QuestionOption,
)
from steering.runs.records.ledger import Entry, EntryKind, Ledger


@dataclass(frozen=True)
class Concluding:
    """Of one run. A procedure that cites its own law has no inquiry, and nothing quoted yet."""

    verifier: Verifier
    ledger: Ledger
    shelf: StoredShelf
    inquiry: Inquiry | None
    quoted: Sequence[Claim]

    def of(self, outcome: Finished | Paused) -> Findings:
        if isinstance(outcome, Paused):
            return self._paused(outcome.state)
        return self._finished(outcome)

    def interrupted(self, state: RunState, why: GateFailure) -> Findings:
        """The model gave no answer, so the user gets the law."""
        return replace(self._judged(self._law(state)), failure=why)

    def so_far(self, raw: str, state: RunState) -> Findings:
        """The claims that the model has closed in a reply that it is still writing."""
        draft = admit(raw, cut_off=True)
        if isinstance(draft, GateFailure):
            return Findings()
        return self._judged(self._verified(draft.claims), state)

    def _paused(self, state: RunState) -> Findings:
        forks = [
            OpenQuestion(
                text=fork.question,
                options=tuple(
                    QuestionOption(id=option.id, text=option.text)
                    for option in fork.options
                    if option.id != f"{fork.step}:missing"
                ),
            )
            for fork in state.questions
        ]
        asked = [OpenQuestion(text=f.clarification) for f in state.questions if f.clarification]
        law = self._quotes(label for fork in state.questions for label in fork.entries)
        return Findings(self._verified(law), [*forks, *asked], waiting=True)

    def _finished(self, outcome: Finished) -> Findings:
        state = outcome.state
        own: Sequence[Claim] = self._verified(self._concluded(state))
        if outcome.answer is None:
            return self._judged(own or self._law(state), state)
        draft = admit(outcome.answer, outcome.cut_off)
        if isinstance(draft, GateFailure):
            return Findings(own, failure=draft) if own else self.interrupted(state, draft)
        if not (draft.claims or own):
            if draft.open_questions:
                return Findings(self._law(state), draft.open_questions, waiting=True)
            return Findings(abstention=MODEL_DECLINED)
        # Apart from the program's quotes, which must not lend a model's conjecture its premises.
        said = self._verified(draft.claims)
        if not (own or any(claim.verified for claim in said)):
            own = self._law(state)
        claims = [*said, *renumbered(own, len(said))]
        # What was lost of a reply that was cut off may be the exception.
        return replace(
            self._judged(claims, state, is_whole=not outcome.cut_off),
            failure=CUT_OFF if outcome.cut_off else None,
            questions=draft.open_questions,
            intents=draft.action_intents,
        )

    def _judged(
        self, claims: Sequence[Claim], state: RunState | None = None, is_whole: bool = True
    ) -> Findings:
        if not claims:
            return Findings(abstention=NOT_COVERED)
        if state and state.conclusions:
            # These provisions are what the conclusions rest on, not what a search came near.
            return Findings(claims)
        answers = self.inquiry is not None and self.inquiry.is_answered_by(claims[0], self.ledger)
        return presented(claims, self.ledger, self.shelf, direct=is_whole and answers)

    def _concluded(self, state: RunState) -> list[DraftClaim]:
        """The procedure's conclusions, and the provisions that they rest on."""
        cited = self._of_law(label for step in state.conclusions for label in step.entries)
        whole = _covering([entry for entry in self.ledger if entry.label in cited])
        conclusions = [
            DraftClaim(
                type=ClaimType.CONJECTURE,
                text=step.conclusion,
                sources=self._of_law(whole.get(label, label) for label in step.entries),
                changed=step.changed,
            )
            for step in state.conclusions
        ]
        return [*conclusions, *self._quotes(label for c in conclusions for label in c.sources)]

    def _law(self, state: RunState) -> Sequence[Claim]:
        read = (label for step in state.steps for label in step.entries)
        return self.quoted or self._verified(self._quotes(read))

    def _quotes(self, labels: Iterable[str]) -> list[DraftClaim]:
        return quotations_of(filter(None, map(self.ledger.get, self._of_law(labels))))

    def _of_law(self, labels: Iterable[str]) -> tuple[str, ...]:
        law = {entry.label for entry in self.ledger if entry.kind is EntryKind.PROVISION}
        return tuple(label for label in dict.fromkeys(labels) if label in law)

    def _verified(self, drafts: Sequence[DraftClaim]) -> list[Claim]:
        return self.verifier.verify(drafts, self.ledger)


def _covering(entries: Sequence[Entry]) -> dict[str, str]:
    """Each label to that of the longest entry that holds it, so that a list is quoted once."""

    def holds(outer: Entry, inner: Entry) -> bool:
        assert outer.source and inner.source
        if outer.source.lapses and outer is not inner:
            return False
        is_within = f"{inner.source.key}/".startswith(f"{outer.source.key}/")
        return is_within and all(line in outer.text for line in inner.text.splitlines())

    longest_first = sorted(entries, key=lambda entry: -len(entry.text))
    return {e.label: next(o.label for o in longest_first if holds(o, e)) for e in entries}
