"""What the program adds to an answer: the facts that it read, dates, sums, fines and drafts."""

from collections.abc import Sequence
from datetime import date
from fractions import Fraction

from kg.law.provision import Provision
from kg.russian.messages import mentions_in
from kg.russian.terms import root, stems
from kg.store.library import StoredShelf
from steering.calculations import fines
from steering.calculations.calculator import Calculator
from steering.calculations.facts import all_facts, needed_facts
from steering.calculations.offers import deadlines_in, sums_under
from steering.calculations.steps import StepCalculations
from steering.consultation.findings import sources_of
from steering.consultation.inquiry import Inquiry
from steering.executor.state import RunState
from steering.procedures.model import Procedure, Step
from steering.runs.records.answer import Answer, Question, Status
from steering.runs.records.calculation import Fact, FactKind, Paper, Worked
from steering.runs.records.ledger import Ledger


def facts_of(
    question: Question, steps: Sequence[Step] = (), told: Sequence[str] = ()
) -> list[Fact]:
    """Those that the steps need or, if they need none, all that the text has."""
    mentions = list(mentions_in("\n".join([question.text, *told]), date.today()))
    if needed := [need for step in steps for need in step.facts]:
        return needed_facts(needed, mentions, question.facts)
    return all_facts(mentions, question.facts)


def unknown_facts(question: Question, procedure: Procedure | None) -> list[str]:
    """Names that the user gave a value for, and that nothing has. A bad value raises."""
    known = facts_of(question, list(procedure.walk()) if procedure else ())
    return [name for name in question.facts if name not in {fact.name for fact in known}]


def reckoned(
    answer: Answer,
    state: RunState | None,
    calculator: Calculator,
    ledger: Ledger,
    shelf: StoredShelf,
) -> Answer:
    """A procedure computes what its steps call for, once it has come to its end."""
    if answer.status is Status.NEEDS_INPUT:
        return answer
    steps = [step for step in state.procedure.walk() if step.id in state.route] if state else []
    facts = facts_of(answer.question, steps, answer.facts)
    calls = [call for step in steps for call in step.calculate]
    worked = StepCalculations(calculator, shelf, facts).of(calls)
    if not (calls or answer.parts):
        worked = _offered(answer, facts, ledger, shelf)
    parts = (
        part.model_copy(
            update={"calculations": _offered(answer.narrowed_to(part), facts, ledger, shelf)}
        )
        for part in answer.parts
    )
    papers = (Paper(template=d.template, title=d.title) for step in steps for d in step.drafts)
    added = {"read_facts": tuple(facts), "calculations": worked, "drafts": tuple(papers)}
    return answer.model_copy(update=added | {"parts": tuple(parts)})


def _offered(
    answer: Answer, facts: Sequence[Fact], ledger: Ledger, shelf: StoredShelf
) -> tuple[Worked, ...]:
    """From the claim that the answer leads with."""
    lead = [claim for claim in answer.claims[:1] if claim.verified]
    keys = [entry.source.key for entry in sources_of(lead, ledger) if entry.source]
    provision = shelf.provision(keys[0]) if keys else None
    if provision is None:
        return ()
    found = [
        *deadlines_in(lead[0].text, provision, facts, shelf),
        *sums_under(provision, facts, shelf),
    ]
    asked = answer.question.text
    offender = answer.direct and fines.asks_for_penalty(asked) and fines.offender_in(asked)
    if offender and (own := fines.fines_of([provision], offender, shelf.as_of)):
        found.append(Worked(title=f"Наказание: {offender}", fines=tuple(own)))
    return tuple(found)


def parts_by_scale(inquiry: Inquiry, question: Question) -> list[Provision]:
    """The search finds an offence's article, but cannot tell which part 12 000 falls in."""
    if not (inquiry.choice.logits and fines.asks_for_penalty(inquiry.text)):
        return []
    first = inquiry.choice.ranked[0]
    counts = [
        (Fraction(fact.value), unit)
        for fact in facts_of(question)
        if fact.kind is FactKind.COUNT and fact.value
        for _, unit in fines.scales_in(fact.words)
    ]
    parts = fines.parts_for(first.article, counts or fines.scales_in(inquiry.text), inquiry.text)
    # «за неуведомление об утечке 12 000 записей» is about another part that the search found.
    own = _roots(inquiry.text) - _roots(" ".join(part.full_text for part in parts))
    rivals = (p.text for p in inquiry.choice.ranked if p.parent == first.article)
    return [] if any(own & _roots(text) for text in rivals) else parts


def _roots(text: str) -> set[str]:
    return {root(stem.removeprefix("не")) for stem in stems(text)}
