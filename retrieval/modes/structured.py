"""A model's reply as a typed value, by constrained JSON."""

from typing import TypeVar

from llama_index.core.llms import LLM
from pydantic import BaseModel, ValidationError

from kg.errors import UnavailableError

Shape = TypeVar("Shape", bound=BaseModel)


def ask_for(shape: type[Shape], llm: LLM, prompt: str) -> Shape | None:
    """None if the token limit cut the reply short."""
    response = llm.complete(prompt, json_schema=shape.model_json_schema())
    try:
        return shape.model_validate_json(response.text)
    except ValidationError as error:
        if response.additional_kwargs.get("cut_off"):
            return None
        # Some servers accept a constraint and ignore it.
        raise UnavailableError(
            "Сервер модели ответил не по схеме JSON: проверьте его командой pravograph doctor."
        ) from error
