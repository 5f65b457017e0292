"""The [procedures] section of the settings."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field


class ProcedureOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    directory: Path | None = Field(
        None,
        description="Folder of your own procedures, which must exist. By default, "
        "`procedures` in the home.",
    )
    default: str = Field(
        "consultation", description="The procedure that a model follows when none is named."
    )
    min_confidence: float = Field(
        0.8,
        ge=0,
        le=1,
        description="A fork asks the user unless both readings give one option this probability. "
        "With 0 there is no second reading.",
    )
    word_scale: float = Field(1.0, gt=0, le=20, description="Multiplies every step's word budget.")
    tokens_per_word: float = Field(
        3.0, gt=0, le=20, description="Turns a word budget into the model's token limit."
    )
    knowledge_chars: int = Field(
        6000, ge=1, description="Most characters of provisions in one step's prompt."
    )
    answer_chars: int = Field(
        12000, ge=1, description="Most characters of provisions in the final answer's prompt."
    )
    answer_tokens: int = Field(1024, ge=16, description="Token limit of the final answer.")
    timeout: float = Field(
        1800, gt=0, description="Seconds after which a run is stopped. It can be resumed."
    )
