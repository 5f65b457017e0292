"""The settings of the graph and of its console."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, SecretStr


class Neo4jOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    uri: str | None = Field(
        None,
        description="Your own Neo4j, 2026.08 or later (`neo4j://…`, `bolt://…` or Aura's "
        "`neo4j+s://…`). "
        "Without it the built-in server is used.",
    )
    user: str = Field("neo4j", description="The user on your own server.")
    password: SecretStr = Field(SecretStr(""), description="That user's password.")
    database: str = Field("neo4j", description="The database on your own server.")
    jars: Path | None = Field(
        None, description="Where the built-in server's jars are kept; the user's cache by default."
    )
    mirror: str | None = Field(None, description="A Maven repository to fetch the jars from.")
    heap_mb: int = Field(1536, ge=512, description="The built-in server's Java heap.")
    page_cache_mb: int | None = Field(
        None,
        ge=64,
        description="The built-in server's page cache; by default fitted to graph and machine.",
    )


class CypherOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    timeout: float = Field(10, gt=0, description="Seconds that a console query may take.")
    rows: int = Field(1000, gt=0, description="Rows after which a result is cut.")
    bytes: int = Field(2_000_000, gt=0, description="Size after which a result is cut.")
    slots: int = Field(3, gt=0, description="Console queries that may run at once.")
