"""Every setting, from `PRAVOGRAPH_*` variables over `pravograph.toml`."""

import os
import re
from pathlib import Path

from platformdirs import user_data_path
from pydantic import BaseModel, Field, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from api.access.options import AccessOptions
from ingest.options import IngestOptions
from ingest.portal.options import PortalOptions
from kg.options import CypherOptions, Neo4jOptions
from retrieval.options import EmbeddingOptions, RetrievalOptions
from steering.claims.options import VerifierOptions
from steering.engines.options import EngineOptions
from steering.procedures.options import ProcedureOptions
from steering.runs.options import RunsOptions
from steering.tools.options import ToolsOptions

FILE_NAME = "pravograph.toml"
# Each is a model's name, or else its folder.
_MODELS = ("embedding.model", "retrieval.reranker", "verifier.model", "llm.weights")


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
    portal: PortalOptions = PortalOptions()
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
        home = _folder(home).resolve()
        if home.exists() and not home.is_dir():
            raise ValueError(f"{home} — файл, а нужна папка")
        return home

    @field_validator("*")
    @classmethod
    def _with_folders(cls, section: object, info: ValidationInfo) -> object:
        if not isinstance(section, BaseModel):
            return section
        folders: dict[str, Path | str] = {}
        for name, value in section:
            if isinstance(value, Path):
                folders[name] = _folder(value)
            elif f"{info.field_name}.{name}" in _MODELS:
                folders[name] = _model(value, type(section).model_fields[name].default)
        return section.model_copy(update=folders)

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
    """The one that the user named, or else the home's."""
    if named := os.environ.get("PRAVOGRAPH_SETTINGS"):
        return _from_user(named).absolute()
    path = _from_user(os.environ.get("PRAVOGRAPH_HOME") or user_data_path("pravograph")) / FILE_NAME
    return path.absolute() if path.is_file() else None


def is_windows_path(text: str) -> bool:
    return bool(re.match(r"[A-Za-z]:[\\/]|\\\\", text))


def _folder(path: Path) -> Path:
    if os.name != "nt" and is_windows_path(str(path)):
        raise ValueError(f"{path} — путь Windows, а здесь пути пишутся как /папка/папка")
    try:
        return path.expanduser()
    except RuntimeError:
        raise ValueError(f"в пути {path} после ~ нет «/» или имени пользователя") from None


def _model(name: str, default: str) -> str:
    # The libraries take a folder before the hub, and the working folder may hold a client's files.
    if name == default and Path(name).exists():
        raise ValueError(f"папка {name} в рабочей папке подменила бы модель: перейдите в другую")
    return str(_folder(Path(name))) if name.startswith("~") else name


def _from_user(path: str | Path) -> Path:
    # Unlike Path.expanduser, this leaves an unknown ~name for the caller to report.
    return Path(os.path.expanduser(path))  # noqa: PTH111
