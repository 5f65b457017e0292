"""This machine's TCP sockets, each with whether one account holds it."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import psutil

End = tuple[IPv4Address | IPv6Address, int]


class Socket(NamedTuple):
    local: End
    # None for one that listens.
    remote: End | None
    is_established: bool
    is_own: bool
    # What leads to its process: an inode or a process id.
    handle: int


class Sockets(Protocol):
    def all(self) -> list[Socket]:
        """Those that a process still holds. Other accounts' may be left out."""

    def held_together(self, handle: int, others: frozenset[int]) -> bool:
        """Whether one process may hold this socket and any of the others."""


def sockets_of(home: Path) -> Sockets:
    """As seen by the account that owns the folder; on Windows, by the one that runs this."""
    if sys.platform == "win32":
        return ProcessSockets(None)
    uid = home.stat().st_uid if home.exists() else os.geteuid()
    return KernelSockets(uid) if sys.platform == "linux" else ProcessSockets(uid)


def end(host: str, port: int) -> End:
    address = ip_address(host.partition("%")[0])
    return getattr(address, "ipv4_mapped", None) or address, port


class KernelSockets:
    """Linux lists each socket's account. psutil drops it, and cannot see into a sandbox."""

    def __init__(self, uid: int) -> None:
        self._uid = str(uid)

    def all(self) -> list[Socket]:
        tables = [path for path in map(Path, ("/proc/net/tcp", "/proc/net/tcp6")) if path.exists()]
        rows = (line.split() for path in tables for line in path.read_text().splitlines()[1:])
        return [
            Socket(
                _kernel_end(local),
                None if state == "0A" else _kernel_end(remote),
                state == "01",
                uid == self._uid,
                int(inode),
            )
            for _, local, remote, state, _, _, _, uid, _, inode, *_ in rows
            # A closed socket lingers with no inode, and shows as root's.
            if inode != "0"
        ]

    def held_together(self, handle: int, others: frozenset[int]) -> bool:
        return _share_a_process(handle, others)


@lru_cache(maxsize=4096)
def _kernel_end(text: str) -> End:
    address, _, port = text.partition(":")
    words = (int(address[at : at + 8], 16) for at in range(0, len(address), 8))
    packed = b"".join(word.to_bytes(4, sys.byteorder) for word in words)
    return end(str(ip_address(packed)), int(port, 16))


@lru_cache(maxsize=256)
def _share_a_process(inode: int, others: frozenset[int]) -> bool:
    seen: set[int] = set()
    for pid in psutil.pids():
        held = set(_socket_inodes(pid))
        if inode in held and held & others:
            return True
        seen |= held
    # A process that changed its account, as a proxy's worker does, hides what it holds.
    return inode not in seen and not others <= seen


def _socket_inodes(pid: int) -> Iterator[int]:
    with suppress(OSError):
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            with suppress(OSError):
                if (name := descriptor.readlink().name).startswith("socket:["):
                    yield int(name[8:-1])


class ProcessSockets:
    """Elsewhere a socket's account is its process's."""

    def __init__(self, uid: int | None) -> None:
        self._uid = uid

    def all(self) -> list[Socket]:
        try:
            found = [(each.pid, each) for each in psutil.net_connections("tcp") if each.pid]
        except psutil.AccessDenied:
            found = list(self._of_own_processes())
        own = {pid: self._is_own(pid) for pid in dict(found)}
        return [
            Socket(
                end(*each.laddr),
                end(*each.raddr) if each.raddr else None,
                each.status == psutil.CONN_ESTABLISHED,
                own[pid],
                pid,
            )
            for pid, each in found
            if each.laddr and (each.raddr or each.status == psutil.CONN_LISTEN)
        ]

    def held_together(self, handle: int, others: frozenset[int]) -> bool:
        return handle in others

    def _of_own_processes(self) -> Iterator[tuple[int, Any]]:
        """macOS shows the whole table only to root."""
        for pid in filter(self._is_own, psutil.pids()):
            with suppress(psutil.Error):
                yield from ((pid, each) for each in psutil.Process(pid).net_connections("tcp"))

    def _is_own(self, pid: int) -> bool:
        with suppress(psutil.Error):
            if self._uid is None:
                return psutil.Process(pid).username() == psutil.Process().username()
            return psutil.Process(pid).uids().effective == self._uid
        return False
