"""Short conversations, each turn with the articles that answer it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, model_validator

from evaluation.questions import GoldQuestion, named, spaced
from evaluation.rows import read_rows


class Turn(GoldQuestion):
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


def read_dialogues(paths: Sequence[Path], limit: int | None = None) -> dict[str, list[Dialogue]]:
    """One set a file. In a file of plain questions, each is a dialogue of one turn."""
    return {
        name: spaced(read_rows(path, Dialogue), limit)
        if _has_turns(path)
        else [_alone(question) for question in spaced(read_rows(path, GoldQuestion), limit)]
        for name, path in named(paths).items()
    }


class _Row(BaseModel):
    turns: object = None


def _has_turns(path: Path) -> bool:
    return path.suffix == ".jsonl" and read_rows(path, _Row)[0].turns is not None


def _alone(question: GoldQuestion) -> Dialogue:
    return Dialogue(id=question.id, turns=(Turn(**dict(question)),))
