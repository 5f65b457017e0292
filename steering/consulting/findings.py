"""From a search, or the end of a procedure, to claims. Each of them goes through the verifier."""

from collections.abc import Iterable, Sequence

from retrieval.result import SearchResult
from steering.claims.gate import GateFailure, admit
from steering.claims.model import Claim, ClaimType, DraftClaim, OpenQuestion, QuestionOption
from steering.claims.verifier import Verifier
from steering.consulting.abstaining import MODEL_DECLINED, NOT_COVERED
from steering.consulting.composing import Findings
from steering.consulting.quoting import quoted_in_answer
from steering.executor.state import Finished, RunState
from steering.ledger import Entry, EntryKind, Ledger


class Examiner:
    """Of one run. `found` is the search for its question, if there was one."""

    def __init__(self, verifier: Verifier, ledger: Ledger, found: SearchResult | None) -> None:
        self._verifier = verifier
        self._ledger = ledger
        self._found = found

    def quoted(self) -> Findings:
        return self._or_abstain(self._verified(self._quotes(self._found_labels())))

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

    def finished(self, outcome: Finished) -> Findings:
        state = outcome.state
        if outcome.answer is None:
            return self._or_abstain(self._verified(self._concluded(state) or self._law(state)))
        draft = admit(outcome.answer, outcome.cut_off)
        if isinstance(draft, GateFailure):
            own = self._concluded(state) or self._law(state)
            return Findings(self._verified(own), failure=draft)
        if not (draft.claims or state.conclusions):
            if draft.open_questions:
                law = self._verified(self._law(state))
                return Findings(law, draft.open_questions, waiting=True)
            return Findings(abstention=MODEL_DECLINED)
        # Apart from the program's quotes, which must not lend a model's conjecture its premises.
        said = self._verified(draft.claims)
        own = self._concluded(state)
        if not (own or any(claim.verified for claim in said)):
            own = self._law(state)
        claims = [*said, *_renumbered(self._verified(own), len(said))]
        return Findings(claims, draft.open_questions, draft.action_intents)

    def _concluded(self, state: RunState) -> list[DraftClaim]:
        """The procedure's conclusions, and the provisions that they rest on."""
        cited = self._of_law(label for step in state.conclusions for label in step.entries)
        whole = _covering([entry for entry in self._ledger if entry.label in cited])
        conclusions = [
            DraftClaim(
                type=ClaimType.CONJECTURE,
                text=step.conclusion,
                sources=self._of_law(whole.get(label, label) for label in step.entries),
            )
            for step in state.conclusions
        ]
        return [*conclusions, *self._quotes(label for c in conclusions for label in c.sources)]

    def _law(self, state: RunState) -> list[DraftClaim]:
        return self._quotes(
            self._found_labels() or [label for step in state.steps for label in step.entries]
        )

    def _found_labels(self) -> list[str]:
        if self._found is None:
            return []
        return [self._ledger.add_passage(p).label for p in quoted_in_answer(self._found)]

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

    @staticmethod
    def _or_abstain(claims: list[Claim]) -> Findings:
        return Findings(claims) if claims else Findings(abstention=NOT_COVERED)


def _covering(entries: Sequence[Entry]) -> dict[str, str]:
    """Each label to that of the longest entry that holds it, so that a list is quoted once."""

    def holds(outer: Entry, inner: Entry) -> bool:
        assert outer.source and inner.source
        is_within = f"{inner.source.key}/".startswith(f"{outer.source.key}/")
        return is_within and all(line in outer.text for line in inner.text.splitlines())

    longest_first = sorted(entries, key=lambda entry: -len(entry.text))
    return {e.label: next(o.label for o in longest_first if holds(o, e)) for e in entries}


def _renumbered(claims: list[Claim], after: int) -> list[Claim]:
    ids = {claim.id: f"c{number}" for number, claim in enumerate(claims, after + 1)}
    return [
        claim.model_copy(
            update={"id": ids[claim.id], "premises": tuple(ids[p] for p in claim.premises)}
        )
        for claim in claims
    ]
