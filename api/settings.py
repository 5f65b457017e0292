"""Every setting, from `PRAVOGRAPH_*` variables over `pravograph.toml`."""

import os
import tomllib
from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from pydantic import BaseModel, Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from api.access.options import AccessOptions
from ingest.options import IngestOptions
from kg.errors import BadInputError
from kg.options import CypherOptions, Neo4jOptions
from retrieval.options import EmbeddingOptions, RetrievalOptions
from steering.claims.options import VerifierOptions
from steering.engines.options import EngineOptions
from steering.procedures.options import ProcedureOptions
from steering.runs.options import RunsOptions
from steering.tools.options import ToolsOptions

FILE_NAME = "pravograph.toml"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="PRAVOGRAPH_",
        env_nested_delimiter="_",
        env_nested_max_split=1,
        env_ignore_empty=True,
        extra="forbid",
        frozen=True,
    )

    home: Path = Field(
        default_factory=lambda: user_data_path("pravograph"),
        description="Where the graph, the runs and your procedures are kept; the user's data "
        "folder by default.",
    )
    neo4j: Neo4jOptions = Neo4jOptions()
    cypher: CypherOptions = CypherOptions()
    ingest: IngestOptions = IngestOptions()
    embedding: EmbeddingOptions = EmbeddingOptions()
    retrieval: RetrievalOptions = RetrievalOptions()
    llm: EngineOptions = EngineOptions()
    procedures: ProcedureOptions = ProcedureOptions()
    verifier: VerifierOptions = VerifierOptions()
    runs: RunsOptions = RunsOptions()
    tools: ToolsOptions = ToolsOptions()
    access: AccessOptions = AccessOptions()

    @property
    def answering(self) -> dict[str, BaseModel]:
        """The sections that an answer depends on."""
        names = ("embedding", "retrieval", "llm", "procedures", "verifier")
        return {name: getattr(self, name) for name in names}

    @field_validator("home")
    @classmethod
    def _usable(cls, home: Path) -> Path:
        home = home.expanduser().resolve()
        if home.exists() and not home.is_dir():
            raise ValueError(f"{home} — файл, а нужна папка")
        return home

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        # The file's values arrive as arguments, and the environment overrides them.
        return env_settings, init_settings


def settings_file() -> Path | None:
    """The one in the working folder, or else the one in the home."""
    home = Path(os.environ.get("PRAVOGRAPH_HOME") or user_data_path("pravograph")).expanduser()
    return next((p for p in (Path(FILE_NAME), home / FILE_NAME) if p.is_file()), None)


def load_settings() -> Settings:
    path = settings_file()
    try:
        values: dict[str, Any] = tomllib.loads(path.read_text("utf-8-sig")) if path else {}
        return Settings(**values)
    except ValidationError as error:
        fault = error.errors()[0]
        name = ".".join(map(str, fault["loc"]))
        cause = "такой настройки нет" if fault["type"] == "extra_forbidden" else fault["msg"]
        raise BadInputError(
            f"Настройка {name}: {cause}. Исправьте {path or FILE_NAME} или переменную "
            f"PRAVOGRAPH_{name.replace('.', '_').upper()}."
        ) from error
    except (ValueError, OSError) as error:
        raise BadInputError(
            f"Настройки не прочитаны ({path or 'переменные PRAVOGRAPH_*'}): {error}. "
            "Файл должен быть TOML в UTF-8."
        ) from error
