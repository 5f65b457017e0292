"""Work for a reader's worker, which finds it by importing this module."""

import os
import subprocess
import sys
import time

import psutil


def describe(progress):
    progress("шаг", 1, 2)
    print("A library may print.")
    return os.getpid(), psutil.Process().nice(), "torch" in sys.modules


def hang(progress):
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
    progress(f"{os.getpid()} {child.pid}")
    time.sleep(60)


def hoard(progress):
    held = b"x" * 2**28
    time.sleep(60)
    return len(held)


def crash(progress):
    os._exit(9)
