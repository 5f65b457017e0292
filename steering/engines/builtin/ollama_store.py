"""Giving a GGUF file to an Ollama server that is apart from the user's own, and its models."""

import hashlib
import shutil
from pathlib import Path

from filelock import FileLock

from steering.engines.transport import Transport

_LOAD_SECONDS = 600
# Ollama cannot read a GGUF file's own template, and recognises only some.
_CHATML = (
    "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}"
    "<|im_start|>assistant\n"
)


def environment(port: int, folder: Path) -> dict[str, str]:
    return {
        "HOME": str(folder),
        "OLLAMA_HOST": f"127.0.0.1:{port}",
        "OLLAMA_MODELS": str(folder / "ollama"),
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_NOPRUNE": "1",
        "OLLAMA_KEEP_ALIVE": "-1",
        "OLLAMA_NUM_PARALLEL": "1",
    }


def register(url: str, folder: Path, name: str, weights: Path, limits: dict[str, int]) -> None:
    """Returns when the model is in memory."""
    server = Transport.to([url], "", _LOAD_SECONDS, retries=0)
    model = {"model": name, "stream": False}
    # Ollama takes a file's name for its digest, and this spares reading gigabytes.
    identity = f"{name} {weights} {weights.stat().st_mtime_ns} {limits}"
    digest = hashlib.sha256(identity.encode()).hexdigest()
    blobs, registered = folder / "ollama" / "blobs", folder / "ollama" / digest
    with FileLock(folder / "ollama.lock"):
        if not registered.exists():
            shutil.rmtree(registered.parent, ignore_errors=True)
            blobs.mkdir(parents=True)
            try:
                (blobs / f"sha256-{digest}").symlink_to(weights)
            except OSError:
                shutil.copyfile(weights, blobs / f"sha256-{digest}")
            recipe = model | {"files": {"model.gguf": f"sha256:{digest}"}, "parameters": limits}
            server.call("/api/create", recipe)
            described = server.call("/api/show", model | {"verbose": True})["model_info"]
            if "<|im_start|>" in described.get("tokenizer.ggml.tokens", ()):
                server.call("/api/create", recipe | {"template": _CHATML})
            registered.touch()
    server.call("/api/generate", model)
