"""What some processes take together while a block runs."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import psutil

_SAMPLE_SECONDS = 0.05


@dataclass
class Usage:
    seconds: float = 0
    cpu_seconds: float = 0
    # Resident.
    peak_mib: float = 0


@contextmanager
def watching(processes: Sequence[psutil.Process]) -> Iterator[Usage]:
    """The figures are complete when the block ends."""
    usage, finished = Usage(), threading.Event()

    def cpu() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in processes)

    def sample() -> None:
        while True:
            resident = sum(process.memory_info().rss for process in processes)
            usage.peak_mib = max(usage.peak_mib, resident / 2**20)
            if finished.wait(_SAMPLE_SECONDS):
                return

    sampler = threading.Thread(target=sample)
    began, spent = time.perf_counter(), cpu()
    sampler.start()
    try:
        yield usage
    finally:
        finished.set()
        sampler.join()
        usage.seconds, usage.cpu_seconds = time.perf_counter() - began, cpu() - spent
