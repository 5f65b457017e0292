"""Opening a sentence-transformers model."""

from collections.abc import Callable
from contextlib import suppress
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import Any

import torch
import transformers
from filelock import FileLock
from huggingface_hub import constants
from huggingface_hub.file_download import repo_folder_name

from kg.errors import UnavailableError
from kg.progress import Progress, silent
from retrieval.models.download import MEGABYTE, authorization, download, listing

# What the library raises depends on where a download stopped.
_MISSING_FILE = (OSError, ValueError, TypeError)
_FEWEST_TOKENS = 100
_LARGE_FILES = ("model*.safetensors", "tokenizer.json")


def load(kind: Callable[..., Any], name: str, device: str, progress: Progress = silent) -> Any:
    """The copy on disk if there is one, so that only the first use reaches the network."""
    transformers.logging.disable_progress_bar()
    if device == "auto":
        device = "cuda" if torch.cuda.is_available() else "cpu"
    settings = {"device": device, "model_kwargs": {"dtype": torch.float32}}
    try:
        with suppress(*_MISSING_FILE):
            return _whole(kind(name, local_files_only=True, **settings))
        if "/" in name and not Path(name).exists():
            _fetch_large_files(name, progress)
        return _whole(kind(name, **settings))
    except (*_MISSING_FILE, RuntimeError, AssertionError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise UnavailableError(
            f"Не удалось открыть модель {name} на устройстве {device}: проверьте её имя "
            f"в настройках и доступ к Hugging Face ({cause})"
        ) from error


def _fetch_large_files(name: str, progress: Progress) -> None:
    """Into the hub's cache, where the library finds them and adds the small ones."""

    def report(step: str, size: int, held: int) -> None:
        progress(step, held // MEGABYTE, size // MEGABYTE)

    revision, files = listing(name)
    cache = Path(constants.HF_HUB_CACHE) / repo_folder_name(repo_id=name, repo_type="model")
    snapshot = cache / "snapshots" / revision
    snapshot.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / "download.lock"):
        for file in files:
            is_large = "/" not in file.name and any(fnmatch(file.name, p) for p in _LARGE_FILES)
            if is_large and not (snapshot / file.name).exists():
                part = cache / f"{file.digest}.part"
                advanced = partial(report, f"Загрузка {name}/{file.name}, МБ", file.size)
                download(file, part, authorization(), advanced)
                part.replace(snapshot / file.name)


def _whole(model: Any) -> Any:
    """Without its tokenizer's files a model still opens, and reads every word as unknown."""
    if getattr(model.tokenizer, "vocab_size", _FEWEST_TOKENS) < _FEWEST_TOKENS:
        raise OSError("словарь модели не загружен")
    return model
