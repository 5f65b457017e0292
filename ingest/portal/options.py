"""The [portal] settings."""

from pydantic import BaseModel, ConfigDict, Field


class PortalOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    enabled: bool = Field(
        default=True,
        description="Whether `fetch` and `update` may contact the official portal. Nothing else "
        "ever does.",
    )
    url: str = Field(
        default="http://actual.pravo.gov.ru:8000/api/ebpi/",
        pattern=r"^https?://[^\s/?#@]+(/[^\s?#]*)?$",
        description="The portal's interface of consolidated editions, or a mirror of it.",
    )
    pause_seconds: float = Field(
        default=1.0, ge=0, le=600, description="The least time between two requests to the portal."
    )
    timeout_seconds: float = Field(
        default=120.0, gt=0, le=3600, description="How long one reply of the portal may take."
    )
