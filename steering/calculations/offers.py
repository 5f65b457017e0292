"""What can be computed from the provision that an answer leads with."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from kg.citations.resolving import look_up
from kg.errors import BadInputError
from kg.law.provision import Provision
from kg.law.shelf import Shelf
from kg.russian.periods import Term, terms_in
from kg.russian.terms import roots
from kg.russian.thesaurus import legal_terms
from steering.calculations.deadlines import deadline
from steering.calculations.facts import read_moment
from steering.calculations.grounds import formulas
from steering.calculations.requests import Counting, DeadlineRequest
from steering.runs.records.calculation import Fact, FactKind, Worked

_MOST_TERMS = 3
# Procedural codes count time by rules of their own.
_OWN_RULES = ("КоАП РФ", "УК РФ", "УПК РФ", "ГПК РФ", "АПК РФ", "КАС РФ", "НК РФ")
_FRAMING = (
    "день дата момент после соответствующий указанный такой данный настоящий он потребитель "
    "продавец работник работодатель оператор субъект"
)
# The share of the words «предъявления требования» that the words around a date must have.
_SAME_EVENT = 1 / 3


def deadlines_in(
    text: str, provision: Provision, facts: Sequence[Fact], shelf: Shelf
) -> Iterator[Worked]:
    act = provision.edition.act.name
    terms = [] if act in _OWN_RULES else list(dict.fromkeys(terms_in(text)))
    counting = Counting.LABOUR if act == "ТК РФ" else Counting.CIVIL
    for term in terms[:_MOST_TERMS]:
        offer = Worked(
            title=f"Срок «{term.words} {term.since}»",
            citation=provision.citation,
            needs="Назовите день, от которого он считается.",
            request={
                "period": term.words,
                "counting": counting,
                "before": "true" if term.runs_back else "",
            },
        )
        if start := _start_of(term, facts):
            day, clock = read_moment(start.value)
            with suppress(BadInputError):
                asked = DeadlineRequest(
                    start=day,
                    time=clock,
                    period=term.words,
                    counting=counting,
                    before=term.runs_back,
                )
                needs = f"Это верно, если считать от {start.value} («{start.words}»)."
                offer = offer.model_copy(
                    update={"deadline": deadline(asked, shelf), "needs": needs}
                )
        yield offer


def sums_under(provision: Provision, facts: Sequence[Fact], shelf: Shelf) -> Iterator[Worked]:
    sums = {fact.value for fact in facts if fact.kind is FactKind.SUM and fact.value}
    for formula in formulas().formulas:
        with suppress(BadInputError):
            if look_up(formula.cite[0], shelf)[0].article == provision.article:
                yield Worked(
                    title=formula.title,
                    citation=formula.cite[0],
                    needs="Нужны сумма и дни просрочки.",
                    request={"rule": formula.rule, "amount": sums.pop() if len(sums) == 1 else ""},
                )


def _start_of(term: Term, facts: Sequence[Fact]) -> Fact | None:
    """The one date whose words name the event. Two that do so equally are no answer."""
    event = roots(term.since) - roots(_FRAMING)
    dated = [fact for fact in facts if fact.kind in (FactKind.DATE, FactKind.MOMENT)]
    shared = [len(event & roots(" ".join([f.words, *legal_terms(f.words)]))) for f in dated]
    best = max(shared, default=0)
    is_named = best >= min(2, max(1, _SAME_EVENT * len(event))) and shared.count(best) == 1
    return dated[shared.index(best)] if is_named and dated[shared.index(best)].value else None
