"""The programs that can serve the built-in model: what weights each takes, and how it starts."""

import shutil
import sys
from abc import ABC, abstractmethod
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from kg.errors import BadInputError
from kg.progress import Progress
from steering.engines.builtin import ollama_store
from steering.engines.builtin.resources import GIGABYTE, require_memory, require_video_memory
from steering.engines.builtin.sources import Source
from steering.engines.options import RuntimeName

# The process itself, and keys and values for a full window.
_BESIDE_WEIGHTS = int(2.2 * GIGABYTE)


@dataclass(frozen=True)
class Launch:
    """All that is needed to start the same server again, whatever the settings are by then."""

    runtime: RuntimeName
    name: str
    weights: Path
    window: int
    threads: int


class Runtime(ABC):
    kind: str
    # Names the installed weights' folder, and so changes with their layout.
    format: str
    health = "/health"
    absence = ""

    @abstractmethod
    def is_present(self) -> bool: ...

    @abstractmethod
    def takes(self, source: Source) -> bool: ...

    @abstractmethod
    def converted_size(self, source: Source) -> int:
        """0 if the weights are used as they come."""

    @abstractmethod
    def convert(self, source: Path, target: Path, progress: Progress) -> None: ...

    @abstractmethod
    def command(self, launch: Launch, port: int) -> list[object]: ...

    @abstractmethod
    def environment(self, launch: Launch, port: int, key: str, folder: Path) -> dict[str, str]: ...

    def require_memory(self, source: Source) -> None:
        require_memory((self.converted_size(source) or source.size) + _BESIDE_WEIGHTS)

    def prepare(self, launch: Launch, url: str, folder: Path) -> None:  # noqa: B027
        """What is left to do once the server listens."""


class _Vllm(Runtime):
    kind = "vllm"
    format = "safetensors"
    absence = "нужны видеокарта и пакет с дополнением vllm"

    def is_present(self) -> bool:
        if find_spec("vllm") is None:
            return False
        import torch

        return bool(torch.cuda.is_available())

    def takes(self, source: Source) -> bool:
        return not source.is_gguf

    def converted_size(self, source: Source) -> int:
        return 0

    def convert(self, source: Path, target: Path, progress: Progress) -> None:
        raise AssertionError("vLLM reads a hub's weights as they are")

    def require_memory(self, source: Source) -> None:
        require_video_memory(source.size + _BESIDE_WEIGHTS)

    def command(self, launch: Launch, port: int) -> list[object]:
        return [
            *(sys.executable, "-P", "-m", "vllm.entrypoints.openai.api_server"),
            *("--model", launch.weights, "--served-model-name", launch.name),
            *("--host", "127.0.0.1", "--port", port, "--allowed-origins", "[]"),
            *("--max-model-len", launch.window),
            # The embedder, the reranker and the entailment model use the same card.
            *("--gpu-memory-utilization", 0.75),
            *("--enable-prefix-caching", "--enable-prompt-tokens-details"),
        ]

    def environment(self, launch: Launch, port: int, key: str, folder: Path) -> dict[str, str]:
        return {
            "VLLM_API_KEY": key,
            "VLLM_NO_USAGE_STATS": "1",
            "VLLM_HOST_IP": "127.0.0.1",
            "GLOO_SOCKET_IFNAME": "lo",
            "NCCL_SOCKET_IFNAME": "lo",
        }


class _GgufRuntime(Runtime):
    format = "gguf-1"
    program: str

    def is_present(self) -> bool:
        return shutil.which(self.program) is not None

    def takes(self, source: Source) -> bool:
        from steering.engines.builtin.to_gguf import is_convertible

        return source.is_gguf or is_convertible(source.config)

    def converted_size(self, source: Source) -> int:
        return 0 if source.is_gguf else int(source.parameters * 0.65)

    def convert(self, source: Path, target: Path, progress: Progress) -> None:
        from steering.engines.builtin.to_gguf import convert

        convert(source, target, progress)


class _LlamaCpp(_GgufRuntime):
    kind = "llama.cpp"
    program = "llama-server"
    absence = "программы llama-server нет в PATH"

    def command(self, launch: Launch, port: int) -> list[object]:
        return [
            *(self.program, "--model", launch.weights, "--alias", launch.name, "--jinja"),
            *("--host", "127.0.0.1", "--port", port, "--no-webui", "--no-slots"),
            *("--ctx-size", launch.window, "--parallel", 1, "--threads", launch.threads),
            # It notices that a client has gone only between batches.
            *("--batch-size", 128),
        ]

    def environment(self, launch: Launch, port: int, key: str, folder: Path) -> dict[str, str]:
        # By default it keeps 8 GB of earlier prompts.
        return {"LLAMA_API_KEY": key, "LLAMA_ARG_CACHE_RAM": "512"}


class _Ollama(_GgufRuntime):
    kind = "ollama"
    program = "ollama"
    health = "/api/version"
    absence = "программы ollama нет в PATH"

    def command(self, launch: Launch, port: int) -> list[object]:
        return [self.program, "serve"]

    def environment(self, launch: Launch, port: int, key: str, folder: Path) -> dict[str, str]:
        return ollama_store.environment(port, folder)

    def prepare(self, launch: Launch, url: str, folder: Path) -> None:
        limits = {"num_ctx": launch.window, "num_thread": launch.threads}
        ollama_store.register(url, folder, launch.name, launch.weights, limits)


class _Onnx(Runtime):
    kind = "llama.cpp"
    format = "int8-1"

    def is_present(self) -> bool:
        return True

    def takes(self, source: Source) -> bool:
        return "quantization_config" not in source.config

    def converted_size(self, source: Source) -> int:
        return int(source.parameters * 1.2)

    def require_memory(self, source: Source) -> None:
        # A GGUF file is unpacked whole before it is compressed again.
        require_memory(source.parameters * (2 if source.is_gguf else 1) + _BESIDE_WEIGHTS)

    def convert(self, source: Path, target: Path, progress: Progress) -> None:
        from steering.engines.builtin.runtime.int8 import compress

        compress(source, target, progress)

    def command(self, launch: Launch, port: int) -> list[object]:
        server = (sys.executable, "-P", "-m", "steering.engines.builtin.runtime.server")
        return [*server, launch.weights, launch.name, port, launch.window, launch.threads]

    def environment(self, launch: Launch, port: int, key: str, folder: Path) -> dict[str, str]:
        # glibc would otherwise return each layer's buffers to the system and ask for them again.
        allocator = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**28)}
        return {"LLAMA_API_KEY": key} | allocator


# In order of preference.
RUNTIMES: dict[RuntimeName, Runtime] = {
    "vllm": _Vllm(),
    "llama.cpp": _LlamaCpp(),
    "ollama": _Ollama(),
    "onnx": _Onnx(),
}


def candidates(wanted: RuntimeName | None) -> list[RuntimeName]:
    if wanted is None:
        return [name for name, runtime in RUNTIMES.items() if runtime.is_present()]
    if not RUNTIMES[wanted].is_present():
        raise BadInputError(
            f"Среда {wanted} недоступна: {RUNTIMES[wanted].absence}. Установите её или уберите "
            "llm.runtime из настроек."
        )
    return [wanted]
