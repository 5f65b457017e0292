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
    max_seconds: float = Field(
        default=300,
        gt=0,
        le=86_400,
        description="How long reading a file may take; for a scan or a long PDF, each page.",
    )
    max_memory_mb: int = Field(
        default=2048, gt=0, description="How much memory reading one file may take."
    )
