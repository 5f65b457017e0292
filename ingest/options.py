"""The [ingest] settings."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class IngestOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    triplets: Literal["rules", "llm"] = Field(
        default="rules",
        description="What extracts the triplets of an act as it is loaded: grammar rules, which "
        "need no model, or the chat model of [llm], which is asked once for each provision.",
    )
