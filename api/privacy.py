"""Libraries that would report home, or chatter on the terminal, are told not to."""

import os


def silence_libraries() -> None:
    """Call before the libraries are imported: they read these once."""
    os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", DO_NOT_TRACK="1", ORT_DISABLE_TELEMETRY="1")
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
