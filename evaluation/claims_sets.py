"""The three kinds of file that `bench claims` reads, told apart by their columns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import AliasChoices, BaseModel, ConfigDict, Field

from evaluation.questions import GoldQuestion
from evaluation.rows import read_rows
from steering.runs.records.answer import MAX_QUESTION_CHARS


class _Row(BaseModel):
    model_config = ConfigDict(frozen=True, str_strip_whitespace=True, coerce_numbers_to_str=True)

    id: str


class LabelledClaim(_Row):
    citation: str = Field(min_length=1)
    claim: str = Field(min_length=1, max_length=MAX_QUESTION_CHARS)
    supported: bool
    # The kind of error, or of rewording: number, modality, paraphrase.
    kind: str = "—"
    # The cited provision's first words. A row was labelled on that text, and holds for no other.
    starts: str = ""


class Pair(_Row):
    """TERRa's format."""

    premise: str = Field(min_length=1, max_length=MAX_QUESTION_CHARS)
    hypothesis: str = Field(min_length=1, max_length=MAX_QUESTION_CHARS)
    label: Literal["entailment", "not_entailment"]


class _AnyRow(_Row):
    subject: str = Field(validation_alias=AliasChoices("claim", "premise", "question", "вопрос"))
    claim: str | None = None
    premise: str | None = None


@dataclass
class Sets:
    """Each by its file's name."""

    claims: dict[str, list[LabelledClaim]] = field(default_factory=dict)
    pairs: dict[str, list[Pair]] = field(default_factory=dict)
    questions: dict[str, list[GoldQuestion]] = field(default_factory=dict)


def read_sets(paths: Sequence[Path], limit: int | None = None) -> Sets:
    sets = Sets()
    stems = [path.stem for path in paths]
    for path in paths:
        name = path.stem if stems.count(path.stem) == 1 else str(path)
        first = read_rows(path, _AnyRow)[0]
        if first.claim is not None:
            sets.claims[name] = read_rows(path, LabelledClaim)[:limit]
        elif first.premise is not None:
            sets.pairs[name] = read_rows(path, Pair)[:limit]
        else:
            sets.questions[name] = read_rows(path, GoldQuestion)[:limit]
    return sets
