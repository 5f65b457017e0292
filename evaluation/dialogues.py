"""Short conversations, each turn with the articles that answer it."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field, model_validator

from evaluation.questions import Question


class Turn(Question):
    # It makes sense only after the turns before it.
    follows: bool = False


class Dialogue(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    id: str
    turns: tuple[Turn, ...] = Field(min_length=1)

    @model_validator(mode="before")
    @classmethod
    def _numbered(cls, row: dict[str, Any]) -> dict[str, Any]:
        turns = row.get("turns")
        if not (isinstance(turns, list) and all(isinstance(turn, dict) for turn in turns)):
            return row
        numbered = [{"id": f"{row['id']}/{n}", **turn} for n, turn in enumerate(turns, 1)]
        return row | {"turns": numbered}
