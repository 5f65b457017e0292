"""The calculators as tools."""

from steering.calculations.calculator import Calculator
from steering.calculations.requests import DeadlineRequest, SumRequest
from steering.runs.records.calculation import Deadline, Sum
from steering.tools.tool import Arguments, ReadingTool


class DeadlineArguments(DeadlineRequest, Arguments):
    pass


class SumArguments(SumRequest, Arguments):
    pass


class CalculateDeadline(ReadingTool[DeadlineArguments]):
    """Compute the last day of a period, on the production calendar."""

    name, arguments, output = "calculate_deadline", DeadlineArguments, Deadline

    def __init__(self, calculator: Calculator) -> None:
        self._calculator = calculator

    def read(self, arguments: DeadlineArguments) -> Deadline:
        return self._calculator.deadline(arguments)


class CalculateSum(ReadingTool[SumArguments]):
    """Compute interest or a penalty, as a table by period."""

    name, arguments, output = "calculate_sum", SumArguments, Sum

    def __init__(self, calculator: Calculator) -> None:
        self._calculator = calculator

    def read(self, arguments: SumArguments) -> Sum:
        return self._calculator.sum(arguments)
