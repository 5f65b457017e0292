"""The [llm] section of the settings."""

import pkgutil
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, HttpUrl, SecretStr, field_validator

# Each protocol's module, found without importing it.
ADAPTERS = {
    found.name.replace("_", "."): f"{__package__}.adapters.{found.name}"
    for found in pkgutil.iter_modules([str(Path(__file__).with_name("adapters"))])
}
RuntimeName = Literal["vllm", "llama.cpp", "ollama", "onnx"]


class EngineOptions(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    url: str | None = Field(
        None,
        description="The model server, such as `http://127.0.0.1:8000`, or several replicas "
        "separated by commas. Without it the built-in model answers while it is started, and "
        "otherwise answers are quoted provisions.",
    )
    kind: str = Field("vllm", description="The server's protocol: `vllm`, `llama.cpp` or `ollama`.")
    model: str | None = Field(None, description="The model's name. By default, the server's first.")
    api_key: SecretStr | None = Field(None, description="Sent to the server as a bearer token.")
    router_url: str | None = Field(
        None, description="A server with a small model that takes the forks instead."
    )
    router_kind: str | None = Field(
        None, description="The router's protocol, if it is not the main server's."
    )
    router_model: str | None = Field(
        None, description="The router's model. By default, its server's first."
    )
    router_api_key: SecretStr | None = Field(None, description="The router's bearer token.")
    temperature: float = Field(
        0.6, ge=0, le=2, description="For reasoning. Forks and JSON are decoded greedily."
    )
    seed: int | None = Field(
        None,
        ge=0,
        description="Seed for sampling, so that a run can be repeated. Leave it unset for vLLM "
        "0.32 on a CPU, which crashes on a seeded prompt of over 2,048 tokens.",
    )
    timeout: float = Field(300, gt=0, description="Seconds that the server may stay silent.")
    retries: int = Field(2, ge=0, le=10, description="Further attempts after a transport error.")
    weights: str = Field(
        "HuggingFaceTB/SmolLM3-3B",
        min_length=1,
        description="The built-in model: a Hugging Face name, `OWNER/NAME/FILE.gguf`, or the path "
        "of a GGUF file or of a model's folder.",
    )
    runtime: RuntimeName | None = Field(
        None,
        description="What serves the built-in model: `vllm`, `llama.cpp`, `ollama` or `onnx`. By "
        "default, the first of these that the machine has.",
    )
    threads: int | None = Field(
        None, ge=1, le=1024, description="The built-in model's threads. By default, one a core."
    )
    window: int = Field(8192, ge=512, description="The built-in model's context, in tokens.")
    folder: Path | None = Field(
        None,
        description="Where the built-in model's weights are kept; the user's cache by default.",
    )

    @field_validator("kind", "router_kind")
    @classmethod
    def _check_kind(cls, value: str | None) -> str | None:
        if value is not None and value not in ADAPTERS:
            raise ValueError(f"возможные значения: {', '.join(ADAPTERS)}")
        return value

    @field_validator("url", "router_url")
    @classmethod
    def _check_addresses(cls, value: str | None) -> str | None:
        found = addresses(value or "")
        for address in found:
            if not address.startswith(("http://", "https://")):
                raise ValueError("адрес должен начинаться с http:// или https://")
            HttpUrl(address)
        return value if found else None


def addresses(url: str) -> list[str]:
    """Each replica's root. OpenAI clients are given …/v1, so people paste that too."""
    return [part.rstrip("/").removesuffix("/v1") for part in url.replace(",", " ").split()]
