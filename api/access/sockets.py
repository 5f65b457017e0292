"""This machine's TCP sockets, each with whether one account holds it."""

import os
import socket
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import psutil

End = tuple[IPv4Address | IPv6Address, int]

_SOCK_DIAG, _BY_FAMILY, _DUMP = 4, 20, 0x301
_ESTABLISHED, _LISTEN, _ALL_BUT_TIME_WAIT = 1, 10, 0xFFF & ~(1 << 6)
# The kernel's nlmsghdr and inet_diag_msg.
_HEADER = struct.Struct("=IHH8x")
_ROW = struct.Struct("=BB2x2s2s16s16s24xII")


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
    return KernelSockets(uid) if _kernel_answers() else ProcessSockets(uid)


def _kernel_answers() -> bool:
    """Some sandboxes and small kernels lack the interface."""
    with suppress(OSError), socket.create_server(("127.0.0.1", 0)):
        return any(_kernel_rows())
    return False


def end(host: str | bytes, port: int) -> End:
    address = ip_address(host.partition("%")[0] if isinstance(host, str) else host)
    return getattr(address, "ipv4_mapped", None) or address, port


class KernelSockets:
    """Linux tells each socket's account: see sock_diag(7).

    psutil drops that, cannot see into a sandboxed browser, and takes fifty times as long.
    """

    def __init__(self, uid: int) -> None:
        self._uid = uid

    def all(self) -> list[Socket]:
        return [
            Socket(
                _kernel_end(family, source, port),
                None if state == _LISTEN else _kernel_end(family, target, to_port),
                state == _ESTABLISHED,
                uid == self._uid,
                inode,
            )
            for family, state, port, to_port, source, target, uid, inode in _kernel_rows()
            # A closed socket lingers with no inode, and shows as root's.
            if inode
        ]

    def held_together(self, handle: int, others: frozenset[int]) -> bool:
        return _share_a_process(handle, others)


def _kernel_rows() -> Iterator[tuple[Any, ...]]:
    if sys.platform != "linux":
        return
    with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _SOCK_DIAG) as kernel:
        for family in (socket.AF_INET, socket.AF_INET6):
            query = struct.pack("=BB2xI48x", family, socket.IPPROTO_TCP, _ALL_BUT_TIME_WAIT)
            kernel.send(_HEADER.pack(_HEADER.size + len(query), _BY_FAMILY, _DUMP) + query)
            yield from map(_ROW.unpack_from, _replies(kernel))


def _replies(kernel: socket.socket) -> Iterator[bytes]:
    while True:
        packet, at = kernel.recv(2**16), 0
        while at < len(packet):
            size, kind, _ = _HEADER.unpack_from(packet, at)
            if kind != _BY_FAMILY:
                return
            yield packet[at + _HEADER.size : at + size]
            at += size + -size % 4


def _kernel_end(family: int, address: bytes, port: bytes) -> End:
    packed = address[:4] if family == socket.AF_INET else address
    return end(packed, int.from_bytes(port, "big"))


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
