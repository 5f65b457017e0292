"""From a search, or the end of a procedure, to claims. Each of them goes through the verifier."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from kg.law.provision import Provision
from kg.store.library import StoredShelf
from steering.claims.gate import CUT_OFF, admit
from steering.claims.verifier import Verifier
from steering.consultation.abstaining import MODEL_DECLINED, NOT_COVERED
from steering.consultation.composing import Findings
from steering.consultation.inquiry import Inquiry
from steering.consultation.quoting import quoted_in_answer
from steering.executor.state import Finished, RunState
from steering.runs.records.claims import (
    Claim,
    ClaimType,
    DraftClaim,
    GateFailure,
    OpenQuestion,
    QuestionOption,
)
from steering.runs.records.ledger import Entry, EntryKind, Ledger


class Examiner:
    """Of one run. A procedure that cites its own law has no inquiry."""

    def __init__(self, verifier: Verifier, ledger: Ledger, shelf: StoredShelf) -> None:
        self._verifier = verifier
        self._ledger = ledger
        self._shelf = shelf

    def quoted(self, inquiry: Inquiry) -> Findings:
        return self._judged(self._verified(self._quotes(self._found_labels(inquiry))), inquiry)

    def presented(
        self, claims: Sequence[Claim], direct: bool, withheld: Sequence[Claim] = ()
    ) -> Findings:
        """Only the article that answers is the answer. All other true text is merely near."""
        numbered = _renumbered([*claims, *withheld], 0)
        shown = numbered[: len(claims)]
        answering = self._article(shown[0]) if direct else None
        nearest = [c.id for c in shown if c.verified and self._article(c) != answering]
        return Findings(shown, direct=direct, nearest=nearest, withheld=numbered[len(claims) :])

    def paused(self, state: RunState) -> Findings:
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

    def interrupted(self, state: RunState, inquiry: Inquiry | None, why: GateFailure) -> Findings:
        """The model gave no answer, so the user gets the law."""
        found = self._judged(self._verified(self._law(state, inquiry)), inquiry)
        return replace(found, failure=why)

    def so_far(self, raw: str, inquiry: Inquiry | None, state: RunState) -> Findings:
        """The claims that the model has closed in a reply that it is still writing."""
        draft = admit(raw, cut_off=True)
        if isinstance(draft, GateFailure):
            return Findings()
        return self._judged(self._verified(draft.claims), inquiry, state)

    def finished(self, outcome: Finished, inquiry: Inquiry | None) -> Findings:
        state = outcome.state
        own = self._concluded(state)
        if outcome.answer is None:
            return self._judged(self._verified(own or self._law(state, inquiry)), inquiry, state)
        draft = admit(outcome.answer, outcome.cut_off)
        if isinstance(draft, GateFailure):
            if own:
                return Findings(self._verified(own), failure=draft)
            return self.interrupted(state, inquiry, draft)
        if not (draft.claims or own):
            if draft.open_questions:
                law = self._verified(self._law(state, inquiry))
                return Findings(law, draft.open_questions, waiting=True)
            return Findings(abstention=MODEL_DECLINED)
        # Apart from the program's quotes, which must not lend a model's conjecture its premises.
        said = self._verified(draft.claims)
        if not (own or any(claim.verified for claim in said)):
            own = self._law(state, inquiry)
        claims = [*said, *_renumbered(self._verified(own), len(said))]
        found = self._judged(claims, inquiry, state)
        if outcome.cut_off:
            # What was lost may be the exception.
            found = replace(self._judged(claims, None, state), failure=CUT_OFF)
        return replace(found, questions=draft.open_questions, intents=draft.action_intents)

    def _judged(
        self, claims: list[Claim], inquiry: Inquiry | None, state: RunState | None = None
    ) -> Findings:
        if not claims:
            return Findings(abstention=NOT_COVERED)
        if state and state.conclusions:
            # These provisions are what the conclusions rest on, not what a search came near.
            return Findings(claims)
        direct = inquiry is not None and inquiry.is_answered_by(claims[0], self._ledger)
        return self.presented(claims, direct)

    def _concluded(self, state: RunState) -> list[DraftClaim]:
        """The procedure's conclusions, and the provisions that they rest on."""
        cited = self._of_law(label for step in state.conclusions for label in step.entries)
        whole = _covering([entry for entry in self._ledger if entry.label in cited])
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

    def _law(self, state: RunState, inquiry: Inquiry | None) -> list[DraftClaim]:
        found = self._found_labels(inquiry) if inquiry else []
        return self._quotes(found or [label for step in state.steps for label in step.entries])

    def _found_labels(self, inquiry: Inquiry) -> list[str]:
        passages = quoted_in_answer(
            inquiry.closest, inquiry.found.query, self._shelf, is_answer=inquiry.is_sure
        )
        return [self._ledger.add_passage(passage).label for passage in passages]

    def _quotes(self, labels: Iterable[str]) -> list[DraftClaim]:
        return [
            DraftClaim(type=ClaimType.QUOTE, text=entry.text, sources=(label,))
            for label in self._of_law(labels)
            if (entry := self._ledger.get(label))
        ]

    def _of_law(self, labels: Iterable[str]) -> tuple[str, ...]:
        law = {entry.label for entry in self._ledger if entry.kind is EntryKind.PROVISION}
        return tuple(label for label in dict.fromkeys(labels) if label in law)

    def _verified(self, drafts: Sequence[DraftClaim]) -> list[Claim]:
        return self._verifier.verify(drafts, self._ledger)

    def _article(self, claim: Claim) -> Provision | None:
        entries = (self._ledger.get(label) for label in claim.sources)
        source = next((entry.source for entry in entries if entry and entry.source), None)
        provision = source and self._shelf.provision(source.key)
        return provision.article if provision else None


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


def _renumbered(claims: list[Claim], after: int) -> list[Claim]:
    ids = {claim.id: f"c{number}" for number, claim in enumerate(claims, after + 1)}
    return [
        claim.model_copy(
            update={"id": f"c{number}", "premises": tuple(map(ids.get, claim.premises))}
        )
        for number, claim in enumerate(claims, after + 1)
    ]
