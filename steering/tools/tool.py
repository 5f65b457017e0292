"""What a tool is: a name, a version, and strict types for what goes in and comes out."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, JsonValue, ValidationError
from pydantic_core import to_json

from kg.errors import BadInputError, UnavailableError
from steering.runs.roles import Role
from steering.tools.grants import Doubt, Grant, Preview


class FaultCode(StrEnum):
    UNKNOWN_TOOL = "unknown_tool"
    UNSUPPORTED_VERSION = "unsupported_version"
    INVALID_ARGUMENTS = "invalid_arguments"
    FORBIDDEN = "forbidden"
    NOT_FOUND = "not_found"
    # The arguments are well formed, and the tool will not act on them.
    REFUSED = "refused"
    UNAVAILABLE = "unavailable"


class FieldFault(BaseModel):
    path: str
    # pydantic's name for it: missing, extra_forbidden, int_type, …
    problem: str


class ToolError(BadInputError):
    def __init__(self, code: FaultCode, message: str, fields: Sequence[FieldFault] = ()) -> None:
        super().__init__(message)
        self.code = code
        self.fields = tuple(fields)


class OutcomeUnknownError(UnavailableError):
    """The act may have happened, so only a person may order it again."""


class Arguments(BaseModel):
    """Nothing is coerced: "3" is not 3, and "Full" is not "full"."""

    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)


class ToolSpec(BaseModel):
    name: str
    version: int
    description: str
    # None for a tool that only reads.
    granted_by: Role | None
    input_schema: dict[str, Any]
    output_schema: dict[str, Any]


@dataclass(frozen=True)
class Proposal:
    """What an irreversible call would do, as things stand."""

    summary: str
    # Changes whenever the same arguments would act on something else.
    target: str
    run_id: str | None = None
    doubts: tuple[Doubt, ...] = ()
    allowed_by_policy: bool = False
    preview: Preview | None = None


A = TypeVar("A", bound=Arguments)


class Tool(Generic[A]):
    """The docstring of a tool is its description."""

    name: ClassVar[str]
    # Any change to either schema that could break a caller takes a new version.
    version: ClassVar[int] = 1
    arguments: type[A]
    output: ClassVar[type[BaseModel]]

    @property
    def spec(self) -> ToolSpec:
        return ToolSpec(
            name=self.name,
            version=self.version,
            description=self.__doc__ or "",
            granted_by=self.granted_by if isinstance(self, IrreversibleTool) else None,
            input_schema=self.arguments.model_json_schema(),
            output_schema=self.output.model_json_schema(mode="serialization"),
        )

    def parse(self, arguments: JsonValue) -> A:
        try:
            return self.arguments.model_validate_json(to_json(arguments))
        except ValidationError as error:
            faults = [
                FieldFault(path=".".join(map(str, fault["loc"])), problem=fault["type"])
                for fault in error.errors()
            ]
        listed = "; ".join(f"{fault.path}: {fault.problem}" for fault in faults)
        message = f"Аргументы не соответствуют схеме инструмента {self.name} ({listed})."
        raise ToolError(FaultCode.INVALID_ARGUMENTS, message, faults)


class ReadingTool(Tool[A], ABC):
    @abstractmethod
    def read(self, arguments: A) -> BaseModel: ...


class IrreversibleTool(Tool[A], ABC):
    granted_by: ClassVar[Role] = Role.REVIEWER
    # Whether the same call can be due again: a removed act may be loaded anew.
    repeatable: ClassVar[bool] = True
    # The least role that may ask for it.
    asked_by: ClassVar[Role] = Role.READER
    # What a model is told that it does.
    purpose_ru: ClassVar[str]

    def offer(self, run_id: str) -> dict[str, Any] | None:
        """The schema of the arguments that this run's model may give; None if it cannot be used."""
        return self.arguments.model_json_schema() | {"description": self.purpose_ru}

    @abstractmethod
    def propose(self, arguments: A, owner: str) -> Proposal:
        """Changes nothing."""

    @abstractmethod
    def act(self, arguments: A, grant: Grant) -> BaseModel:
        """Raises a PravographError only if it did nothing, or else OutcomeUnknownError."""
