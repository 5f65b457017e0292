"""The nested `cot_guide` dictionaries of TG-RAG's authors, saved as JSON."""

from itertools import count
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from kg.errors import BadInputError
from steering.procedures.loading import MAX_BYTES
from steering.procedures.model import (
    DEFAULT_WORDS,
    FORMAT,
    MAX_CHOICES,
    Knowledge,
    Procedure,
    Step,
)

# Their forks ask nothing: the router reads the thought before it and the branches' words.
_QUESTION = "Какой из вариантов верен?"


class _Guide(BaseModel):
    model_config = ConfigDict(extra="forbid")

    words: str = ""
    knowledge: str | None = None
    max_words: int = Field(DEFAULT_WORDS, ge=0, le=4096)


class _Node(BaseModel):
    model_config = ConfigDict(extra="forbid")

    cot_guide: _Guide | None = None
    choice_words: str = ""
    child_type: Literal["sequential", "parallel", "choices"] | None = None
    child: list["_Node"] = []


def import_graph(path: Path, procedure_id: str, title: str) -> Procedure:
    root = _read(path)
    numbers = count(1)

    def step(node: _Node) -> Step:
        guide, step_id = node.cot_guide or _Guide(), f"step-{next(numbers)}"
        if node.child and node.child_type is None:
            raise BadInputError(f"{path}: у узла есть child, но нет child_type; укажите его.")
        if node.child_type == "choices" and len(node.child) > MAX_CHOICES:
            raise BadInputError(f"{path}: в развилке больше {MAX_CHOICES} ветвей; разделите её.")
        is_fork = node.child_type == "choices" and node.child
        return Step.model_validate(
            {
                "id": step_id,
                "condition": node.choice_words,
                "knowledge": Knowledge(text=guide.knowledge or ""),
                "question": _QUESTION if is_fork else "",
                # Text that the program writes with no model is the author's conclusion.
                **(
                    {"directive": guide.words, "words": guide.max_words}
                    if guide.max_words
                    else {"conclusion": guide.words}
                ),
                node.child_type or "sequential": [step(child) for child in node.child],
            }
        )

    is_chain = root.cot_guide is None and root.child_type == "sequential" and root.child
    stages = tuple(map(step, root.child if is_chain else [root]))
    return Procedure(format=FORMAT, id=procedure_id, title=title, stages=stages)


def _read(path: Path) -> _Node:
    if path.stat().st_size > MAX_BYTES:
        raise BadInputError(f"{path}: файл больше {MAX_BYTES // 1000} КБ; разделите граф.")
    try:
        return _Node.model_validate_json(path.read_text("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise BadInputError(f"{path}: файл не в кодировке UTF-8; сохраните его в ней.") from error
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"])) or "файл"
        raise BadInputError(
            f"{path}: это не граф cot_guide в JSON ({place}: {fault['msg']}). Словарь Python "
            "сохраните через json.dump."
        ) from error
