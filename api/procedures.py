"""Procedures as the commands and routes give them."""

from typing import Self

from pydantic import BaseModel

from steering.procedures.model import Procedure


class ProcedureSummary(BaseModel):
    id: str
    title: str
    description: str
    acts: tuple[str, ...]
    examples: tuple[str, ...]
    status: str
    # Who stands behind it.
    notice: str
    digest: str

    @classmethod
    def of(cls, procedure: Procedure, /, **more: object) -> Self:
        shared = {name: getattr(procedure, name) for name in ProcedureSummary.model_fields}
        return cls.model_validate(shared | more)


class ProcedureOut(ProcedureSummary):
    # With every `use` expanded.
    procedure: Procedure
    mermaid: str
