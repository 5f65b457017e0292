"""The [tools] section of the settings."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, HttpUrl, SecretStr


class ToolsOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    webhook_url: HttpUrl | None = Field(
        default=None,
        description="Where a released opinion is posted. Unset, nothing can be released.",
    )
    webhook_secret: SecretStr | None = Field(
        default=None,
        description="Signs each release: the `X-Pravograph-Signature` header is the body's "
        "HMAC-SHA256 under this secret.",
    )
    webhook_timeout: float = Field(
        default=10, gt=0, le=120, description="Seconds to wait for the webhook."
    )
    offered: tuple[Literal["release_opinion", "publish_procedure", "remove_act"], ...] = Field(
        default=("release_opinion",),
        description="The tools that a model may propose at the end of a procedure. A proposal "
        "runs only when the run's owner approves it. `[]` offers none.",
    )
    release_verified: bool = Field(
        default=False,
        description="Release an opinion with no reviewer when every claim in it is verified.",
    )
