"""The calculators, on the loaded law and the user's rates."""

from dataclasses import dataclass

from kg.store.library import Library
from steering.calculations.deadlines import deadline
from steering.calculations.key_rate import KeyRates
from steering.calculations.requests import DeadlineRequest, SumRequest
from steering.calculations.sums import compute_sum
from steering.runs.records.calculation import Deadline, Sum


@dataclass(frozen=True)
class Calculator:
    library: Library
    key_rates: KeyRates

    def deadline(self, request: DeadlineRequest) -> Deadline:
        return deadline(request, self.library.shelf())

    def sum(self, request: SumRequest) -> Sum:
        return compute_sum(request, self.key_rates.table(), self.library.shelf())
