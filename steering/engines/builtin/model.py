"""The built-in model, as the commands see it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import psutil

from kg.errors import BadInputError
from kg.progress import Progress, silent
from steering.engines.builtin.installing import Installed, Installer
from steering.engines.builtin.managed import ManagedEngine
from steering.engines.builtin.process import ModelProcess
from steering.engines.builtin.runtimes import Launch
from steering.engines.engine import Engine
from steering.engines.options import EngineOptions, RuntimeName

# Writing is bound by memory, and gains nothing from more.
_MOST_THREADS = 8


@dataclass(frozen=True)
class Status:
    state: Literal["absent", "stopped", "starting", "running", "dead"]
    model: str
    runtime: RuntimeName | None = None
    weights: Path | None = None
    url: str | None = None
    pid: int | None = None


class BuiltinModel:
    def __init__(self, folder: Path, options: EngineOptions, progress: Progress = silent) -> None:
        self._options = options
        self._progress = progress
        self._process = ModelProcess(folder)

    def install(self) -> Installed:
        return Installer(self._options, self._progress).install()

    def start(self) -> bool:
        """Returns when it answers, and says whether it was stopped before."""
        if self._options.url:
            raise BadInputError(
                "В настройках указан ваш сервер модели (llm.url), и встроенная не понадобится: "
                "уберите llm.url или работайте со своим сервером."
            )
        installer = Installer(self._options, self._progress)
        installed = installer.install()
        threads = self._options.threads or _cores()
        launch = Launch(
            installed.runtime, installer.name, installed.weights, self._options.window, threads
        )
        self._progress(f"Запуск модели {launch.name} ({launch.runtime})")
        record, is_new = self._process.start(launch)
        try:
            self._process.wait_until_ready(record)
        except BaseException:
            # Or every later question would try to start it again.
            if is_new or not record.process():
                self._process.stop()
            raise
        return is_new

    def stop(self) -> bool:
        """Whether it was started."""
        return self._process.stop()

    def status(self) -> Status:
        if record := self._process.record():
            about = record.launch.name, record.launch.runtime, record.launch.weights
            if not record.process():
                return Status("dead", *about)
            is_ready = self._process.is_ready(record)
            return Status("running" if is_ready else "starting", *about, record.url, record.pid)
        installer = Installer(self._options, self._progress)
        if installed := installer.installed():
            return Status("stopped", installer.name, installed.runtime, installed.weights)
        return Status("absent", installer.name)

    def engine(self) -> Engine | None:
        """None unless the model is started."""
        if record := self._process.record():
            return ManagedEngine(self._process, record.launch.runtime, self._options)
        return None


def _cores() -> int:
    cores = psutil.cpu_count(logical=False) or 1
    # macOS does not say which cores a process may use.
    allowed = getattr(psutil.Process(), "cpu_affinity", lambda: range(cores))()
    return min(cores, len(allowed), _MOST_THREADS)
