"""Opening a sentence-transformers model."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import torch
import transformers

from kg.errors import UnavailableError


def load(kind: Callable[..., Any], name: str, device: str) -> Any:
    """The copy on disk if there is one, so that only the first use reaches the network."""
    transformers.logging.disable_progress_bar()
    if device == "auto":
        device = "cuda" if torch.cuda.is_available() else "cpu"
    settings = {"device": device, "model_kwargs": {"dtype": torch.float32}}
    try:
        with suppress(OSError, ValueError):
            return kind(name, local_files_only=True, **settings)
        return kind(name, **settings)
    except (OSError, ValueError, RuntimeError, AssertionError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise UnavailableError(
            f"Не удалось открыть модель {name} на устройстве {device}: проверьте её имя "
            f"в настройках и доступ к Hugging Face ({cause})"
        ) from error
