"""Files are read in another process, with limits on time and memory.

PyMuPDF is not thread-safe, and holds the interpreter for seconds on each page of a scan.
"""

import atexit
import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import psutil

from ingest.options import IngestOptions
from ingest.readers.worker_loop import Job, Reply, end_children
from kg.errors import BadInputError
from kg.progress import Progress

Result = TypeVar("Result")

_MAIN = "import sys; from ingest.readers.worker_loop import main; main(sys.argv[1])"
_AT_ONCE = 2
_WATCH_SECONDS = 0.05
# A worker takes half a second to start, so it waits for the next file of a folder.
_IDLE_SECONDS = 60
_IDLE_BYTES = 400 * 2**20


class _Worker:
    def __init__(self) -> None:
        # For its temporary files, which a killed process would leave behind.
        self._scratch = tempfile.TemporaryDirectory(
            prefix="pravograph-", ignore_cleanup_errors=True
        )
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
            "TMPDIR": self._scratch.name,
            "OMP_THREAD_LIMIT": "1",
        }
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _MAIN, self._scratch.name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
        )
        self._watched = psutil.Process(self._process.pid)
        self._replies: queue.SimpleQueue[tuple[Reply, Any]] = queue.SimpleQueue()
        self.idle_timer: threading.Timer | None = None
        threading.Thread(target=self._listen, name="reader", daemon=True).start()

    @property
    def is_fit(self) -> bool:
        return self._process.poll() is None and self._memory() < _IDLE_BYTES

    def run(self, job: Job, limits: IngestOptions, progress: Progress) -> tuple[Reply, Any]:
        assert self._process.stdin
        with suppress(BrokenPipeError):
            pickle.dump(job, self._process.stdin)
            self._process.stdin.flush()
        deadline = time.monotonic() + limits.max_seconds
        while time.monotonic() < deadline:
            if self._memory() > limits.max_memory_mb * 2**20:
                raise BadInputError(
                    f"чтению файла нужно больше {limits.max_memory_mb} МБ памяти, это предел: "
                    "разделите файл или увеличьте ingest.max_memory_mb"
                )
            try:
                reply, value = self._replies.get(timeout=_WATCH_SECONDS)
            except queue.Empty:
                continue
            if reply is not Reply.PROGRESS:
                return reply, value
            progress(*value)
            deadline = time.monotonic() + limits.max_seconds
        raise BadInputError(
            f"чтение файла заняло больше {limits.max_seconds:g} с, это предел времени: "
            "разделите файл или увеличьте ingest.max_seconds"
        )

    def stop(self) -> None:
        end_children(self._watched)
        self._process.kill()
        self._process.wait()
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()
        self._scratch.cleanup()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as replies, suppress(EOFError, pickle.UnpicklingError):
            while True:
                self._replies.put(pickle.load(replies))
        self._replies.put((Reply.ENDED, self._process.wait()))

    def _memory(self) -> int:
        """With the programs that it has started."""
        total = 0
        with suppress(psutil.Error):
            for process in (self._watched, *self._watched.children(recursive=True)):
                total += process.memory_info().rss
        return total


_turns = threading.BoundedSemaphore(_AT_ONCE)
_lock = threading.Lock()
_idle: list[_Worker] = []


def apart(work: Callable[..., Result], limits: IngestOptions, progress: Progress) -> Result:
    """`work(progress=...)` in a worker. It and its result are pickled."""
    # Work for a request gives way to the other requests. A command has nobody to give way to.
    is_background = threading.current_thread() is not threading.main_thread()
    with _turns:
        worker = _take()
        try:
            reply, value = worker.run(
                Job(work, limits.max_seconds, is_background), limits, progress
            )
        except BaseException:
            worker.stop()
            raise
        _put_back(worker)
    if reply is Reply.REFUSED:
        raise BadInputError(value)
    if reply is Reply.ENDED:
        raise BadInputError(
            f"чтение файла прервалось (код {value}): машине не хватило памяти или файл повреждён"
        )
    if reply is Reply.FAILED:
        raise RuntimeError(f"The reader failed:\n{value}")
    result: Result = value
    return result


def _take() -> _Worker:
    with _lock:
        worker = _idle.pop() if _idle else None
    if worker is None:
        return _Worker()
    if worker.idle_timer:
        worker.idle_timer.cancel()
    if worker.is_fit:
        return worker
    worker.stop()
    return _take()


def _put_back(worker: _Worker) -> None:
    if not worker.is_fit:
        worker.stop()
        return
    worker.idle_timer = threading.Timer(_IDLE_SECONDS, _dismiss, [worker])
    worker.idle_timer.daemon = True
    with _lock:
        _idle.append(worker)
        worker.idle_timer.start()


def _dismiss(worker: _Worker) -> None:
    with _lock:
        if worker not in _idle:
            return
        _idle.remove(worker)
    worker.stop()


@atexit.register
def dismiss_idle() -> None:
    for worker in list(_idle):
        _dismiss(worker)
