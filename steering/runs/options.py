"""The [runs] section of the settings."""

from pydantic import BaseModel, ConfigDict, Field, SecretStr


class RunsOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    url: SecretStr | None = Field(
        default=None,
        description="Where runs, ledgers and the audit log are kept: "
        "`postgresql://user:password@host/database`. Unset, they are in `runs.sqlite` "
        "in the home folder.",
    )
    retention_days: int | None = Field(
        default=None,
        ge=1,
        le=36_500,
        description="Erase a conversation this many days after its last activity. "
        "Unset, nothing is erased.",
    )
