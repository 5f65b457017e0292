"""How much memory the machine has, and how much of it the built-in server's page cache gets."""

from contextlib import suppress
from pathlib import Path

import psutil

from kg.store.disk import MB

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
# For what is loaded before the next start. A page takes memory only once it is used.
_ROOM_TO_GROW_MB = 512
_LEAST_MB = 128


def machine_memory() -> int:
    """In bytes; in a container, its limit."""
    total: int = psutil.virtual_memory().total
    for file in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            total = min(total, int(Path(file).read_text("ascii")))
    return total


def page_cache_mb(graph: Path, memory: int) -> int:
    """All of the graph, within a quarter of the memory. Lucene's indexes bypass the cache."""
    files = [*graph.glob("neostore*"), *graph.glob("schema/index/range-*/*/index-*")]
    size = sum(file.stat().st_size for file in files) // MB
    return max(min(size + size // 4 + _ROOM_TO_GROW_MB, memory // MB // 4), _LEAST_MB)
