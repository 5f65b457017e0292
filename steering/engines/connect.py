"""From settings to an engine."""

from collections.abc import Callable

from pydantic import SecretStr

from steering.engines.engine import Engine
from steering.engines.llama_cpp import LlamaCppEngine
from steering.engines.ollama import OllamaEngine
from steering.engines.options import EngineKind, EngineOptions, addresses
from steering.engines.served import ServedEngine
from steering.engines.transport import Transport
from steering.engines.vllm import VllmEngine

ADAPTERS: dict[EngineKind, type[ServedEngine]] = {
    "vllm": VllmEngine,
    "llama.cpp": LlamaCppEngine,
    "ollama": OllamaEngine,
}


def connect(
    options: EngineOptions, builtin: Callable[[], Engine | None] = lambda: None
) -> Engine | None:
    """The configured server, or else the built-in one, or else None."""
    url = options.url
    main = adapter(url, options.kind, options.model, options.api_key, options) if url else builtin()
    if main and options.router_url:
        kind = options.router_kind or options.kind
        main.router = adapter(
            options.router_url, kind, options.router_model, options.router_api_key, options
        )
    return main


def adapter(
    url: str, kind: EngineKind, name: str | None, key: SecretStr | None, options: EngineOptions
) -> ServedEngine:
    secret = key.get_secret_value().strip() if key else ""
    transport = Transport.to(addresses(url), secret, options.timeout, options.retries)
    return ADAPTERS[kind](transport, name, options)
