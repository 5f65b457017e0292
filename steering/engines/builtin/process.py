"""The built-in model's server process. It outlives the command that started it."""

import os
import secrets
import signal
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil
from filelock import FileLock
from pydantic import BaseModel

from kg.server.process import free_port
from steering.engines.builtin.runtimes import RUNTIMES, Launch
from steering.engines.engine import EngineError, Interrupt
from steering.private_files import open_private

_START_SECONDS = 900
_STOP_SECONDS = 10
# The user's own servers may be set to listen elsewhere, or to log prompts.
_FOREIGN_VARIABLES = ("LLAMA_", "OLLAMA_")
_OFFLINE = {"HF_HUB_OFFLINE": "1", "DO_NOT_TRACK": "1", "OMP_WAIT_POLICY": "passive"}


class Record(BaseModel, frozen=True):
    """Exists from `start` to `stop`, even while the process is dead."""

    format: int = 1
    launch: Launch
    pid: int
    # Seconds from the machine's start to the process's: an id alone may be reused.
    born: float
    boot: float
    port: int
    key: str

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def process(self) -> psutil.Process | None:
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            is_same = abs(_born(process) - self.born) < 2
            if is_same and process.status() != psutil.STATUS_ZOMBIE:
                return process
        return None


class ModelProcess:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._record = folder / "process.json"
        self.log = folder / "server.log"

    def record(self) -> Record | None:
        """None if the model is stopped, as it is after the machine's restart."""
        with suppress(OSError, ValueError):
            record = Record.model_validate_json(self._record.read_bytes())
            # The time of the boot drifts with the clock.
            if record.process() or abs(record.boot - psutil.boot_time()) < 60:
                return record
        return None

    def start(self, launch: Launch) -> tuple[Record, bool]:
        """Also whether it is new. A server with other settings is replaced."""
        with self._exclusive():
            record = self.record()
            if record and record.launch == launch:
                return self._alive(record), False
            self._stop()
            return self._spawn(launch), record is None

    def revived(self) -> Record | None:
        """The server, started again if it has died. None if it was stopped."""
        with self._exclusive():
            record = self.record()
            return record and self._alive(record)

    def stop(self) -> bool:
        """Whether there was a server to stop."""
        with self._exclusive():
            return self._stop()

    def wait_until_ready(self, record: Record, interrupt: Interrupt = lambda: None) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while record.process() and time.monotonic() < deadline:
            if self.is_ready(record):
                RUNTIMES[record.launch.runtime].prepare(record.launch, record.url, self._folder)
                return
            interrupt()
            time.sleep(0.2)
        raise EngineError(
            f"Встроенная модель не запустилась: причина в {self.log}; после её устранения "
            "выполните pravograph model start."
        )

    def is_ready(self, record: Record) -> bool:
        """Another account may have taken the port first, and must get neither key nor question."""
        with suppress(psutil.Error, httpx.HTTPError):
            process = record.process()
            if process and any(
                link.status == psutil.CONN_LISTEN and link.laddr.port == record.port
                for member in (process, *process.children(recursive=True))
                for link in member.net_connections("tcp")
            ):
                url = record.url + RUNTIMES[record.launch.runtime].health
                key = {"Authorization": f"Bearer {record.key}"}
                return httpx.get(url, headers=key, trust_env=False).is_success
        return False

    @contextmanager
    def _exclusive(self) -> Iterator[None]:
        self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        with FileLock(self._folder / "process.lock"):
            yield

    def _alive(self, record: Record) -> Record:
        if record.process():
            return record
        _end_family(record)
        return self._spawn(record.launch)

    def _stop(self) -> bool:
        record = self.record()
        self._record.unlink(missing_ok=True)
        if record:
            _end_family(record)
        return record is not None

    def _spawn(self, launch: Launch) -> Record:
        runtime = RUNTIMES[launch.runtime]
        port, key = free_port(), secrets.token_hex(24)
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(_FOREIGN_VARIABLES)}
        own = runtime.environment(launch, port, key, self._folder)
        # The last log may say why its server died.
        with suppress(OSError):
            self.log.replace(self.log.with_suffix(".old.log"))
        with open_private(self.log, "ab") as log:
            process = psutil.Popen(
                [str(word) for word in runtime.command(launch, port)],
                cwd=self._folder,
                env=inherited | _OFFLINE | own,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
            )
        record = Record(
            launch=launch,
            pid=process.pid,
            born=_born(process),
            boot=psutil.boot_time(),
            port=port,
            key=key,
        )
        draft = self._record.with_suffix(".new")
        with open_private(draft, "wb") as file:
            file.write(record.model_dump_json().encode())
        draft.replace(self._record)
        # Or a dead server would stay in the process table for as long as this command runs.
        threading.Thread(target=process.wait, daemon=True).start()
        return record


def _born(process: psutil.Process) -> float:
    return process.create_time() - psutil.boot_time()


def _end_family(record: Record) -> None:
    server = record.process()
    if server is None:
        # Its workers would keep gigabytes. No process gets the id of a group that has members.
        if hasattr(os, "killpg") and not psutil.pid_exists(record.pid):
            with suppress(OSError):
                os.killpg(record.pid, signal.SIGKILL)
        return
    with suppress(psutil.Error):
        family = [server, *server.children(recursive=True)]
        server.terminate()
        deadline = time.monotonic() + _STOP_SECONDS
        while record.process() and time.monotonic() < deadline:
            time.sleep(0.1)
        for member in family:
            with suppress(psutil.Error):
                member.kill()
