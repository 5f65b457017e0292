"""From settings to an engine."""

from pydantic import SecretStr

from steering.engines.engine import Engine
from steering.engines.llama_cpp import LlamaCppEngine
from steering.engines.options import EngineKind, EngineOptions, addresses
from steering.engines.transport import Transport
from steering.engines.vllm import VllmEngine


def connect(options: EngineOptions) -> Engine | None:
    """None if no server is configured."""

    def engine(url: str, kind: EngineKind, name: str | None, key: SecretStr | None) -> Engine:
        secret = key.get_secret_value().strip() if key else ""
        transport = Transport.to(addresses(url), secret, options.timeout, options.retries)
        return (VllmEngine if kind == "vllm" else LlamaCppEngine)(transport, name, options)

    if options.url is None:
        return None
    main = engine(options.url, options.kind, options.model, options.api_key)
    if options.router_url:
        kind = options.router_kind or options.kind
        main.router = engine(options.router_url, kind, options.router_model, options.router_api_key)
    return main
