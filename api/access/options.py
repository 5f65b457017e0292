"""The [access] section of the settings."""

from pydantic import BaseModel, ConfigDict, Field


class AccessOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    require_keys: bool = Field(
        False, description="Ask even the home's owner for a key, though none is issued."
    )
    body_bytes: int = Field(1_000_000, gt=0, description="The largest request, uploads apart.")
    requests_per_minute: int = Field(
        240, gt=0, description="For each user of each API process, where keys are in use."
    )
    at_once: int = Field(
        48, gt=0, description="Requests that one API process works on or queues; the next gets 429."
    )
