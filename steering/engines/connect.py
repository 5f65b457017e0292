"""From settings to an engine."""

from collections.abc import Callable
from importlib import import_module

from pydantic import SecretStr

from steering.engines.engine import Engine
from steering.engines.options import ADAPTERS, EngineOptions, addresses
from steering.engines.served import ServedEngine
from steering.engines.transport import Transport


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
    url: str, kind: str, name: str | None, key: SecretStr | None, options: EngineOptions
) -> ServedEngine:
    secret = key.get_secret_value().strip() if key else ""
    transport = Transport.to(addresses(url), secret, options.timeout, options.retries)
    return engine_class(kind)(transport, name, options)


def engine_class(kind: str) -> type[ServedEngine]:
    found: type[ServedEngine] = import_module(ADAPTERS[kind]).ENGINE
    return found
