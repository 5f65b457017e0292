"""Opening a sentence-transformers model."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import torch
import transformers

from kg.errors import UnavailableError

# What the library raises depends on where a download stopped.
_MISSING_FILE = (OSError, ValueError, TypeError)
_FEWEST_TOKENS = 100


def load(kind: Callable[..., Any], name: str, device: str) -> Any:
    """The copy on disk if there is one, so that only the first use reaches the network."""
    transformers.logging.disable_progress_bar()
    if device == "auto":
        device = "cuda" if torch.cuda.is_available() else "cpu"
    settings = {"device": device, "model_kwargs": {"dtype": torch.float32}}
    try:
        with suppress(*_MISSING_FILE):
            return _whole(kind(name, local_files_only=True, **settings))
        return _whole(kind(name, **settings))
    except (*_MISSING_FILE, RuntimeError, AssertionError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise UnavailableError(
            f"Не удалось открыть модель {name} на устройстве {device}: проверьте её имя "
            f"в настройках и доступ к Hugging Face ({cause})"
        ) from error


def _whole(model: Any) -> Any:
    """Without its tokenizer's files a model still opens, and reads every word as unknown."""
    if getattr(model.tokenizer, "vocab_size", _FEWEST_TOKENS) < _FEWEST_TOKENS:
        raise OSError("словарь модели не загружен")
    return model
