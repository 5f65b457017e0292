"""From `llm.weights` to files that a runtime on this machine can serve."""

import hashlib
import shutil
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from kg.errors import BadInputError, PravographError, UnavailableError
from kg.progress import Progress
from steering.engines.builtin import sources
from steering.engines.builtin.resources import require_disk
from steering.engines.builtin.runtimes import RUNTIMES, Runtime, candidates
from steering.engines.options import EngineOptions, RuntimeName


@dataclass(frozen=True)
class Installed:
    runtime: RuntimeName
    weights: Path


class Installer:
    """Weights appear under their final name only when they are whole."""

    def __init__(self, options: EngineOptions, progress: Progress) -> None:
        self._options = options
        self._progress = progress
        self._local = sources.local_path(options.weights)
        identity = _identity(self._local) if self._local else options.weights
        self.name = (self._local or Path(options.weights)).name.removesuffix(".gguf")
        root = (options.folder or user_cache_path("pravograph") / "models").absolute()
        self._folder = root / f"{self.name}-{hashlib.sha256(identity.encode()).hexdigest()[:8]}"
        self._downloads = self._folder / "download"

    def installed(self) -> Installed | None:
        """No network is used."""
        for name in candidates(self._options.runtime):
            if (path := self._place(RUNTIMES[name])).exists():
                return Installed(name, path)
        if self._local:
            source = sources.find(self._options.weights, self._downloads)
            name = self._runtime_for(source)
            if not RUNTIMES[name].converted_size(source):
                return Installed(name, self._local)
        return None

    def install(self) -> Installed:
        if found := self.installed():
            return found
        self._folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self._folder / "install.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            self._progress("Модель устанавливает другая команда")
            lock.acquire()
        try:
            return self.installed() or self._install()
        finally:
            lock.release()

    def _install(self) -> Installed:
        source = sources.find(self._options.weights, self._downloads)
        name = self._runtime_for(source)
        runtime = RUNTIMES[name]
        runtime.require_memory(source)
        converted = runtime.converted_size(source)
        require_disk(self._folder, source.missing + converted)
        source.fetch(self._progress)
        place = self._place(runtime)
        if converted:
            self._convert(runtime, source.path, place)
        else:
            source.path.replace(place)
        shutil.rmtree(self._downloads, ignore_errors=True)
        return Installed(name, place)

    def _runtime_for(self, source: sources.Source) -> RuntimeName:
        offered = candidates(self._options.runtime)
        name = next((name for name in offered if RUNTIMES[name].takes(source)), None)
        if name is None:
            raise BadInputError(
                f"Среда {', '.join(offered)} не принимает веса {self._options.weights}: укажите в "
                "llm.weights несжатую модель или файл GGUF и уберите llm.runtime."
            )
        return name

    def _convert(self, runtime: Runtime, source: Path, place: Path) -> None:
        scratch = self._folder / "converting"
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        try:
            runtime.convert(source, scratch / place.name, self._progress)
            (scratch / place.name).replace(place)
        except PravographError:
            raise
        # The libraries name no kinds of error for a model that they cannot read.
        except Exception as error:
            cause = str(error).strip().partition("\n")[0][:200]
            raise UnavailableError(
                f"Не удалось преобразовать веса {self._options.weights} ({cause}): выберите в "
                "llm.weights другую модель или установите llama.cpp и укажите файл GGUF."
            ) from error
        finally:
            shutil.rmtree(scratch)

    def _place(self, runtime: Runtime) -> Path:
        return self._folder / runtime.format


def _identity(path: Path) -> str:
    """Weights that are replaced under the same name are another model."""
    files = sorted(path.glob("*.safetensors")) if path.is_dir() else [path]
    return ascii([path, *(file.stat().st_mtime_ns for file in files)])
