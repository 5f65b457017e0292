"""The worker's own side: jobs from standard input, replies to standard output."""

import faulthandler
import os
import pickle
import queue
import shutil
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, BinaryIO

import psutil

from kg.errors import BadInputError

_NICENESS = 10


@dataclass(frozen=True)
class Job:
    work: Callable[..., object]
    seconds: float
    is_background: bool


class Reply(Enum):
    PROGRESS = auto()
    DONE = auto()
    REFUSED = auto()
    FAILED = auto()
    # Never sent: the process is gone.
    ENDED = auto()


def main(scratch: str) -> None:
    # Ctrl+C is for the parent to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(1), "wb")
    # A library that prints must not write among the replies.
    os.dup2(2, 1)
    jobs: queue.SimpleQueue[Job] = queue.SimpleQueue()
    threading.Thread(target=_receive, args=(jobs, scratch), daemon=True).start()
    while True:
        _do(jobs.get(), replies)


def end_children(process: psutil.Process) -> None:
    with suppress(psutil.Error):
        for child in process.children(recursive=True):
            with suppress(psutil.Error):
                child.kill()


def _receive(jobs: "queue.SimpleQueue[Job]", scratch: str) -> None:
    """The input closes when the parent ends, however it ends, and then so does this process."""
    try:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                jobs.put(pickle.load(sys.stdin.buffer))
    except Exception:
        traceback.print_exc()
    end_children(psutil.Process())
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(1)


def _do(job: Job, replies: BinaryIO) -> None:
    def send(reply: Reply, value: Any) -> None:
        # With no parent to send to, `_receive` ends the process.
        with suppress(BrokenPipeError):
            replies.write(pickle.dumps((reply, value)))
            replies.flush()

    def allow_time() -> None:
        # Ends an orphan that is stuck in a library's code, where no Python thread can run.
        faulthandler.dump_traceback_later(2 * job.seconds + 5, exit=True)

    def progress(step: str, done: int = 0, total: int = 0) -> None:
        allow_time()
        send(Reply.PROGRESS, (step, done, total))

    if job.is_background:
        with suppress(psutil.AccessDenied):
            psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", _NICENESS))
    allow_time()
    try:
        send(Reply.DONE, job.work(progress=progress))
    except BadInputError as error:
        send(Reply.REFUSED, str(error))
    except MemoryError:
        send(Reply.REFUSED, "машине не хватило памяти, чтобы прочитать файл: разделите его")
    except Exception:
        send(Reply.FAILED, traceback.format_exc())
    faulthandler.cancel_dump_traceback_later()
