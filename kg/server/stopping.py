"""Asking a Java process to stop in order, so that Neo4j writes its checkpoint."""

import subprocess
import sys

import psutil

# Its own hidden console, which is what lets it be sent Ctrl+C on Windows.
OWN_CONSOLE: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)

# Only a process on the same console can send it, so one is started for that.
_CTRL_C = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
if not kernel.AttachConsole(int(sys.argv[1])):
    sys.exit(1)
kernel.SetConsoleCtrlHandler(None, True)
sys.exit(not kernel.GenerateConsoleCtrlEvent(0, 0))
"""


def ask_to_stop(process: psutil.Process) -> None:
    """On Windows `terminate` is a kill, and Java runs no shutdown hook."""
    interrupting = [sys.executable, "-c", _CTRL_C, str(process.pid)]
    if not psutil.WINDOWS or subprocess.call(interrupting, creationflags=OWN_CONSOLE):
        process.terminate()
