"""Finding the modules of a package, so that a new command or route needs no registration."""

import importlib
import pkgutil
from collections.abc import Iterator
from types import ModuleType


def modules_with(attribute: str, package: ModuleType) -> Iterator[ModuleType]:
    for found in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        module = importlib.import_module(found.name)
        if hasattr(module, attribute):
            yield module
