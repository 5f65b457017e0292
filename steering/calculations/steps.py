"""The calculations that a procedure's steps call for, on the matter's facts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from kg.citations.resolving import look_up
from kg.errors import BadInputError
from kg.russian.money import read_number
from kg.store.library import StoredShelf
from steering.calculations.calculator import Calculator
from steering.calculations.facts import read_moment, read_spans
from steering.calculations.fines import fines_of, offender_in, parts_for
from steering.calculations.requests import Counting, DeadlineRequest, SumRequest
from steering.calculations.workdays import DAY
from steering.procedures.model import Calculate, DeadlineCall, FineCall, SumCall
from steering.runs.records.calculation import Fact, Worked


@dataclass
class StepCalculations:
    calculator: Calculator
    shelf: StoredShelf
    facts: Sequence[Fact]
    _done: dict[str, Worked] = field(default_factory=dict)

    def of(self, calls: Iterable[Calculate]) -> tuple[Worked, ...]:
        """One that cannot be made says why, and the others are made all the same."""
        for call in calls:
            offer = Worked(name=call.name, title=call.title, citation=call.cite)
            try:
                result = self._result(call)
            except BadInputError as error:
                result = {"needs": str(error)}
            self._done[call.name] = offer.model_copy(update=result)
        return tuple(self._done.values())

    def _result(self, call: Calculate) -> dict[str, object]:
        if call.deadline:
            return {"deadline": self.calculator.deadline(self._deadline(call.deadline))}
        if call.sum:
            return {"sum": self.calculator.sum(self._sum(call.sum))}
        assert call.fine
        return self._fines(call.cite, call.fine)

    def _deadline(self, call: DeadlineCall) -> DeadlineRequest:
        day, clock = read_moment(self._value(call.start))
        return DeadlineRequest(
            start=day,
            time=clock,
            period=call.period,
            counting=Counting(call.counting),
            before=call.before,
            excluded=tuple(read_spans(self._value(call.excluded))) if call.excluded else (),
        )

    def _sum(self, call: SumCall) -> SumRequest:
        due, last = (read_moment(self._value(name))[0] for name in (call.after, call.last_day))
        if last <= due:
            raise BadInputError(f"На {last:%d.%m.%Y} просрочки нет: срок истекает {due:%d.%m.%Y}.")
        return SumRequest(
            rule=call.rule,
            amount=read_number(self._value(call.amount)),
            first_day=due + DAY,
            last_day=last,
            rate=self._value(call.rate) if call.rate else "",
        )

    def _fines(self, citation: str, call: FineCall) -> dict[str, object]:
        parts = look_up(citation, self.shelf)
        if call.count:
            parts = parts_for(parts[0].article, [(Fraction(self._value(call.count)), call.unit)])
        said = next((fact.value for fact in self.facts if fact.name == call.offender), "")
        if fines := fines_of(parts, offender_in(said), self.shelf.as_of):
            return {"fines": tuple(fines)}
        raise BadInputError(f"В {citation} нет части с такой величиной: прочтите статью целиком.")

    def _value(self, name: str) -> str:
        """Of a fact, or of an earlier deadline."""
        if earlier := self._done.get(name):
            if earlier.deadline is None:
                raise BadInputError(earlier.needs)
            return f"{earlier.deadline.date:%d.%m.%Y}"
        fact = next((fact for fact in self.facts if fact.name == name), None)
        if fact is None or not fact.value:
            raise BadInputError(f"Нужен факт: {fact.title if fact else name}.")
        return fact.value
