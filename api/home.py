"""Keeping other accounts out of the home."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

_OTHERS = stat.S_IRWXG | stat.S_IRWXO
# What holds clients' words or passwords, and earlier releases left open.
_PRIVATE = ("pravograph.toml", "runs.sqlite*", "procedures", "benchmarks", "cache", "sample")


def secure_home(home: Path) -> None:
    """A home that cannot be made or read is reported by the part that needs it."""
    with suppress(OSError):
        home.mkdir(parents=True, exist_ok=True, mode=0o700)
        if sys.platform == "win32" or not home.stat().st_mode & _OTHERS:
            return
        entries = [path for name in _PRIVATE for path in home.glob(name) if not path.is_symlink()]
        for path in entries if _is_shared(home) else [*entries, home]:
            with suppress(OSError):
                path.chmod(stat.S_IMODE(path.stat().st_mode) & ~_OTHERS)


def _is_shared(folder: Path) -> bool:
    """Closing a folder like /tmp or /srv would shut other accounts out of their own files."""
    status = folder.stat()
    owners = {path.lstat().st_uid for path in folder.iterdir()} - {status.st_uid, os.geteuid(), 0}
    return bool(status.st_mode & stat.S_ISVTX or owners or len(folder.parts) <= 2)
