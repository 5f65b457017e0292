"""The built-in model's own install and start, on a model small enough for tests."""

from contextlib import contextmanager

from platformdirs import user_cache_path

from steering.engines.builtin.model import BuiltinModel
from steering.engines.options import EngineOptions
from tests.support.vllm import MODEL

TINY = {
    "weights": MODEL,
    "folder": user_cache_path("pravograph-tests") / "models",
    "runtime": "onnx",
    "threads": 1,
    "temperature": 0,
}


@contextmanager
def started(home, **options):
    model = BuiltinModel(home, EngineOptions(**TINY | options))
    model.start()
    try:
        yield model
    finally:
        model.stop()
